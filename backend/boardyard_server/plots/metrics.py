"""Plots of metrics."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from boardyard.experiment.plots import Plot
from boardyard.experiment.values import as_text
from boardyard.sources import weakest
from boardyard.wire.plots import PlotAxis, PlotPanel, PlotReference, PlotSeries
from boardyard_server.analysis.figures import Figures
from boardyard_server.analysis.figures.columns import Floats, Ints
from boardyard_server.analysis.statistics.groups import FEWEST, describe
from boardyard_server.plots.distributions import Distribution, axes_for
from boardyard_server.plots.layout import MOST_SERIES, Facet, Group, Pane, arrange, cut, facets_of, follows, share_out
from boardyard_server.plots.readings import Places, Readings, as_categories, as_numbers, doubts, drawable
from boardyard_server.plots.references import References

_MOST_CATEGORIES = {"bars": 100, "heatmap": 500, "lines": 1000, "scatter": 1000}
_MOST_REPEATS, _MOST_DOTS, _MOST_DOTTED_PLACES = 50, 1000, 40
"""Repeats are shown up to so many at a place, in a panel, and places on a line."""


class Content(NamedTuple):
    panels: list[PlotPanel]
    caption: str
    notes: list[str]


def of_metrics(plot: Plot, figures: Figures, references: References, coverage: float) -> Content:
    """`plot` names the axes that its kind needs. Below `coverage`, a figure is doubted."""
    columns = {name: figures.column(name) for name in plot.metrics}
    partner = {plot.x: figures.column(plot.x)} if plot.x and plot.x not in figures.axes else {}
    notes = [note for name, column in (columns | partner).items() for note in doubts(name, column, figures, coverage)]
    wanted = [np.logical_and.reduce([*map(drawable, (column, *partner.values()))]) for column in columns.values()]
    readings = Readings.of(columns, wanted)
    if not len(readings.runs):
        return Content([], "", notes)
    across = None
    if partner:
        (column,), runs = partner.values(), readings.runs
        across = Readings.of({name: column.take(runs) for name in partner}, [np.ones(len(runs), np.bool_)])
    panes, remarks = _arranged(plot, figures, readings, across)
    builder = _Builder(plot, figures, readings, across, references, panes)
    panels = [panel for pane in panes if (panel := builder.panel(pane)).series]
    return Content(panels, builder.caption(), [*remarks, *builder.notes, *notes])


def _arranged(
    plot: Plot, figures: Figures, readings: Readings, across: Readings | None
) -> tuple[list[Pane], list[str]]:
    facets, notes = facets_of(figures, readings.runs), []
    metric = Facet("metric", readings.metric)
    both = [readings, across] if across else [readings]
    panels = [Facet("unit", one.kind.map(lambda kind: kind.unit), silent=True) for one in both]
    free = [facet for name, facet in facets.items() if name not in (plot.x, plot.y, *plot.by)]
    if panels[0].count > 1:
        panels.insert(0, replace(metric, silent=True))
    elif plot.x or plot.kind != "bars":
        free.insert(0, metric)
    if plot.kind == "scatter" and (many := [facet for facet in free if facet.count > MOST_SERIES]):
        # Each run is a point of its own, so nothing is pooled.
        notes.append(f"The runs of a series differ in {', '.join(facet.name for facet in many)}.")
        free = [facet for facet in free if facet.count <= MOST_SERIES]
    series, more = share_out([facets[name] for name in plot.by], free)
    panels += more
    for one in both:
        of = f"{one.metric.values[0]} " if across and len(one.metric.values) == 1 else ""
        scope = Facet("scope", one.kind.map(lambda kind, of=of: f"{of}scope {kind.scope or 'unknown'}"))  # type: ignore[misc]
        source = Facet("source", one.kind.map(lambda kind, of=of: f"{of}{kind.source}"))  # type: ignore[misc]
        series += [facet for facet, given in ((scope, [metric]), (source, panels)) if not follows(facet, given)]
    if plot.kind == "heatmap":
        series, panels = [], [*panels, *series]
    panes, cuts = arrange(series, panels, len(readings.runs))
    return panes, [*cuts, *notes]


class _Builder:
    def __init__(
        self,
        plot: Plot,
        figures: Figures,
        readings: Readings,
        across: Readings | None,
        references: References,
        panes: Sequence[Pane],
    ) -> None:
        self.plot, self.figures, self.readings = plot, figures, readings
        self.across, self.references = across, references
        self.notes: list[str] = []
        self._counts: set[int] = set()
        self._dots = False
        most = _MOST_CATEGORIES.get(plot.kind, 0)
        if plot.kind == "bars":
            most //= max(len(pane.groups) for pane in panes)
        self.x = self._places(plot.x, most) if most and not across else None
        self.y = self._places(plot.y, most) if plot.kind == "heatmap" else None

    def _places(self, name: str | None, most: int) -> Places:
        if name is None:
            places, count = as_categories("", self.readings.metric, most)
        else:
            values = self.figures.axes[name].take(self.readings.runs)
            numbers = as_numbers(name, values, log=self.plot.is_log("x"))
            if numbers and self.plot.kind in ("lines", "scatter"):
                return numbers
            if self.plot.is_log("x"):
                self.notes.append(f"The values of {name} are not all numbers, so x is not logarithmic.")
            places, count = as_categories(name, values.map(as_text), most)
        self.notes += cut(most, count, f"values of {name or 'metric'}")
        return places

    def panel(self, pane: Pane) -> PlotPanel:
        kind, rows = self.plot.kind, pane.rows
        values = self.readings.axis(rows, log=self.plot.is_log("x" if kind == "cdf" else "y"))
        series = [one for group in pane.groups if (one := self._series(group, len(rows))).x]
        if self.x and self.y:
            return PlotPanel(title=pane.title, x=self.x.axis, y=self.y.axis, value=values, series=series)
        x: PlotAxis
        if self.across:
            x, y = self.across.axis(rows, log=self.plot.is_log("x")), values
        else:
            x, y = (self.x.axis, values) if self.x else axes_for(kind, values, "runs")
        return PlotPanel(title=pane.title, x=x, y=y, series=series, references=self._references(rows, values.unit))

    def _series(self, group: Group, rows_in_panel: int) -> PlotSeries:
        rows = group.rows
        for places in filter(None, (self.x, self.y)):
            rows = rows[~np.isnan(places.at[rows])]
        kinds = [kind for one in (self.readings, self.across) if one for kind in one.kind.distinct(group.rows)]
        source, runs = weakest(*(kind.source for kind in kinds)), len(np.unique(self.readings.runs[rows]))
        series = PlotSeries(label=group.label, colour=group.colour, source=source, runs=runs, x=[], y=[])
        values = self.readings.values[rows]
        if self.across:
            series.x, series.y = self.across.values[rows].tolist(), values.tolist()
        elif not self.x:
            curve = Distribution.of(values).curve(self.plot.kind)
            series.x, series.y = curve.x, curve.y
            self._counts.add(len(values))
        elif self.plot.kind == "scatter":
            series.x, series.y = self.x.at[rows].tolist(), values.tolist()
        elif len(rows):
            self._medians(series, values, self.x.at[rows], self.y.at[rows] if self.y else None, rows_in_panel)
        return series

    def _medians(self, series: PlotSeries, values: Floats, x: Floats, y: Floats | None, rows_in_panel: int) -> None:
        keys = x if y is None else x * (y.max() + 1) + y
        _, firsts, cell = np.unique(keys, return_index=True, return_inverse=True)
        found = describe(values, cell, len(firsts))
        self._counts |= {int(found.count.min()), most := int(found.count.max())}
        series.x, series.low, series.high = x[firsts].tolist(), listed(found.low), listed(found.high)
        if y is not None:
            series.y, series.value = y[firsts].tolist(), found.median.tolist()
            return
        series.y = found.median.tolist()
        room = self.plot.kind == "bars" or len(firsts) <= _MOST_DOTTED_PLACES
        if room and 1 < most <= _MOST_REPEATS and rows_in_panel <= _MOST_DOTS:
            series.repeats, self._dots = [values[cell == number].tolist() for number in range(len(firsts))], True

    def _references(self, rows: Ints, unit: str) -> list[PlotReference]:
        found = {}
        for name in self.readings.metric.distinct(rows):
            own = rows[self.readings.metric.where(name.__eq__)[rows]]
            for reference, about in self.references.of_metric(name, unit, self.readings.runs[own]):
                if self.x:
                    places, everywhere = (
                        np.unique(at[~np.isnan(at)]) for at in (self.x.at[own[about]], self.x.at[rows])
                    )
                    if not len(places):
                        continue
                    reference.at = places.tolist() if len(places) < len(everywhere) else []
                found[reference.label] = reference
        return list(found.values())

    def caption(self) -> str:
        if not self._counts:
            return "Each point is a run."
        fewest, most = min(self._counts), max(self._counts)
        runs = f"{fewest:,} to {most:,} runs" if fewest < most else f"{most:,} run{'s' * (most > 1)}"
        if not self.x:
            return f"Each curve is of {runs}."
        if most == 1:
            return "Each value is of one run."
        if self.y:
            return f"Medians of {runs}."
        intervals = ", with 95% intervals" if most >= FEWEST else ""
        lacking = f" An interval needs {FEWEST}." if fewest < FEWEST else ""
        return f"Medians of {runs}{intervals}.{lacking}{' Dots are single runs.' if self._dots else ''}"


def listed(values: Floats) -> list[float | None]:
    """With None for NaN."""
    return list(np.where(np.isfinite(values), values, np.array(None)).tolist())
