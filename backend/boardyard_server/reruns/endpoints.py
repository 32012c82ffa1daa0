from uuid import UUID

from fastapi import APIRouter

from boardyard.wire.reproducing import Differences
from boardyard.wire.results import Progress
from boardyard_server.experiments.service import progress
from boardyard_server.reruns.differences import differences
from boardyard_server.reruns.service import rerun
from boardyard_server.web.dependencies import TheBackend, TheCaller

router = APIRouter(prefix="/experiments/{experiment_id}", tags=["experiments"])


@router.post("/rerun", status_code=201)
def rerun_experiment(experiment_id: UUID, backend: TheBackend, caller: TheCaller) -> Progress:
    """A new experiment of the caller's, with the same files, inputs, builds, order and seed."""
    made = rerun(backend, experiment_id, caller)
    with backend.snapshot() as db:
        return progress(db, made)


@router.get("/differences")
def get_differences(experiment_id: UUID, backend: TheBackend, against: UUID | None = None) -> Differences:
    """The conditions in which a rerun's runs differ from its original's, or any experiment's from `against`."""
    with backend.snapshot() as db:
        return differences(db, experiment_id, against)
