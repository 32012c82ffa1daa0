"""Experiments as wholes."""

import json
import secrets
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from uuid import UUID, uuid4

from pydantic_core import to_json
from sqlalchemy import delete, func, insert, select
from sqlalchemy.orm import Session

from boardyard.errors import InputError, NotFoundError, Problem
from boardyard.experiment import model
from boardyard.experiment.attaching import lacking_images, named_by
from boardyard.experiment.order import turns
from boardyard.experiment.repeats import Until
from boardyard.experiment.workload import Entry
from boardyard.wire.base import File, State
from boardyard.wire.results import Progress
from boardyard_server.analysis.checks import service as checks
from boardyard_server.analysis.checks.tables import Judgement
from boardyard_server.audit.service import record
from boardyard_server.backend import Backend
from boardyard_server.chains import service as chains
from boardyard_server.changes import topics
from boardyard_server.crates.tables import Crate
from boardyard_server.database.engine import binary_cursor
from boardyard_server.experiments.admission import Admitted, Built, admit, problem_of
from boardyard_server.experiments.tables import Experiment, Lane
from boardyard_server.experiments.terms import terms_of
from boardyard_server.files import service as files
from boardyard_server.files.tables import WorkloadFile
from boardyard_server.repeats import service as repeats
from boardyard_server.runs.attempts import lock_attempts
from boardyard_server.runs.documents import run_results
from boardyard_server.runs.tables import Attempt, Run
from boardyard_server.scheduler.needs import Needs
from boardyard_server.users.ownership import own_experiment
from boardyard_server.users.service import Caller
from boardyard_server.users.tables import User
from boardyard_server.web.keys import made

FOR_PROGRESS = select(Experiment, User.name, Judgement.passed).join_from(Experiment, User).outerjoin(Judgement)
"""Its rows are the arguments of `progress_of`."""
_RUNS_IN_A_PAGE = 1000
_SEEDS = 10**9


def submit(backend: Backend, experiment: model.Experiment, caller: Caller) -> UUID:
    with backend.transaction() as db:
        experiment_id = submit_within(backend, db, experiment, caller.id)
        record(db, caller, "experiment.submit", experiment_id, name=experiment.name, runs=experiment.run_count)
        made(f"/experiments/{experiment_id}")
    return experiment_id


def vet(
    backend: Backend, db: Session, experiment: model.Experiment, built: Mapping[str, Built] | None = None
) -> tuple[Admitted, list[str]]:
    """Refuses what the lab cannot take. The hashes are of its files, which the caller's rows must now keep."""
    admitted = admit(db, experiment, backend.settings.limits, built)
    hashes = _use_files(backend, db, [entry for one in experiment.workloads.values() for entry in one.files])
    _check_images(experiment)
    chains.check_room_for_inputs(experiment)
    return admitted, hashes


def submit_within(
    backend: Backend,
    db: Session,
    experiment: model.Experiment,
    owner: UUID,
    built: Mapping[str, Built] | None = None,
    *,
    has_inputs: bool = False,
    original: UUID | None = None,
) -> UUID:
    """A rerun gives its `original` and its `built`. With `has_inputs`, the caller adds what `after` would wait for."""
    backend.need_room(blobs=False)
    experiment_id = uuid4()
    seed = secrets.randbelow(_SEEDS) if experiment.seed is None else experiment.seed
    experiment = experiment.model_copy(update={"seed": seed})
    experiment, judgement = checks.prepare(db, experiment, owner, backend.settings.least_coverage, original)
    admitted, hashes = vet(backend, db, experiment, built)
    db.add(
        Experiment(
            id=experiment_id,
            name=experiment.name,
            owner_id=owner,
            definition=admitted.experiment.model_dump(mode="json"),
            terms=terms_of(admitted.experiment),
            deadline_at=func.now() + timedelta(seconds=experiment.deadline) if experiment.deadline else None,
            use=", ".join(dict.fromkeys(use.workload for use in admitted.uses.values())) or None,
            uses=admitted.uses,
            queued=experiment.run_count,
        )
    )
    db.flush()
    db.add_all(_lane(experiment_id, experiment, *lane) for lane in admitted.lanes.items())
    _queue_runs(db, experiment_id, experiment, seed)
    if isinstance(experiment.repeat, Until):
        repeats.begin(db, experiment_id)
    if judgement:
        judgement.experiment_id = experiment_id
        db.add(judgement)
    if hashes:
        db.execute(insert(WorkloadFile), [{"experiment_id": experiment_id, "sha256": one} for one in hashes])
    if experiment.after and not has_inputs:
        chains.hold(db, experiment_id, experiment.after, owner)
    topics.announce(db, topics.SCHEDULE, topics.EXPERIMENTS)
    return experiment_id


def _lane(experiment_id: UUID, experiment: model.Experiment, number: int, needs: dict[str, Needs]) -> Lane:
    label = experiment.board_axis[number].label if experiment.board_axis else None
    return Lane(experiment_id=experiment_id, number=number, label=label, needs=needs)


def _queue_runs(db: Session, experiment_id: UUID, experiment: model.Experiment, seed: int) -> None:
    points = [(point.lane, json.dumps(point.params)) for point in experiment.grid]
    columns = "id, experiment_id, position, number, point, repeat, warmup, lane, params, state"
    with binary_cursor(db).copy(f"COPY runs ({columns}) FROM STDIN") as copy:
        for position, turn in enumerate(turns(len(points), experiment.warmup, experiment.fewest_repeats, seed)):
            copy.write_row((uuid4(), experiment_id, position, *turn, *points[turn.point], "queued"))


def _use_files(backend: Backend, db: Session, wanted: Sequence[Entry]) -> list[str]:
    stored = [file for file in wanted if isinstance(file, File)]
    if (total := sum(file.size for file in stored)) > (most := backend.settings.limits.workload_bytes):
        raise InputError(f"the workload's files come to {total:,} bytes, more than the limit of {most:,}")
    sizes = files.use(db, {file.sha256 for file in stored})
    missing = [named.name for entry in wanted for named in named_by(entry)]
    missing += [file.path for file in stored if sizes.get(file.sha256) != file.size]
    if missing:
        advice = "send its content to POST /api/v1/files, and list it as {path, sha256, size}"
        raise InputError([Problem(f'the lab does not have the file "{name}"; {advice}') for name in missing[:20]])
    return list(sizes)


def _check_images(experiment: model.Experiment) -> None:
    for role, workload in experiment.workloads.items():
        if lacking := lacking_images(experiment, workload, [file.path for file in workload.stored]):
            advice = "is not among the workload's files; add it to them"
            messages = [f'the firmware "{one.name}" {advice}' for one in lacking[:20]]
            raise InputError([problem_of(role, message, "workload.firmware") for message in messages])


def progress_of(experiment: Experiment, owner: str, checks_passed: bool | None) -> Progress:
    counts = {state: getattr(experiment, state.value) for state in State}
    total = sum(counts.values())
    return Progress(
        id=experiment.id,
        name=experiment.name,
        state=experiment.state,
        owner=owner,
        submitted_at=experiment.submitted_at,
        finished_at=experiment.finished_at,
        total=total,
        counts=counts,
        version=experiment.version,
        use=experiment.use,
        checks_passed=checks_passed,
    )


def progress(db: Session, experiment_id: UUID) -> Progress:
    if (found := db.execute(FOR_PROGRESS.where(Experiment.id == experiment_id)).first()) is None:
        raise NotFoundError(f"there is no experiment {experiment_id}")
    return progress_of(*found)


def results(backend: Backend, experiment_id: UUID, *, runs: bool = True) -> Iterator[str]:
    """The results document, in pieces. Its state is read first, so it is final only if every run is."""
    with backend.snapshot() as db:
        head = progress(db, experiment_id)
        first = run_results(db, experiment_id, 0, _RUNS_IN_A_PAGE) if runs else ""
        verdicts = {
            "checks": checks.results_of(db, experiment_id),
            "skipped_checks": checks.skipped_of(db, experiment_id),
            "at_max": repeats.at_max(db, experiment_id),
        }

    def pieces() -> Iterator[str]:
        yield f'{head.model_dump_json(include={"id", "name", "state"})[:-1]},"runs":[{first}'
        for start in range(_RUNS_IN_A_PAGE, head.total if runs else 0, _RUNS_IN_A_PAGE):
            with backend.snapshot() as db:
                page = run_results(db, experiment_id, start, start + _RUNS_IN_A_PAGE)
            yield f",{page}"
        yield f"],{to_json(verdicts).decode()[1:]}"

    return pieces()


def delete_experiment(backend: Backend, experiment_id: UUID, caller: Caller | None = None) -> None:
    """Its rows go now; its blobs, and the files that nothing else uses, at the next collection."""
    with backend.transaction() as db:
        if caller:
            own_experiment(db, caller, experiment_id)
        if not (found := progress(db, experiment_id)).state.final:
            raise InputError("the experiment is not over; cancel it first")
        checks.conclude(db, experiment_id)  # or its last event could be lost
        record(db, caller, "experiment.delete", experiment_id, name=found.name, owner=found.owner)
        lock_attempts(db, Attempt.run_id.in_(select(Run.id).where(Run.experiment_id == experiment_id)))
        db.execute(delete(Experiment).where(Experiment.id == experiment_id))
        topics.announce(db, topics.EXPERIMENTS, topics.experiment(experiment_id))


def delete_expired(backend: Backend) -> None:
    if days := backend.settings.retention_days:
        since = func.now() - timedelta(days)
        arrived_later = select(Crate.experiment_id).where(Crate.imported_at >= since)
        expired = select(Experiment.id).where(Experiment.finished_at < since, Experiment.id.not_in(arrived_later))
        with backend.snapshot() as db:
            old = db.scalars(expired).all()
        for experiment_id in old:
            delete_experiment(backend, experiment_id)
