"""The verdicts of an experiment's checks."""

from typing import Literal
from uuid import UUID

from boardyard.sources import Source
from boardyard.wire.base import ParamValue, Wire

Verdict = Literal["passed", "failed", "unsure"]


class PointVerdict(Wire):
    point: dict[str, ParamValue]
    over: dict[str, ParamValue] | None = None
    """The point that it was divided by."""
    value: float | None = None
    interval: tuple[float, float] | None = None
    verdict: Verdict
    reason: str
    unit: str = ""
    source: Source | None = None


class ReferenceFigure(Wire):
    value: float
    label: str


class BaselineName(Wire):
    id: UUID
    """It may have been deleted since."""
    name: str


class CheckResult(Wire):
    """Its verdict is the worst of its points', and its figures are those of the point that did worst."""

    name: str
    value: float | None
    """A median or a ratio of medians; with `every_run`, the figure of the run that did worst."""
    interval: tuple[float, float] | None
    verdict: Verdict
    reason: str = ""
    metric: str = ""
    unit: str = ""
    source: Source | None = None
    at_least: float | None = None
    at_most: float | None = None
    reference: ReferenceFigure | None = None
    baseline: BaselineName | None = None
    points: list[PointVerdict] = []
    """In the order of the grid. Of more than 200, the 200 that did worst."""


class SkippedCheck(Wire):
    name: str
    reason: str


class PointAtMax(Wire):
    """A point of the grid whose adaptive repeats reached `max` before the interval was as tight as `until`."""

    point: dict[str, ParamValue]
    metric: str
    runs: int
    within: float | None
    """How far the interval reaches from the median, as a share of it."""
