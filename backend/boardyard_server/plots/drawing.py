"""Plot data as SVG and PDF. It reads nothing but that data, so a picture shows what the JSON says."""

import io
import math
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from boardyard.wire.plots import Picture, PlotAxis, PlotData, PlotKind, PlotPanel
from boardyard_server.plots import marks, scales

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "font.family": "DejaVu Sans",
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.4,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "path",
    "svg.hashsalt": "boardyard",
    "savefig.dpi": 300,
    "agg.path.chunksize": 2000,
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), marks.INK),
}
# In inches.
_ALONE, _AMONG_OTHERS = (4.6, 2.7), (3.2, 2.3)
_EDGE, _TITLE_LINE, _LEGEND_LINE, _NOTE_LINE = 0.08, 0.18, 0.17, 0.115
_MOST_NOTES = 4
_MOST_REFERENCES = 8

_turn = threading.Lock()
"""Matplotlib's settings and font caches are the whole process's."""


@contextmanager
def _styled() -> Iterator[None]:
    with _turn, mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it is drawn as a box
        yield


def picture(plots: Sequence[PlotData], form: Picture) -> bytes:
    """A PDF has a page for each plot, and an SVG has one below the other. The same data gives the same bytes."""
    file = io.BytesIO()
    if form == "pdf":
        with _styled(), PdfPages(file, metadata={"CreationDate": None, "Creator": "Boardyard"}) as pages:
            for plot in plots:
                pages.savefig(_figure(plot))
        return file.getvalue()
    parts, width, height = [], 0.0, 0.0
    for plot in plots:
        with _styled():
            figure = _figure(plot)
            figure.savefig(
                file := io.BytesIO(), format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
            )
        parts.append(b'<svg y="%.1fpt" ' % height + file.getvalue().partition(b"<svg ")[2])
        width, height = max(width, figure.get_figwidth() * 72), height + figure.get_figheight() * 72
    if len(parts) == 1:
        return file.getvalue()
    return b'<svg xmlns="http://www.w3.org/2000/svg" width="%.1fpt" height="%.1fpt">%b</svg>' % (
        width,
        height,
        b"".join(parts),
    )


def _figure(plot: PlotData) -> Figure:
    count = len(plot.panels)
    columns = max(1, min(count, 2 if count == 4 else 3))
    rows = math.ceil(count / columns)
    size = _AMONG_OTHERS if count > 1 else _ALONE
    width = size[0] * columns

    title = scales.wrapped(plot.title, width, 3, density=11.5)
    named = {series.colour: series for panel in plot.panels for series in panel.series if series.label}
    cited = list({one.label: one for panel in plot.panels for one in panel.references}.values())[:_MOST_REFERENCES]
    keys = [marks.key(plot.kind, named[colour]) for colour in sorted(named)]
    keys += [marks.reference_key(plot.kind, one, number) for number, one in enumerate(cited)]
    words = [named[colour].label for colour in sorted(named)] + [one.label for one in cited]
    labels = [scales.one_line(text, width - 0.6) for text in words]
    across = max(1, int(width / (0.5 + max(map(len, labels), default=0) / 16)))
    remarks = [plot.caption, *plot.notes[:_MOST_NOTES]]
    if (more := len(plot.notes) - _MOST_NOTES) > 0:
        remarks.append(f"The plot's data has {more} more notes.")
    footer = "\n".join(scales.wrapped(remark, width, 3, density=19.5) for remark in remarks if remark)

    heading = _EDGE + _TITLE_LINE * len(title.splitlines())
    top = heading + _LEGEND_LINE * math.ceil(len(keys) / across)
    bottom = _EDGE + _NOTE_LINE * len(footer.splitlines())
    height = top + rows * size[1] + bottom
    layout = ConstrainedLayoutEngine(rect=(0, bottom / height, 1, rows * size[1] / height), w_pad=_EDGE, h_pad=0.06)
    figure = Figure((width, height), layout=layout)
    figure.text(_EDGE / width, 1 - _EDGE / height, title, size=9.5, weight="bold", va="top")
    figure.text(_EDGE / width, _EDGE / height, footer, size=6.5, color=marks.GREY, va="bottom")
    if keys:
        figure.legend(
            keys,
            labels,
            loc="upper left",
            bbox_to_anchor=(_EDGE / width, 1 - heading / height),
            ncols=across,
            frameon=False,
            borderpad=0,
            borderaxespad=0.2,
            columnspacing=1.3,
            handletextpad=0.5,
        )
    panels = [(figure.add_subplot(rows, columns, place), panel) for place, panel in enumerate(plot.panels, 1)]
    if plot.kind == "heatmap":
        _heat_maps(figure, panels, size)
    else:
        _charts(plot.kind, panels, [one.label for one in cited], size)
    for axes, panel in panels:
        axes.set_title(scales.wrapped(panel.title, size[0] - 0.6), loc="left")
    return figure


def _alike(one: PlotAxis, other: PlotAxis) -> bool:
    return (one.label, one.unit, one.log, one.categories) == (other.label, other.unit, other.log, other.categories)


def _charts(
    kind: PlotKind, panels: Sequence[tuple[Axes, PlotPanel]], cited: list[str], size: tuple[float, float]
) -> None:
    for axes, panel in panels:
        # Panels that show the same figure have the same scale, so that the eye can compare them.
        if (first := next(other for other, its in panels if _alike(its.x, panel.x))) is not axes:
            axes.sharex(first)
        if (first := next(other for other, its in panels if _alike(its.y, panel.y))) is not axes:
            axes.sharey(first)
        if panel.x.log:
            axes.set_xscale("log", nonpositive="mask")
        if panel.y.log:
            axes.set_yscale("log", nonpositive="clip" if kind == "bars" else "mask")
        marks.MARKS[kind](axes, panel)
        for reference in (one for one in panel.references if one.label in cited):
            marks.reference(axes, kind, reference, cited.index(reference.label))
    for axes, panel in panels:
        axes.grid(axis="both" if panel.x.categories is None else "y")
        if kind in ("lines", "tail") and not panel.y.log:
            _from_zero_if_near(axes, [its for _, its in panels if _alike(its.y, panel.y)])
        elif kind == "bars" and panel.y.log:
            axes.set_ylim(bottom=10.0 ** math.floor(math.log10(axes.get_ylim()[0]) + 1e-9))
        _scale(axes.yaxis, panel.y, size[1] - 0.4)
        if kind == "tail":
            scales.percentiles(axes.xaxis, panel.x, size[0] - 0.7)
        else:
            _scale(axes.xaxis, panel.x, size[0] - 0.7)
        if kind in ("lines", "scatter") and not panel.x.sources and not panel.x.unit and not panel.x.categories:
            scales.tick_at(axes.xaxis, sorted({x for _, its in panels for series in its.series for x in series.x}))


def _from_zero_if_near(axes: Axes, panels: Sequence[PlotPanel]) -> None:
    low, high = axes.get_ylim()
    lists: list[Sequence[float | None]] = []
    for series in (one for panel in panels for one in panel.series):
        lists += (series.y, series.low, *series.repeats, *(curve.y for curve in series.curves))
    values = (value for some in lists for value in some if value is not None)
    if low < high / 2 and (low > 0 or min(values, default=0) > 0):
        axes.set_ylim(0, high)


def _heat_maps(figure: Figure, panels: Sequence[tuple[Axes, PlotPanel]], size: tuple[float, float]) -> None:
    for axes, panel in panels:
        if not (colours := panel.value):
            continue
        alike = [its for _, its in panels if its.value and _alike(its.value, colours)]
        values = [value for its in alike for value in its.series[0].value if value is not None]
        values = [value for value in values if value > 0 or not colours.log]
        norm = (LogNorm if colours.log else Normalize)(min(values), max(values))
        image = marks.cells(axes, panel, norm, colours.unit, int((size[0] - 1.4) / 0.5))
        _scale(axes.xaxis, panel.x, size[0] - 1.4)
        _scale(axes.yaxis, panel.y, size[1] - 0.4)
        axes.spines[:].set_visible(False)
        bar = figure.colorbar(image, ax=axes, pad=0.02)
        bar.ax.spines[:].set_visible(False)
        _scale(bar.ax.yaxis, colours, size[1] - 0.4)


def _scale(axis: Axis, described: PlotAxis, inches: float) -> None:
    if described.categories is not None:
        scales.categorical(axis, described, inches)
    else:
        (scales.logarithmic if described.log else scales.linear)(axis, described, inches)
