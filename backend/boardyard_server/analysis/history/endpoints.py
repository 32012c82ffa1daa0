from typing import Annotated

from fastapi import APIRouter, Query, Response

from boardyard.wire.base import Name
from boardyard.wire.summaries import History
from boardyard_server.analysis.summaries.questions import Battery, Pairs, parse_battery, parse_pairs
from boardyard_server.web.dependencies import TheBackend
lazy from boardyard_server.analysis.history.service import Past, history

router = APIRouter(tags=["answers"])


@router.get("/history", response_model=History)
def get_history(
    backend: TheBackend,
    name: Name,
    metric: Annotated[str, Query(max_length=500)],
    where: Pairs = None,
    label: Pairs = None,
    owner: Name | None = None,
    battery: Battery = None,
    limit: Annotated[int, Query(ge=1, le=2000, description="Of experiments, counted from the newest.")] = 100,
) -> Response:
    """A metric's median at each point of the grid, in the experiments of one name that are over, with its changes."""
    past = Past(name, parse_pairs("label", label), owner, limit)
    found = history(backend, past, metric, parse_pairs("where", where), parse_battery(battery))
    return Response(found.model_dump_json(), media_type="application/json")
