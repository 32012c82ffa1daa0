"""Plots of a trace: the distribution of its samples, or its course over time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from boardyard.documents.tree import quote
from boardyard.errors import InputError, NotFoundError
from boardyard.experiment.plots import Plot
from boardyard.sources import Source
from boardyard.units import to_si
from boardyard.wire.plots import PlotAxis, PlotCurve, PlotPanel, PlotSeries
from boardyard_server.analysis.figures import Coded, Figures
from boardyard_server.analysis.figures.columns import Ints
from boardyard_server.plots.distributions import Distribution, axes_for
from boardyard_server.plots.layout import Facet, Group, arrange, facets_of, follows, share_out
from boardyard_server.plots.metrics import Content, listed
from boardyard_server.plots.readings import LARGEST, in_order
from boardyard_server.plots.references import References
from boardyard_server.traces.distribution import distribution
from boardyard_server.traces.overview import overview
from boardyard_server.traces.view import TraceView

_MOST_READ = 200
_MOST_THIN_LINES = {"cdf": 24, "tail": 24, "lines": 4}
_POINTS = 800


class _Course(NamedTuple):
    mean: PlotCurve
    low: list[float | None]
    high: list[float | None]


class _Read(NamedTuple):
    run: int
    unit: str
    source: Source
    scope: str | None
    shape: Distribution | _Course


def of_trace(plot: Plot, figures: Figures, references: References, open_run: Callable[[int], TraceView]) -> Content:
    """`open_run` gives the trace of a row of `figures`."""
    name, timed = plot.trace or "", plot.kind == "lines"
    passed = np.flatnonzero(figures.passed)
    facets = facets_of(figures, passed)
    series, panels = share_out([facets.pop(key) for key in plot.by], list(facets.values()))
    panes, notes = arrange(series, panels, len(passed))
    groups = [group.rows for pane in panes for group in pane.groups]
    # Over time, the repeats of several series would hide each other.
    each = (_MOST_THIN_LINES["lines"] if len(groups) == 1 else 1) if timed else max(_MOST_READ // len(groups), 1)
    chosen = np.concatenate([rows[:each] for rows in groups])
    if not timed and any(len(rows) > each for rows in groups):
        notes.append(f"Only the first {each:,} runs of each series are read.")

    found, why = {}, f"no run that passed has samples of the trace {quote(name, 200)}"
    for row in chosen.tolist():
        try:
            trace = open_run(run := int(passed[row]))
        except NotFoundError as error:
            why = str(error)
            continue
        if trace.entries["count"].sum():
            found[row] = _read(trace, run, timed=timed)
    if not found:
        raise InputError(why)
    if len(found) < len(chosen):
        notes.append(f"In {len(chosen) - len(found):,} of {len(chosen):,} runs, {name} has no samples.")
    reads, rows = list(found.values()), np.array(list(found))
    series, panels = ([Facet(one.name, one.labels.take(rows)) for one in some] for some in (series, panels))

    def facet(label: Callable[[_Read], str]) -> Facet:
        return Facet("", Coded.of(np.arange(len(reads)), map(label, reads)))

    panels.append(Facet("unit", facet(lambda read: read.unit).labels, silent=True))
    scope, source = facet(lambda read: f"scope {read.scope or 'unknown'}"), facet(lambda read: read.source)
    series += [one for one, given in ((scope, []), (source, panels)) if not follows(one, given)]
    panes, cuts = arrange(series, panels, len(reads))

    made = []
    for pane in panes:
        here = [reads[row] for row in pane.rows]
        sources, runs = in_order([read.source for read in here]), np.array([read.run for read in here])
        values = PlotAxis(
            label=name, unit=here[0].unit, sources=sources, log=plot.is_log("x" if plot.kind == "cdf" else "y")
        )
        time = PlotAxis(label="time", unit="s", log=plot.is_log("x"))
        x, y = (time, values) if timed else axes_for(plot.kind, values, "samples")
        room = len(here) <= _MOST_THIN_LINES[plot.kind]
        drawn = [_series(plot, group, [reads[row] for row in group.rows], room=room) for group in pane.groups]
        marks = [] if timed else list(references.of_trace(name, values.unit, runs))
        made.append(PlotPanel(title=pane.title, x=x, y=y, series=drawn, references=marks))
    return Content(made, " ".join(_caption(made, reads, timed=timed)), [*notes, *cuts])


def _read(trace: TraceView, run: int, *, timed: bool) -> _Read:
    factor, unit = to_si(trace.spec.unit)
    if timed:
        return _Read(run, unit, trace.spec.source, trace.spec.scope, _course(trace, factor))
    values, counts = distribution(trace)
    if np.abs(values).max() * factor > LARGEST:
        raise InputError(f"the trace {quote(trace.spec.name, 200)} has values that are too large to draw")
    return _Read(run, unit, trace.spec.source, trace.spec.scope, Distribution.of(values * factor, counts))


def _course(trace: TraceView, factor: float) -> _Course:
    if trace.spec.histogram:
        raise InputError(f"the trace {quote(trace.spec.name, 200)} is a histogram and has no times; use cdf or tail")
    found, scale = overview(trace, trace.start, trace.stop, _POINTS), trace.spec.scale * factor
    # A bucket without events is no gap, so the line goes on across it.
    kept: Ints = np.flatnonzero((found.cells["count"] > 0) | found.gap)
    cells, middles = found.cells[kept], (found.times + np.append(found.times[1:], found.stop)) // 2
    times = ((middles if found.width else found.times)[kept] - trace.origin) / 1e9
    with np.errstate(all="ignore"):
        columns = (cells["sum"] / cells["count"], cells["min"], cells["max"])
        mean, low, high = (listed(np.where(abs(one * scale) <= LARGEST, one * scale, np.nan)) for one in columns)
    return _Course(PlotCurve(x=times.tolist(), y=mean), *((low, high) if found.width else ([], [])))


def _series(plot: Plot, group: Group, reads: list[_Read], *, room: bool) -> PlotSeries:
    series = PlotSeries(label=group.label, colour=group.colour, source=reads[0].source, runs=len(reads), x=[], y=[])
    if courses := [read.shape for read in reads if isinstance(read.shape, _Course)]:
        curve, series.low, series.high = courses[0]
        series.curves = [course.mean for course in courses[1:]]
    else:
        parts = [read.shape for read in reads if isinstance(read.shape, Distribution)]
        curve = Distribution.pooled(parts).curve(plot.kind)
        series.curves = [part.curve(plot.kind) for part in parts] if room and len(parts) > 1 else []
    series.x, series.y = curve.x, curve.y
    return series


def _caption(panels: list[PlotPanel], reads: list[_Read], *, timed: bool) -> Iterator[str]:
    series = [one for panel in panels for one in panel.series]
    thin = any(one.curves for one in series)
    if timed:
        yield "Each line is the first run of its series." if len(reads) > 1 else "One run."
        if any(one.low for one in series):
            yield "A band spans the least and the greatest sample."
    else:
        samples = sum(int(read.shape.counts.sum()) for read in reads if isinstance(read.shape, Distribution))
        yield f"{samples:,} samples of {len(reads):,} run{'s' * (len(reads) > 1)}."
    if thin:
        yield "Thin lines are its next repeats." if timed else "Thin lines are single runs."
