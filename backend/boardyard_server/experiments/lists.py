"""Experiments, and the runs of one, in pages. Each filter has an index in the list's order."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response
from pydantic import AwareDatetime
from pydantic_core import to_json
from sqlalchemy import exists, select

from boardyard.wire.base import Name, State
from boardyard.wire.results import Progress, RunResult
from boardyard_server.experiments.service import FOR_PROGRESS, progress, progress_of
from boardyard_server.experiments.tables import Experiment
from boardyard_server.runs.documents import chosen_results
from boardyard_server.runs.tables import Attempt, Run
from boardyard_server.users.tables import User
from boardyard_server.web.dependencies import TheBackend
from boardyard_server.web.paging import Page, Paging

router = APIRouter(prefix="/experiments", tags=["experiments"])


@router.get("")
def list_experiments(
    backend: TheBackend,
    paging: Paging,
    owner: Name | None = None,
    state: State | None = None,
    name: Annotated[Name | None, Query(description="The whole name.")] = None,
    since: Annotated[AwareDatetime | None, Query(description="Submitted at this time or later.")] = None,
    until: Annotated[AwareDatetime | None, Query(description="Submitted before this time.")] = None,
) -> Page[Progress]:
    """Newest first."""
    query = FOR_PROGRESS
    with backend.snapshot() as db:
        if owner:
            # Asked apart, so that the planner knows whose they are, and so how many.
            query = query.where(Experiment.owner_id == db.scalar(select(User.id).where(User.name == owner)))
        if state:
            query = query.where(Experiment.state == state)
        if name:
            query = query.where(Experiment.name == name)
        if since:
            query = query.where(Experiment.submitted_at >= since)
        if until:
            query = query.where(Experiment.submitted_at < until)
        return paging.page(db, query, progress_of, Experiment.submitted_at, Experiment.number, descending=True)


@router.get("/{experiment_id}/runs", response_model=Page[RunResult])
def list_runs(
    experiment_id: UUID,
    backend: TheBackend,
    paging: Paging,
    state: State | None = None,
    board: Annotated[Name | None, Query(description="That of any role, in the run's last try.")] = None,
    offset: Annotated[int, Query(ge=0, lt=2**62, description="Leave out the results' first so many runs.")] = 0,
) -> Response:
    """In the order of the results."""
    query = select(Run.id).where(Run.experiment_id == experiment_id, Run.number >= offset)
    if state:
        query = query.where(Run.state == state)
    if board:
        there = exists().where(Attempt.run_id == Run.id, Attempt.crew == Run.attempt_id, Attempt.board == board)
        query = query.where(Run.state != State.QUEUED, there)
    with backend.snapshot() as db:
        progress(db, experiment_id)
        page = paging.page(db, query, lambda run_id: run_id, Run.number)
        runs = chosen_results(db, page.items)
    return Response(f'{{"items":[{runs}],"next":{to_json(page.next).decode()}}}', media_type="application/json")
