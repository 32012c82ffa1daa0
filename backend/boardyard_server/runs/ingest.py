"""Storing a batch of reports, in one transaction."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from uuid import UUID

import psycopg
from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from boardyard.errors import DiskFullError, InputError, NotFoundError
from boardyard.wire import reports
from boardyard.wire.base import State
from boardyard.wire.reports import Frame
from boardyard_server.backend import Backend
from boardyard_server.changes import topics
from boardyard_server.database.engine import OUTAGES, among
from boardyard_server.dispatch import Task
from boardyard_server.files import service as files
from boardyard_server.files.tables import Artifact
from boardyard_server.files.uploaders import sent_by
from boardyard_server.runs.attempts import add_conditions, add_note, end_attempt, lock_attempts, unsettle
from boardyard_server.runs.crews import tell_mates
from boardyard_server.runs.tables import Attempt, LogPiece, OwnMetric, Run
from boardyard_server.traces.intake import Arrival, Intake, prepare

RECORDING_TERMS = 10
"""A recording's lease is this many times an agent's, since a script that uses REST sends no heartbeats."""


def ingest(backend: Backend, frames: Sequence[Frame], agent_id: UUID | None, renewed: UUID | None = None) -> None:
    """Store the reports of an agent or, without one, of the recording `renewed`.

    A recording's bad report raises, and nothing is stored. An agent would only send it again, so there it breaks
    its own run and the rest is stored.
    """
    arrivals = [prepare(frame) if isinstance(frame.report, reports.Samples) else None for frame in frames]
    ids = {frame.attempt for frame in frames} | ({renewed} if renewed else set())
    theirs = among(Attempt.id, ids) & (Attempt.agent_id == agent_id) & Attempt.run_id.is_not(None)
    traced = {frame.attempt for frame in frames if isinstance(frame.report, reports.Opened | reports.Samples)}
    observed = any(isinstance(frame.report, reports.Observed) for frame in frames)
    try:
        if size := sum(len(frame.payload) for frame in frames):
            backend.need_room(size, blobs=False)
        with backend.transaction() as db:
            attempts = lock_attempts(db, theirs, with_conditions=observed)
            batch = _Batch(backend, db, attempts, traced, strict=agent_id is None)
            if renewed:
                batch.renew(renewed)
            for frame, arrival in zip(frames, arrivals, strict=True):
                batch.take(frame, arrival)
            crowded = batch.store()
    except (DiskFullError, *OUTAGES) as error:
        if not isinstance(getattr(error, "orig", error), DiskFullError | psycopg.errors.DiskFull):
            raise
        reason = str(error) if isinstance(error, DiskFullError) else "the lab's disk is full"
        with backend.transaction() as db:
            for attempt in lock_attempts(db, theirs, Attempt.ended_at.is_(None)):
                end_attempt(backend, db, attempt, State.BROKEN, reason)
        raise DiskFullError(reason) from error
    for trace_id in crowded:
        backend.tasks.send(Task.MERGE, trace_id)


class _Batch:
    def __init__(
        self, backend: Backend, db: Session, attempts: list[Attempt], traced: set[UUID], *, strict: bool
    ) -> None:
        self._backend, self._db, self._strict = backend, db, strict
        self._limits = backend.settings.limits
        self._attempts = {attempt.id: attempt for attempt in attempts}
        self._traces = Intake(db, list(traced.intersection(self._attempts)), self._limits)
        self._metrics: defaultdict[UUID, dict[str, reports.Measured]] = defaultdict(dict)
        self._artifacts: defaultdict[UUID, list[reports.Kept]] = defaultdict(list)
        self._finished: dict[UUID, reports.Finished] = {}
        self._changed: set[UUID] = set()
        self._started: set[UUID] = set()

    def renew(self, attempt_id: UUID) -> None:
        if attempt_id not in self._attempts:
            raise NotFoundError(f"there is no recording {attempt_id}")
        self._attempts[attempt_id].lease_until = datetime.now(UTC) + self._backend.lease * RECORDING_TERMS

    def take(self, frame: Frame, arrival: Arrival | None) -> None:
        # The reports of an attempt that was deleted, or that is another agent's, are dropped.
        if attempt := self._attempts.get(frame.attempt):
            self._changed.add(attempt.id)
            try:
                self._apply(attempt, frame, arrival)
            except InputError as error:
                self._refuse(attempt, error)

    def _apply(self, attempt: Attempt, frame: Frame, arrival: Arrival | None) -> None:
        match report := frame.report:
            case reports.Samples() if arrival is not None:
                self._traces.add(attempt.id, report, arrival)
            case reports.Opened():
                self._traces.open(attempt.id, report.trace)
            case reports.Logged():
                self._log(attempt, report.offset, frame.payload)
            case reports.Measured():
                self._metrics[attempt.id][report.name] = report
            case reports.Kept():
                self._artifacts[attempt.id].append(report)
            case reports.Noted():
                add_note(attempt, report.text)
            case reports.Observed():
                add_conditions(attempt, report.conditions)
            case reports.Accepted() if attempt.anchor_clock is None:
                attempt.anchor_clock = attempt.origin = report.clock
                attempt.anchor_at = report.at
            case reports.Started() if attempt.anchor_at and attempt.started_at is None:
                since = timedelta(microseconds=(report.clock - (attempt.anchor_clock or 0)) // 1000)
                attempt.origin, attempt.started_at = report.clock, attempt.anchor_at + since
                attempt.source = report.source.value
                self._started.add(attempt.run_id)
            case reports.Stopped():
                attempt.stopped_clock = report.clock
            case reports.Stood() if attempt.standing is None or report.standing.version > attempt.standing.version:
                attempt.standing = report.standing
                tell_mates(self._db, attempt)
            case reports.Timed():
                attempt.clock_offset, attempt.offset_error = report.offset, report.error
            case reports.Finished():
                self._finished[attempt.id] = report

    def _log(self, attempt: Attempt, offset: int, data: bytes) -> None:
        if offset > attempt.log_bytes:
            raise InputError(f"the log has {attempt.log_bytes} bytes, and cannot go on at {offset}")
        if offset + len(data) > self._limits.log_bytes + 1000:  # the agent's mark of a cut is extra
            raise InputError(f"the log is longer than the limit of {self._limits.log_bytes:,} bytes")
        if fresh := data[attempt.log_bytes - offset :]:
            self._db.add(LogPiece(attempt_id=attempt.id, start=attempt.log_bytes, data=fresh))
            attempt.log_bytes += len(fresh)

    def _refuse(self, attempt: Attempt, error: InputError) -> None:
        if self._strict:
            raise error
        reason = f"the lab refused a report: {error}"
        if attempt.ended_at is not None and attempt.reason != reason:
            add_note(attempt, reason)
        end_attempt(self._backend, self._db, attempt, State.BROKEN, reason)

    def store(self) -> list[int]:
        """Returns the traces whose short chunks are due to be merged."""
        crowded = self._traces.store()
        for attempt in (self._attempts[attempt_id] for attempt_id in self._changed):
            try:
                self._store_metrics(attempt.id)
                self._store_artifacts(attempt.id)
            except InputError as error:
                self._refuse(attempt, error)
            if finished := self._finished.get(attempt.id):
                attempt.board_fault = finished.board_fault
                end_attempt(self._backend, self._db, attempt, finished.state, finished.reason, reported=True)
            elif attempt.ended_at is not None:
                unsettle(self._backend, attempt)
        changed = [topics.run(self._attempts[attempt_id].run_id) for attempt_id in self._changed]
        # Of a run that has ended too, its experiment's watchers hear when it is settled.
        if started := self._started - {self._attempts[attempt_id].run_id for attempt_id in self._finished}:
            changed += map(topics.experiment, self._db.scalars(select(Run.experiment_id).where(among(Run.id, started))))
        topics.announce(self._db, *changed)
        return crowded

    def _store_metrics(self, attempt_id: UUID) -> None:
        if not (metrics := self._metrics.get(attempt_id)):
            return
        others = select(func.count()).where(OwnMetric.attempt_id == attempt_id, OwnMetric.name.not_in(metrics))
        if self._db.scalars(others).one() + len(metrics) > self._limits.metrics:
            raise InputError(f"the run has more than the limit of {self._limits.metrics:,} metrics")
        row = insert(OwnMetric)
        latest = {name: row.excluded[name] for name in ("value", "unit", "source")}
        self._db.execute(
            row.on_conflict_do_update(index_elements=["attempt_id", "name"], set_=latest),
            [{"attempt_id": attempt_id, **metric.model_dump(exclude={"type"})} for metric in metrics.values()],
        )

    def _store_artifacts(self, attempt_id: UUID) -> None:
        if not (kept := [report.file for report in self._artifacts.get(attempt_id, ())]):
            return
        theirs = sent_by(self._db, self._attempts[attempt_id].agent_id, {file.sha256 for file in kept})
        sizes = files.use(self._db, theirs)
        if rows := [{"attempt_id": attempt_id, **dict(file)} for file in kept if sizes.get(file.sha256) == file.size]:
            self._db.execute(insert(Artifact).on_conflict_do_nothing(), rows)
        if lost := [file.path for file in kept if sizes.get(file.sha256) != file.size]:
            raise InputError(f'the content of the artifact "{lost[0]}" was not uploaded')
