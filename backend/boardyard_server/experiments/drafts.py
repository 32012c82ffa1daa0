"""Experiment files as the browser sends them: as text, so that the lab's one reader decides what they mean."""

from pathlib import Path
from uuid import UUID

from fastapi import APIRouter
from pydantic import Field

from boardyard import builtin
from boardyard.errors import InputError, NotFoundError
from boardyard.experiment.attaching import attach, folders_of, to_be_sent
from boardyard.experiment.bundle import check
from boardyard.experiment.files import find, place_of
from boardyard.experiment.load import from_document, yaml_document
from boardyard.experiment.model import Experiment
from boardyard.wire.base import File, Name, Wire
from boardyard.wire.results import Progress
from boardyard_server.analysis.checks.baselines import copy_baselines
from boardyard_server.backend import Backend
from boardyard_server.chains.service import to_follow
from boardyard_server.experiments import service
from boardyard_server.experiments.admission import admit
from boardyard_server.files import service as files
from boardyard_server.web.dependencies import TheBackend, TheCaller

router = APIRouter(tags=["experiments"])


class Builtin(Wire):
    name: str
    text: str


class Draft(Wire):
    text: str
    filename: Name = "experiment.yaml"
    builtin: str | None = None
    """The built-in experiment that it started from, whose files it may use."""


class DraftWithFiles(Draft):
    files: list[File] = Field(default=[])


class DraftSummary(Wire):
    name: str
    runs: int
    files: list[str]
    """The files and folders that have to be sent with it."""


@router.get("/builtins")
def list_builtins() -> list[Builtin]:
    return [Builtin(name=name, text=path.read_text("utf-8")) for name, path in builtin.experiments().items()]


@router.post("/drafts/check")
def check_draft(draft: Draft, backend: TheBackend, caller: TheCaller) -> DraftSummary:
    experiment = _read(backend, draft, caller.id)
    supplied = {file.path for file, _ in _builtin_files(backend, draft)}
    supplied |= {folder for path in supplied for folder in folders_of(path)}
    needed = list(dict.fromkeys(name for name, *_ in to_be_sent(experiment) if place_of(name) not in supplied))
    return DraftSummary(name=experiment.name, runs=experiment.run_count, files=needed)


@router.post("/drafts/submit", status_code=201)
def submit_draft(draft: DraftWithFiles, backend: TheBackend, caller: TheCaller) -> Progress:
    experiment, supplied = _read(backend, draft, caller.id), _builtin_files(backend, draft)
    files.store_missing(backend, supplied)
    available = {file.path: file for file, _ in supplied} | {file.path: file for file in draft.files}
    experiment_id = service.submit(backend, attach(experiment, list(available.values())), caller)
    with backend.snapshot() as db:
        return service.progress(db, experiment_id)


def _read(backend: Backend, draft: Draft, owner: UUID) -> Experiment:
    limits = backend.settings.limits
    document = yaml_document(draft.text, draft.filename, limits)
    experiment = from_document(document, limits)
    try:
        with backend.snapshot() as db:
            admit(db, experiment, limits)
            copy_baselines(db, experiment, owner, backend.settings.least_coverage)
            if experiment.after:
                to_follow(db, experiment.after, owner)
    except InputError as error:
        raise InputError(document.place(error.problems)) from None
    return experiment


def _builtin_files(backend: Backend, draft: Draft) -> list[tuple[File, Path]]:
    """Only those that the built-in experiment itself names: a user's text never picks a file of the server."""
    if draft.builtin is None:
        return []
    if (path := builtin.experiments().get(draft.builtin)) is None:
        raise NotFoundError(f'there is no built-in experiment "{draft.builtin}"')
    named = to_be_sent(check(path, None, backend.settings.limits)[0])
    return [(file.read(), file.source) for name, *_ in named for file in find(name, path.parent, place_of(name))]
