from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from boardyard.wire.base import Name
from boardyard.wire.summaries import Comparison, Summary
from boardyard_server.analysis.summaries.questions import Pairs, TheQuestion, parse_pairs
from boardyard_server.web.dependencies import TheBackend
lazy from boardyard_server.analysis.summaries.comparison import Sides, compare
lazy from boardyard_server.analysis.summaries.summary import summarise

router = APIRouter(prefix="/experiments", tags=["answers"])
_ALL = 2**31


@router.get("/{experiment_id}/summary", response_model=Summary)
def get_summary(
    experiment_id: UUID,
    backend: TheBackend,
    question: TheQuestion,
    offset: Annotated[int, Query(ge=0, le=_ALL, description="Leave out the first so many groups.")] = 0,
    limit: Annotated[int | None, Query(ge=1, le=_ALL, description="Of groups. Without it, all.")] = None,
) -> Response:
    """Medians, means, spreads and outliers of the runs that have passed so far."""
    pieces = summarise(backend, experiment_id, question, offset, limit or _ALL)
    return StreamingResponse(pieces, media_type="application/json")


@router.get("/{experiment_id}/comparison", response_model=Comparison)
def get_comparison(
    experiment_id: UUID,
    backend: TheBackend,
    question: TheQuestion,
    of: Pairs = None,
    over: Pairs = None,
    baseline: Annotated[Name | None, Query(description="An experiment's id, or the name of one that passed.")] = None,
) -> Response:
    """Each point that matches `of`, over the point that differs from it in `over` or in being the baseline's."""
    sides = Sides(parse_pairs("of", of), parse_pairs("over", over), baseline)
    return StreamingResponse(compare(backend, experiment_id, sides, question), media_type="application/json")
