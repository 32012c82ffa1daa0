"""Giving runs the results of their attempts and, once all roles have theirs, their final state."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard.wire.base import State
from boardyard.wire.results import Metric, TraceSummary
from boardyard_server.backend import Backend
from boardyard_server.changes import topics
from boardyard_server.database.engine import among
from boardyard_server.repeats.service import adding_runs, lock_if_adaptive
from boardyard_server.runs import crews
from boardyard_server.runs.attempts import add_note, lock_attempts
from boardyard_server.runs.service import CANCELLED
from boardyard_server.runs.tables import Attempt, Run
from boardyard_server.scheduler.retries import retry

_SWEEPS_BEFORE_RETRY = 6


@dataclass
class WorkedOut:
    attempt: Attempt
    """As it was when they were worked out."""
    metrics: dict[str, Metric] = field(default_factory=dict)
    traces: list[TraceSummary] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failure: str | None = None
    sealed: bool = True


def publish(backend: Backend, worked_out: list[WorkedOut]) -> None:
    """They are of one experiment: a change to a run locks that, and two such locks in a transaction could deadlock."""
    with backend.transaction() as db:
        adaptive = lock_if_adaptive(db, worked_out[0].attempt.run_id)
        by_crew: defaultdict[UUID, list[Attempt]] = defaultdict(list)
        locked = lock_attempts(db, among(Attempt.crew, {results.attempt.crew for results in worked_out}))
        for attempt in sorted(locked, key=lambda one: (one.id != one.crew, one.role)):
            by_crew[attempt.crew].append(attempt)
        runs = {run.id: run for run in db.scalars(select(Run).where(among(Run.id, {one.run_id for one in locked})))}
        with adding_runs(db, runs.values()) if adaptive else nullcontext():
            for results in worked_out:
                if run := runs.get(results.attempt.run_id):
                    _publish_one(backend, db, run, by_crew[results.attempt.crew], results)


def _publish_one(backend: Backend, db: Session, run: Run, crew: list[Attempt], results: WorkedOut) -> None:
    attempt, failure = next(one for one in crew if one.id == results.attempt.id), results.failure
    if attempt.revision == results.attempt.revision:
        wait = timedelta(seconds=backend.settings.sweep_seconds * _SWEEPS_BEFORE_RETRY)
        attempt.settle_at = None if results.sealed else datetime.now(UTC) + wait
    for note in results.notes:
        add_note(attempt, note)
    if run.attempt_id != attempt.crew:
        return
    figures = {name: metric.model_dump(mode="json") for name, metric in results.metrics.items()}
    traces = {summary.name: summary.model_dump(mode="json") for summary in results.traces}
    if attempt.role:
        attempt.results = {"metrics": figures, "traces": traces, "failure": failure}
        settled = {one.role: one.results for one in crew if one.results}
        if len(settled) < len(crew):
            return
        figures, traces = _by_role(settled, "metrics"), _by_role(settled, "traces")
        failure = next((f"{role}: {own['failure']}" for role, own in settled.items() if own["failure"]), None)
        run.time_error = crews.time_error(crew)
    run.metrics, run.traces = figures, [summary | {"name": name} for name, summary in traces.items()]
    if not run.state.final:
        _conclude(backend, db, run, crew, failure)
    topics.announce(db, topics.run(run.id))


def _by_role(settled: Mapping[str, dict[str, Any]], kind: str) -> dict[str, Any]:
    """Each as `<role>/<name>`, and then once more under its plain name if only one role has that."""
    named = {f"{role}/{name}": value for role, own in settled.items() for name, value in own[kind].items()}
    counts = Counter(name for own in settled.values() for name in own[kind])
    for own in settled.values():
        named |= {name: value for name, value in own[kind].items() if counts[name] == 1 and name not in named}
    return named


def _conclude(backend: Backend, db: Session, run: Run, crew: list[Attempt], failure: str | None) -> None:
    state, reason = (State.BROKEN, failure) if failure else crews.verdict(crew)
    if state is State.BROKEN and not failure and retry(db, run, crew, backend.settings.retries):
        return
    if state is State.CANCELLED and run.stop_requested:
        reason = CANCELLED
    if run.warmup and state in (State.BROKEN, State.CANCELLED):
        topics.announce(db, topics.SCHEDULE)  # its lane has waited to hear whether it is tried again
    run.state, run.reason = state, reason
    run.finished_at = max(one.ended_at or datetime.now(UTC) for one in crew)
