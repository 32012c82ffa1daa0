from typing import Any
from uuid import UUID

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from boardyard.experiment.load import from_json
from boardyard.wire.results import Progress, Results, RunResult
from boardyard_server.audit.service import record
from boardyard_server.changes import topics
from boardyard_server.dispatch import Task
from boardyard_server.experiments import service
from boardyard_server.experiments.tables import Experiment
from boardyard_server.runs.documents import latest_results
from boardyard_server.runs.service import cancel_runs
from boardyard_server.runs.tables import Run
from boardyard_server.users.ownership import own_experiment
from boardyard_server.web.dependencies import TheBackend, TheBus, TheCaller, Wait

router = APIRouter(prefix="/experiments", tags=["experiments"])
_JSON = "application/json"
_LATEST_RUNS = 24
EXPERIMENT_BODY = {
    "requestBody": {
        "required": True,
        "content": {_JSON: {"schema": {"$ref": "#/components/schemas/Experiment"}}},
    }
}


@router.post("", status_code=201, response_model=Results, openapi_extra=EXPERIMENT_BODY)
async def submit_experiment(request: Request, backend: TheBackend, caller: TheCaller, runs: bool = True) -> Response:
    """With `runs=false`, the answer lists no runs, which for a large sweep saves most of the time."""
    # FastAPI's own parsing would respell a parameter such as 1.10.
    body = await request.body()

    def submit() -> Response:
        experiment_id = service.submit(backend, from_json(body, backend.settings.limits), caller)
        return StreamingResponse(service.results(backend, experiment_id, runs=runs), 201, media_type=_JSON)

    return await run_in_threadpool(submit)


@router.get("/{experiment_id}", response_model=Results)
def get_results(experiment_id: UUID, backend: TheBackend, runs: bool = True) -> Response:
    """With `runs=false`, the answer has the state and the checks, and lists no runs."""
    return StreamingResponse(service.results(backend, experiment_id, runs=runs), media_type=_JSON)


@router.get("/{experiment_id}/latest", response_model=list[RunResult])
def list_latest_runs(experiment_id: UUID, backend: TheBackend) -> Response:
    """A few of the runs that have had a board: those that still run, then the last to finish."""
    with backend.snapshot() as db:
        service.progress(db, experiment_id)
        return Response(f"[{latest_results(db, experiment_id, _LATEST_RUNS)}]", media_type=_JSON)


@router.get("/{experiment_id}/progress")
async def get_progress(
    experiment_id: UUID, backend: TheBackend, bus: TheBus, after: int = -1, wait: Wait = 0
) -> Progress:
    """With `wait`, it answers when the version is past `after` or the experiment is over."""

    def look() -> Progress:
        with backend.snapshot() as db:
            return service.progress(db, experiment_id)

    topic = topics.experiment(experiment_id)
    return await bus.poll(topic, look, lambda seen: seen.version > after or seen.state.final, wait)


@router.get("/{experiment_id}/definition")
def get_definition(experiment_id: UUID, backend: TheBackend) -> dict[str, Any] | None:
    """The experiment as it was submitted, with its defaults filled in. A recording has none."""
    with backend.snapshot() as db:
        return db.get_one(Experiment, service.progress(db, experiment_id).id).definition


@router.post("/{experiment_id}/cancel")
def cancel_experiment(experiment_id: UUID, backend: TheBackend, caller: TheCaller) -> Progress:
    with backend.transaction() as db:
        record(db, caller, "experiment.cancel", experiment_id, name=own_experiment(db, caller, experiment_id))
        cancel_runs(backend, db, Run.experiment_id == experiment_id)
        return service.progress(db, experiment_id)


@router.delete("/{experiment_id}", status_code=204)
def delete_experiment(experiment_id: UUID, backend: TheBackend, caller: TheCaller) -> None:
    service.delete_experiment(backend, experiment_id, caller)
    backend.tasks.send(Task.COLLECT)
