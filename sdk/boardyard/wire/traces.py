"""Answers about traces. Times are seconds from the run's start; values are in the trace's own unit."""

from boardyard.sources import Source
from boardyard.wire.base import Wire
from boardyard.wire.reports import TraceSpec


class TraceInfo(TraceSpec):
    name: str
    """`<role>/<name>` in a run with roles."""
    si_unit: str
    si_factor: float
    """A value in `unit` times this is a value in `si_unit`."""
    origin: int
    """The run's start, in nanoseconds on the clock of the trace's chunks."""
    start: float | None
    stop: float | None
    count: int
    """Of samples; of a histogram, its stored bins."""
    sealed: bool


class OverviewBody(Wire):
    """Point i stands for the samples from `times[i]` to just before `times[i + 1]`, the last one to `stop`."""

    width: float
    """Of a bucket; the outer two are cut to the span. 0 where the points are the samples themselves."""
    stop: float
    times: list[float]
    min: list[float | None]
    mean: list[float | None]
    max: list[float | None]
    count: list[int]
    gap: list[bool]
    """Whether samples are missing in the bucket. One that is not a gap may still hold no events."""


class IntegralBody(Wire):
    value: float | None
    """Null if samples cover none of the span."""
    unit: str
    source: Source
    covered: float
    """Seconds of the span that samples cover."""
    missing: float
    """Seconds of the span that they do not."""


class QuantilesBody(Wire):
    values: list[float | None]


class BinsBody(Wire):
    values: list[float]
    """Distinct, and in rising order."""
    counts: list[int]


class RegionSpans(Wire):
    """The calls of one region that touch a span. Calls too close to tell apart at that zoom come as one."""

    name: str
    begins: list[float]
    ends: list[float | None]
    """Null while it is open."""
    calls: list[int]
