"""Keeping an import's samples out of sight, and then making an experiment of them in one transaction."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from boardyard.errors import InputError, NotFoundError
from boardyard.wire.base import State
from boardyard.wire.imports import ImportCommit, ImportedFile
from boardyard.wire.reports import Frame, Opened, Samples
from boardyard_server.audit.service import Actor, record
from boardyard_server.backend import Backend
from boardyard_server.changes import topics
from boardyard_server.database.engine import among
from boardyard_server.experiments.tables import Experiment
from boardyard_server.imports.tables import Import
from boardyard_server.runs.attempts import add_conditions, add_note, end_attempt
from boardyard_server.runs.ingest import RECORDING_TERMS
from boardyard_server.runs.tables import Attempt, OwnMetric, Run
from boardyard_server.traces.intake import Intake, prepare


def lease(backend: Backend) -> timedelta:
    return backend.lease * RECORDING_TERMS


def lock(db: Session, import_id: UUID) -> Import:
    if (staged := db.get(Import, import_id, with_for_update=True)) is None:
        raise NotFoundError(f"there is no import {import_id} under way")
    return staged


def renew(backend: Backend, staged: Import) -> None:
    staged.expires_at = max(staged.expires_at, datetime.now(UTC) + lease(backend))


def restart(db: Session, staged: Import, files: int) -> None:
    """Drop what is staged, and make room for so many files."""
    db.execute(delete(Attempt).where(among(Attempt.id, staged.attempts)))
    now, staged.attempts = datetime.now(UTC), [uuid4() for _ in range(files)]
    db.add_all(
        Attempt(id=one, lease_until=now, anchor_clock=0, origin=0, ended_at=now, outcome=State.PASSED)
        for one in staged.attempts
    )


def stage(backend: Backend, import_id: UUID, frames: Sequence[Frame]) -> None:
    arrivals = [prepare(frame) if isinstance(frame.report, Samples) else None for frame in frames]
    backend.need_room(sum(len(frame.payload) for frame in frames), blobs=False)
    attempts = {frame.attempt for frame in frames}
    with backend.transaction() as db:
        renew(backend, staged := lock(db, import_id))
        if not attempts.issubset(staged.attempts):
            raise InputError("the batch has reports of another import")
        traces = Intake(db, list(attempts), backend.settings.limits)
        for frame, arrival in zip(frames, arrivals, strict=True):
            match frame.report:
                case Opened() as opened:
                    traces.open(frame.attempt, opened.trace)
                case Samples() as samples if arrival is not None:
                    traces.add(frame.attempt, samples, arrival)
                case _:
                    raise InputError("an import takes only reports of traces and their samples")
        traces.store()


def commit(backend: Backend, db: Session, staged: Import, about: ImportCommit, actor: Actor) -> None:
    """The runs are then settled as a recording's is."""
    count, limits = len(staged.attempts), backend.settings.limits
    if len(about.files) != count or not count:
        raise InputError(f"the import has {count:,} files, and the commit describes {len(about.files):,}")
    if count > limits.runs:
        raise InputError(f"{count:,} files are more than the limit of {limits.runs:,} runs")
    apart = count > 1 and not about.repeats
    if apart and len({file.name for file in about.files}) < count:
        raise InputError("two of the files have the same name")
    db.add(Experiment(id=staged.id, name=about.name, labels=about.labels, owner_id=staged.owner_id, running=count))
    db.flush()
    for number, (attempt_id, file) in enumerate(zip(staged.attempts, about.files, strict=True)):
        run = Run(
            experiment_id=staged.id,
            position=number,
            number=number,
            point=number if apart else 0,
            params={"file": file.name} if apart else {},
            repeat=0 if apart else number,
            state=State.RUNNING,
            attempt_id=attempt_id,
        )
        db.add(run)
        db.flush()
        _adopt(backend, db, db.get_one(Attempt, attempt_id), run, file)
    record(db, actor, "experiment.import", staged.id, name=about.name, runs=count)
    db.delete(staged)
    topics.announce(db, topics.EXPERIMENTS, topics.experiment(staged.id))


def _adopt(backend: Backend, db: Session, attempt: Attempt, run: Run, file: ImportedFile) -> None:
    metrics = {metric.name: metric for metric in file.metrics}
    if len(metrics) > (most := backend.settings.limits.metrics):
        raise InputError(f"the run has more than the limit of {most:,} metrics")
    db.add_all(OwnMetric(attempt_id=attempt.id, **metric.model_dump(exclude={"type"})) for metric in metrics.values())
    now = datetime.now(UTC)
    began = file.started_at if file.started_at and 1970 < file.started_at.year <= now.year else None
    attempt.anchor_at = attempt.started_at = began or attempt.ended_at
    attempt.run_id, attempt.ended_at = run.id, now
    for note in file.notes:
        add_note(attempt, note)
    add_conditions(attempt, file.conditions)
    end_attempt(backend, db, attempt, State.PASSED, None)


def discard(db: Session, staged: Import) -> None:
    restart(db, staged, 0)
    db.delete(staged)
    topics.announce(db, topics.experiment(staged.id))


def collect_imports(backend: Backend) -> None:
    """Drop those whose senders fell silent."""
    silent = select(Import).where(Import.expires_at < datetime.now(UTC)).with_for_update(skip_locked=True)
    with backend.transaction() as db:
        for staged in db.scalars(silent).all():
            discard(db, staged)
