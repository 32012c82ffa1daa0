"""Summaries, comparisons and histories. Figures come in columns, as a sweep may have 100,000 points.

Intervals are 95% ones, and null with fewer than five values. Only runs that passed count.
"""

from collections.abc import Iterator
from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import UUID

lazy import polars

from boardyard.sources import Source
from boardyard.wire.base import ParamValue, State, Wire
lazy from boardyard.client.table import answer_table

type Params = dict[str, ParamValue]
type Values = list[float | None]


class Doubt(StrEnum):
    """Why a figure is less sure than its interval says."""

    GAPS = "samples are missing"
    CLIPPED = "the meter clipped"
    UNRESOLVED = "too short for the meter to resolve"
    LACKING = "some runs have no value"
    THROTTLED = "the board was throttled"


class Origin(Wire):
    """Values that differ in any of these are never pooled."""

    source: Source
    scope: str | None
    board_type: str | None


class Columns(Wire):
    """Its lists have one entry for each place that it has figures at."""

    metric: str
    unit: str
    source: Source
    at: list[int]
    """The places, in the answer's `groups`, `pairs` or `experiments`."""
    doubts: dict[Doubt, list[int]]
    """The places at which each applies."""

    def rows(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each place, with its entry of every list, and all that they share."""
        lists = {name: value for name, value in self if isinstance(value, list) and name != "at"}
        shared = {name: value for name, value in self if not isinstance(value, list | dict | Wire)}
        for side, origin in ((name, value) for name, value in self if isinstance(value, Origin)):
            shared |= {f"{side}_{name}": value for name, value in origin}
        doubts = {doubt: set(places) for doubt, places in self.doubts.items()}
        for place, *entries in zip(self.at, *lists.values(), strict=True):
            own = [doubt.value for doubt, places in doubts.items() if place in places]
            yield place, {**shared, **dict(zip(lists, entries, strict=True)), "doubts": own}


class Medians(Origin, Columns):
    count: list[int]
    """Runs with a value."""
    median: Values
    low: Values
    """The median's interval, with `high`."""
    high: Values


class Outliers(Wire):
    """Values outside Tukey's fences. They count in every figure, like any other."""

    at: list[int]
    run: list[UUID]
    value: list[float]


class Series(Medians):
    mean: Values
    mean_low: Values
    mean_high: Values
    deviation: Values
    q1: Values
    q3: Values
    min: Values
    max: Values
    outliers: Outliers


class Group(Wire):
    params: Params
    runs: int
    """Without warm-ups."""
    passed: int


class Summary(Wire):
    id: UUID
    name: str
    state: State
    by: list[str]
    """The parameters that tell the groups apart."""
    pooled: list[str]
    """Those that vary within the groups."""
    fixed: Params
    """Those that have one value throughout."""
    boards: list[str]
    metrics: list[str]
    """All that there are, the main ones first, whether they are among the series or not."""
    total: int
    """Groups, whatever `offset` and `limit` are."""
    groups: list[Group]
    series: list[Series]

    def table(self) -> polars.DataFrame:
        """One row for each group and series. `outliers` lists runs' ids."""

        def rows(series: Series) -> Iterator[tuple[Params, dict[str, Any]]]:
            outliers: dict[int, list[str]] = {}
            for place, run in zip(series.outliers.at, series.outliers.run, strict=True):
                outliers.setdefault(place, []).append(str(run))
            for place, row in series.rows():
                yield self.groups[place].params, row | {"outliers": outliers.get(place, [])}

        return answer_table(row for series in self.series for row in rows(series))


class Named(Wire):
    id: UUID
    name: str


class Pair(Wire):
    of: Params
    over: Params


class Ratios(Columns):
    """Of medians. `source` is the weaker side's."""

    of: Origin
    over: Origin
    note: str | None
    """How the sides differ in source, scope or board type."""
    of_count: list[int]
    over_count: list[int]
    of_median: Values
    over_median: Values
    ratio: Values
    low: Values
    """The ratio's interval, with `high`. It is also null where that of `over_median` holds 0."""
    high: Values
    difference: Values
    difference_low: Values
    difference_high: Values


class Comparison(Wire):
    of: Named
    over: Named
    pooled: list[str]
    notes: list[str]
    """What could not be compared, and what else differs between the sides."""
    pairs: list[Pair]
    series: list[Ratios]

    def table(self) -> polars.DataFrame:
        """One row for each pair and series. A parameter in which the sides differ also has a column `over.NAME`."""
        pairs = self.pairs
        apart = {name for pair in pairs for name, value in pair.over.items() if repr(pair.of.get(name)) != repr(value)}
        keys = [pair.of | {f"over.{k}": v for k, v in pair.over.items() if k in apart} for pair in pairs]
        return answer_table((keys[place], row) for series in self.series for place, row in series.rows())


class PastExperiment(Wire):
    id: UUID
    state: State
    submitted_at: datetime
    labels: dict[str, str]


class Change(Wire):
    """A step to another level. A level is the median of its experiments' medians."""

    at: int
    """The first of `experiments` on the new level."""
    before: float
    after: float
    ratio: float | None


class Line(Wire):
    """One point of the grid, through time."""

    params: Params
    series: Medians
    changes: list[Change]


class History(Wire):
    name: str
    metric: str
    experiments: list[PastExperiment]
    """Oldest first."""
    lines: list[Line]

    def table(self) -> polars.DataFrame:
        """One row for each line and experiment, with a column `labels.NAME` for each label."""

        def rows(line: Line) -> Iterator[tuple[Params, dict[str, Any]]]:
            changes = {change.at for change in line.changes}
            for place, row in line.series.rows():
                past = self.experiments[place]
                about = {"experiment": str(past.id), "submitted_at": past.submitted_at, "change": place in changes}
                yield line.params | {f"labels.{name}": value for name, value in past.labels.items()}, about | row

        return answer_table(row for line in self.lines for row in rows(line))
