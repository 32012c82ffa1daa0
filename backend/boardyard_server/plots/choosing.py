"""What a plot leaves to the lab: its axes and its title; and the plots of an experiment that asks for none."""

from collections.abc import Iterator, Sequence

from boardyard.experiment.cases import named
from boardyard.experiment.checks import Check
from boardyard.experiment.plots import Plot
from boardyard.wire.plots import PlotKind
from boardyard.wire.traces import TraceInfo
from boardyard_server.analysis.figures import Figures
from boardyard_server.analysis.summaries.ranking import ranked
from boardyard_server.plots.readings import as_numbers

_MOST_METRICS = 4
_MOST_BARS = 8
_MOST_COURSES = 4


def _varying(figures: Figures) -> dict[str, int]:
    return {name: count for name, axis in figures.axes.items() if (count := len(axis.distinct())) > 1}


def with_axes(plot: Plot, figures: Figures) -> Plot:
    """With `x` and `y` where its kind has them. A parameter that `by` names may become one."""
    if plot.trace or plot.kind not in ("bars", "lines", "heatmap"):
        return plot
    varying = [name for name in _varying(figures) if name not in plot.by]
    numeric = [name for name in varying if as_numbers(name, figures.axes[name])]
    candidates = {
        "bars": [*plot.by, *varying],
        "lines": [*numeric, *varying, *plot.by, *figures.axes],
        "heatmap": [*plot.by, *varying, *figures.axes],
    }[plot.kind]
    spare = (name for name in dict.fromkeys(candidates) if name not in (plot.x, plot.y))
    x = plot.x or next(spare, None)
    y = (plot.y or next(spare, None)) if plot.kind == "heatmap" else None
    return plot.model_copy(update={"x": x, "y": y, "by": [name for name in plot.by if name not in (x, y)]})


def title_of(plot: Plot) -> str:
    if plot.title:
        return plot.title
    subject = plot.trace or ", ".join(plot.metrics)
    heading = {
        "cdf": f"Distribution of {subject}",
        "tail": f"Tail of {subject}",
        "scatter": f"{subject} against {plot.x}",
    }.get(plot.kind, f"{subject} over time" if plot.trace else subject)
    by = [name for name in (*(() if plot.kind == "scatter" else (plot.x, plot.y)), *plot.by) if name]
    fixed = named({name: values[0] for name, values in plot.where.items() if len(values) == 1})
    return heading + (f" by {' and '.join(by)}" if by else "") + (f" ({fixed})" if fixed else "")


def default_plots(figures: Figures, checks: Sequence[Check], traces: Sequence[TraceInfo]) -> Iterator[Plot]:
    """`traces` are those of a run that passed."""
    varying = _varying(figures)
    widest = sorted(varying, key=varying.__getitem__, reverse=True)
    many = [name for name in widest if varying[name] > _MOST_BARS]
    for metric in _main_metrics(figures, checks) if len(figures) > 1 else ():
        if len(many) > 1:
            yield Plot.model_construct(kind="heatmap", metric=[metric], x=many[0], y=many[1])
        else:
            kind: PlotKind = "lines" if many and as_numbers(many[0], figures.axes[many[0]]) else "bars"
            yield Plot.model_construct(kind=kind, metric=[metric], x=widest[0] if widest else None)
    if many:
        return
    own = [trace for trace in traces if trace.count and "board:" not in trace.name]
    for trace in [one for one in own if one.si_unit == "s" and one.rate is None][:2]:
        yield Plot.model_construct(kind="cdf", trace=trace.name, log=True)
        yield Plot.model_construct(kind="tail", trace=trace.name, log=True)
    timed = [trace for trace in own if not trace.histogram]
    rails = [one for name in ("power", "current") for one in timed if one.name.rpartition("/")[2] == name]
    if len(figures.points) <= _MOST_COURSES:
        for trace in (rails or (timed if len(figures) == 1 else []))[:1]:
            yield Plot.model_construct(kind="lines", trace=trace.name)


def _main_metrics(figures: Figures, checks: Sequence[Check]) -> list[str]:
    """What the checks are about comes first. Power follows from the energy and the duration."""
    main = [name for name in ranked(figures)[0] if name.rpartition("/")[2] != "power"]
    wished = dict.fromkeys([*(check.metric for check in checks), *main])
    return [name for name in wished if name in figures.names][:_MOST_METRICS]
