"""The results document. Values are in SI base form; a missing or non-finite one is null."""

from datetime import datetime
from uuid import UUID

from boardyard.architectures import Architecture
from boardyard.sources import Source
from boardyard.wire.base import File, ParamValue, State, Wire
from boardyard.wire.checks import CheckResult as CheckResult
from boardyard.wire.checks import PointAtMax, SkippedCheck
from boardyard.wire.queue import Waiting

THROTTLED = "throttled"
"""The condition that is true if the board slowed itself down during the run."""

BY_A_USER = "cancelled by a user"
"""The reason of a run that was cancelled on request, and not by the lab."""


class Metric(Wire):
    value: float | None
    unit: str
    source: Source


class DerivedMetric(Metric):
    """A metric that the lab worked out from a meter's samples."""

    coverage: float
    """The share of the span, from 0 to 1, that samples cover."""
    clipped: bool
    """Some sample was outside the meter's range."""
    unresolved: bool
    """The span, or one call of a repeated region, is shorter than ten updates of the sensor."""
    scope: str | None = None


class TraceSummary(Wire):
    name: str
    unit: str
    source: Source
    count: int
    """Samples that are there; missing ones are not counted."""
    duration: float
    mean: float | None
    min: float | None
    max: float | None
    p50: float | None
    p99: float | None
    integral: float | None
    gaps: int
    """Stretches of missing samples."""
    histogram: bool = False
    """It has values with counts and no times, so its duration is 0."""


class RoleResult(Wire):
    board: str
    state: State
    """`cancelled` also where another role's fault ended it."""
    reason: str | None
    started_at: datetime | None
    log_bytes: int


class RunResult(Wire):
    id: UUID
    state: State
    board: str | None
    params: dict[str, ParamValue]
    repeat: int
    submitted_at: datetime
    started_at: datetime | None
    """When the workload's command began."""
    finished_at: datetime | None
    reason: str | None
    metrics: dict[str, DerivedMetric | Metric]
    traces: list[TraceSummary]
    notes: list[str]
    conditions: dict[str, ParamValue]
    """What it ran under, such as `kernel`, `throttled`, the meter's settings and the hashes of its files."""
    roles: dict[str, RoleResult] = {}
    """Empty in a run without roles. With them, `board` is the first role's, and names are `<role>/<name>`."""
    time_error: float | None = None
    """Seconds by which the times of two roles may be off against each other, at most."""
    lane: str | None = None
    """Its value on the board axis, such as `jetson`, if the experiment's `board` is a list."""
    warmup: bool = False
    """It only warms the board up, and its figures count for nothing."""
    position: int = 0
    """Its place in the seeded order in which boards get the experiment's runs, from 0."""

    @property
    def point(self) -> dict[str, ParamValue]:
        """Its value on each axis of the grid."""
        return self.params if self.lane is None else {"board": self.lane, **self.params}

    @property
    def boards(self) -> list[str]:
        return [role.board for role in self.roles.values()] or ([self.board] if self.board else [])

    def role_of(self, name: str) -> str | None:
        """That of a metric or trace: "" without roles, and None for the second, plain name of a role's."""
        role, slash, _ = name.partition("/")
        return "" if not self.roles else role if slash and role in self.roles else None

    @property
    def throttled(self) -> bool:
        return self.conditions.get(THROTTLED) is True


class Results(Wire):
    id: UUID
    name: str
    state: State
    runs: list[RunResult]
    checks: list[CheckResult]
    skipped_checks: list[SkippedCheck] = []
    at_max: list[PointAtMax] = []
    """With `repeat: {until: ...}`, the points that reached `max` first."""

    @property
    def passed(self) -> bool:
        """All runs and all checks did. `state` is that of the runs alone."""
        return self.state is State.PASSED and all(check.verdict == "passed" for check in self.checks)


class Progress(Wire):
    """An experiment without its runs."""

    id: UUID
    name: str
    state: State
    owner: str
    submitted_at: datetime
    finished_at: datetime | None
    total: int
    counts: dict[State, int]
    """Runs in each state."""
    version: int
    """Grows with each change."""
    use: str | None = None
    """The built-in workload that the lab builds for it."""
    checks_passed: bool | None = None
    """Whether all did. Null without checks, and until their verdicts are stored, a moment after the last run ends."""


class BuildStatus(Wire):
    """The build of a built-in workload for one architecture. Experiments with the same sources share it."""

    id: UUID
    workload: str
    architecture: Architecture
    content_hash: str
    state: State
    reason: str | None
    log_bytes: int
    finished_at: datetime | None


class EarlierAttempt(Wire):
    """Of a try that the lab broke, and after which it queued the run again."""

    id: UUID
    board: str
    role: str
    state: State
    reason: str | None
    started_at: datetime | None
    ended_at: datetime


class RunDetail(RunResult):
    experiment_id: UUID
    experiment_name: str
    log_bytes: int
    artifacts: list[File]
    earlier_attempts: list[EarlierAttempt] = []
    waiting: Waiting | None = None
    """Why it has not started, while it is queued."""
