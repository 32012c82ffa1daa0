"""A question about a trace's rare values, and its answer. Values are in SI base form, and periods in samples."""

from typing import Annotated, Literal

from pydantic import Field

from boardyard.sources import Source
from boardyard.wire.base import Wire

Quantity = Annotated[str, Field(max_length=100)]
Method = Literal["peaks", "blocks"]


class TailQuestion(Wire):
    return_period: Quantity
    """A number of samples, or a time such as `1h`."""
    threshold: Quantity | None = None
    """With a unit, or in SI base form. It is chosen if left out."""
    method: Method | None = None
    """Peaks over a threshold, or the maxima of blocks. `blocks` if `block` is given, and otherwise `peaks`."""
    block: Quantity | None = None
    """A block's length: a number of samples, or a time."""
    decluster: Annotated[int, Field(ge=0, le=2**53)] | None = None
    """So many samples in a row below the threshold end a cluster. 0 is for none. It is chosen if left out."""
    resolution: Quantity | None = None
    """The step in which values come. 0 takes them as exact. It is found if left out."""
    plots: bool = False


class MeanResidualLife(Wire):
    """The mean excess over each threshold, with its 95% interval. It is a straight line where the model holds."""

    thresholds: list[float]
    exceedances: list[int]
    mean: list[float]
    low: list[float]
    high: list[float]


class ProbabilityPlot(Wire):
    """The share of extremes up to each one. A good fit lies on the diagonal."""

    observed: list[float]
    model: list[float]


class ReturnLevelPlot(Wire):
    periods: list[float]
    levels: list[float | None]
    low: list[float | None]
    high: list[float | None]
    observed_periods: list[float]
    observed_levels: list[float]


class TailPlots(Wire):
    mean_residual_life: MeanResidualLife | None
    """Null for blocks."""
    probability: ProbabilityPlot
    return_level: ReturnLevelPlot


class Tail(Wire):
    threshold: float | None
    """Null for blocks."""
    exceedances: int | None
    """Samples above the threshold."""
    scale: float
    shape: float
    level: float
    """What is exceeded once in a return period, on average. A cluster counts once."""
    interval: tuple[float, float | None]
    """Of the level, at 95%. The upper end is null if the data set none."""
    method: Method
    location: float
    """Of the fit. For peaks it is the threshold, or the nearest edge between two steps of the values."""
    shape_interval: tuple[float, float]
    extremes: int
    """How many peaks or blocks were fitted."""
    decluster: int | None
    block: int | None
    resolution: float
    """The step that the fit allows for, or 0."""
    fits: bool | None
    """Whether the highest peaks agree with the fit. Null for blocks."""
    return_period: float
    return_seconds: float | None
    """The same as a time, if the trace has times."""
    samples: int
    largest: float
    unit: str
    source: Source
    notes: list[str]
    plots: TailPlots | None
