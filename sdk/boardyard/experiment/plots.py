"""`plots`: the pictures that an experiment's results are shown as."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator

from boardyard.documents.tree import Bare, LinedList, Location, quote
from boardyard.experiment.cases import CheckError, Points
from boardyard.experiment.fields import NULLABLE, Label, Section, refuse
from boardyard.experiment.grid import Grid
from boardyard.experiment.rules import Selection
from boardyard.experiment.values import as_text
from boardyard.wire.plots import PlotKind

_MOST_PLOTS = 30
_MOST_NAMES = 16
_MOST_POINTS = 1_000_000
_OF_TRACES = ("lines", "cdf", "tail")
_LOG_AXES = {"bars": "y", "lines": "xy", "cdf": "x", "tail": "y", "scatter": "xy", "heatmap": ""}


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _log(value: object) -> object:
    return {"true": True, "false": False}.get(value, value) if isinstance(value, Bare) else value


Names = Annotated[
    list[Label], Field(max_length=_MOST_NAMES), BeforeValidator(_listed, json_schema_input_type=Label | list[Label])
]


class Plot(Section):
    """A picture of the runs that passed. Runs that differ in more than their repeat are never pooled."""

    kind: PlotKind
    """bars and lines show medians; cdf and tail a distribution; scatter each run; heatmap medians as colours."""
    metric: Names = Field(default=[])
    """What is shown, such as compress.energy; or a list, to compare several."""
    trace: Annotated[Label | None, NULLABLE] = None
    """In place of metric: a trace's samples as a cdf or a tail, or as lines over time."""
    x: Annotated[Label | None, NULLABLE] = None
    """The parameter along the bottom. In a scatter it may be a metric."""
    y: Annotated[Label | None, NULLABLE] = None
    """The parameter of a heatmap's rows. In a scatter, another word for metric."""
    by: Names = Field(default=[])
    """The parameters whose values become series. Others that vary then become panels."""
    where: Selection = Field(default={})
    """Only these points of the grid, such as {level: [1, 6]}."""
    title: Annotated[Label | None, NULLABLE] = None
    """Without it, one is made from the other keys."""
    log: Annotated[bool | Literal["x", "y", "xy"], BeforeValidator(_log)] = False
    """Which axes are logarithmic. true means the one that shows the values, or a heatmap's colours."""

    @model_validator(mode="after")
    def _every_key_has_an_effect(self) -> Self:
        if not self.metrics and not self.trace:
            raise ValueError(f'it shows nothing; add "metric"{' or "trace"' if self.kind in _OF_TRACES else ""}')
        if self.kind == "scatter" and not self.x:
            raise ValueError('a scatter needs "x": a second metric, or a parameter')
        refuse([*self._keys_at_odds()])
        return self

    @property
    def metrics(self) -> list[str]:
        return self.metric or ([self.y] if self.y and self.kind == "scatter" else [])

    def is_log(self, axis: Literal["x", "y"]) -> bool:
        if isinstance(self.log, str):
            return axis in self.log
        return self.log and axis == ("x" if self.kind == "cdf" else "y")

    def _keys_at_odds(self) -> Iterator[tuple[Location, str]]:
        kind, allowed = self.kind, _LOG_AXES[self.kind]
        if self.trace and kind not in _OF_TRACES:
            yield ["trace"], f'only lines, cdf and tail show a trace; give "metric", such as {self.trace}.p99'
        elif self.trace and self.metric:
            yield ["trace"], 'a plot shows either this or "metric"; remove one'
        elif self.x and (self.trace or kind in ("cdf", "tail")):
            shown = {"lines": "time", "cdf": "the values", "tail": "the percentile"}[kind]
            yield ["x"], f'here x is {shown}; to compare a parameter\'s values, use "by"'
        if self.y and kind not in ("heatmap", "scatter"):
            yield ["y"], 'only heatmap and scatter have this key; name what is shown with "metric"'
        elif self.y and kind == "scatter" and self.metric:
            yield ["y"], 'in a scatter it means the same as "metric"; remove one'
        if isinstance(self.log, str) and not set(self.log) <= set(allowed):
            yield ["log"], f"this kind of plot cannot have it; write {allowed or 'true, for the colours'}"
        if len(set(self.metric)) < len(self.metric):
            yield ["metric"], "a metric is in the list twice"
        named = [name for name in (self.x, self.y, *self.by) if name]
        if twice := next((name for name in named if named.count(name) > 1), None):
            yield ["by" if twice in self.by else "y"], f"{quote(twice)} is in this plot already; name it once"


Plots = Annotated[list[Plot], Field(max_length=_MOST_PLOTS)]


def plot_mistakes(plots: Sequence[Plot], grid: Grid) -> Iterator[tuple[Location, str]]:
    """Metrics and traces are not known until runs have made them."""
    if not plots or grid.mistakes or grid.count > _MOST_POINTS:
        return
    points = Points.of(grid)
    for number, plot in enumerate(plots):
        try:
            _check(plot, points)
        except CheckError as error:
            yield ["plots", number, *error.place], str(error)


def _check(plot: Plot, points: Points) -> None:
    keyed = [] if plot.kind == "scatter" else [("x", plot.x), ("y", plot.y)]
    for key, name in (*keyed, *(("by", name) for name in plot.by)):
        if name:
            points.need_axis([key], name)
    if plot.kind == "heatmap" and len(points.axes) < 2:
        raise CheckError(["kind"], "a heatmap needs two parameters; use bars or lines")
    if plot.kind == "lines" and not plot.trace and not points.axes:
        raise CheckError(["kind"], 'lines of a metric need a parameter for "x"; use bars, or give "trace"')
    if plot.where and not points.grouped(points.chosen("where", plot.where), []):
        raise CheckError(["where"], "the grid has no point with all of these values")


def narrow_plots(data: dict[str, Any], before: Points | None, after: Points | None, pinned: Collection[str]) -> None:
    """`data` has the pins already. A plot keeps the points that they leave, and goes if they leave none."""
    if before is None or after is None or not isinstance(plots := data.get("plots"), list):
        return
    for number in reversed(range(min(len(plots), _MOST_PLOTS))):
        try:
            _check(plot := Plot.model_validate(plots[number]), before)
        except ValidationError, CheckError:
            continue  # it is refused as it stands
        left: Mapping[str, Any] = {
            name: [value for value in values if name not in pinned or as_text(value) in after.known[name]]
            for name, values in plot.where.items()
        }
        if not all(left.values()) or not after.grouped(after.chosen("where", left), []):
            del plots[number]
            if isinstance(plots, LinedList):
                del plots.lines[number]
        elif left != plot.where:
            plots[number]["where"] = left
