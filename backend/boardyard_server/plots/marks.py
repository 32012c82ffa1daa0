"""What each kind of plot puts between its axes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, to_rgb
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from boardyard.prefixes import with_prefix
from boardyard.wire.plots import PlotKind, PlotPanel, PlotReference, PlotSeries
from boardyard_server.analysis.statistics.groups import Floats

INK, GREY = "#222222", "#666666"
# Okabe and Ito's palette, with a grey for its yellow. Markers, dashes and hatching tell series apart without colour.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999999")
_MARKERS = "osD^vPX"
_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.2, 1, 1.2)), (0, (8, 2)))
_HATCHES = ("", "////", "....", "\\\\\\\\", "xxxx")
_REFERENCE_MARKERS = "*pdh"
_MOST_MARKED = 40
_MOST_VECTORS = 2000
"""Past this many marks a series is an image, which keeps the file small and quick to open."""


def _floats(values: Sequence[float | None]) -> Floats:
    return np.array(values, np.float64)


def _colour(series: PlotSeries) -> str:
    return _COLOURS[series.colour % len(_COLOURS)]


def _line(series: PlotSeries) -> dict[str, Any]:
    return {"color": _colour(series), "linestyle": _DASHES[series.colour % len(_DASHES)], "linewidth": 1.3}


def _marker(series: PlotSeries) -> dict[str, Any]:
    return {"marker": _MARKERS[series.colour % len(_MARKERS)], "markersize": 4, "markeredgewidth": 0}


def _fill(series: PlotSeries) -> dict[str, Any]:
    pale = 0.4 + 0.6 * np.array(to_rgb(_colour(series)))
    hatch = _HATCHES[series.colour % len(_HATCHES)]
    return {"facecolor": tuple(pale), "edgecolor": _colour(series), "hatch": hatch, "linewidth": 0.7}


def key(kind: PlotKind, series: PlotSeries) -> Artist:
    """For the legend."""
    if kind == "bars":
        return Patch(**_fill(series))
    if kind == "scatter":
        return Line2D([], [], color=_colour(series), linestyle="", **_marker(series))
    if kind != "lines":
        return Line2D([], [], **_line(series))
    return Line2D([], [], **(_line(series) | _marker(series) if len(series.x) <= _MOST_MARKED else _dense(series)))


def _dense(series: PlotSeries) -> dict[str, Any]:
    """Dashes are lost in a noisy line, so it has them only once the colours have run out."""
    return {"color": _colour(series), "linewidth": 0.8, "linestyle": _DASHES[series.colour // len(_COLOURS)]}


def _whiskers(axes: Axes, x: Floats, series: PlotSeries, colour: str, cap: float = 2.5) -> None:
    low, high = _floats(series.low), _floats(series.high)
    if (known := np.isfinite(low) & np.isfinite(high)).any():
        reach = [np.zeros(known.sum()), (high - low)[known]]
        axes.errorbar(
            x[known], low[known], reach, fmt="none", ecolor=colour, elinewidth=min(cap, 1), capsize=cap, zorder=4
        )


def _repeats(axes: Axes, x: Floats, series: PlotSeries, width: float, colour: str) -> None:
    """Side by side over `width`, in the order in which they were repeated."""
    if series.repeats:
        spread = [(np.arange(len(values)) + 0.5) / len(values) - 0.5 for values in series.repeats]
        across = np.concatenate([middle + width * offsets for middle, offsets in zip(x, spread, strict=True)])
        axes.plot(across, np.concatenate(series.repeats), "o", color=colour, markersize=2.2, mew=0, alpha=0.6, zorder=3)


def _bars(axes: Axes, panel: PlotPanel) -> None:
    present = defaultdict(list)
    for series in panel.series:
        for place in series.x:
            present[place].append(series.colour)
    count = len(panel.x.categories or [])
    width = 0.74 / max(map(len, present.values()))
    for series in panel.series:
        x = _floats([at + width * (present[at].index(series.colour) - (len(present[at]) - 1) / 2) for at in series.x])
        axes.bar(x, _floats(series.y), width * 0.92, zorder=2, **_fill(series))
        _repeats(axes, x, series, width * 0.6, INK)
        _whiskers(axes, x, series, INK, min(2.5, 40 * width / count))
    margin = 0.6 if count > 1 else 1.1
    axes.set_xlim(-margin, count - 1 + margin)


def _lines(axes: Axes, panel: PlotPanel) -> None:
    for series in panel.series:
        x, colour = _floats(series.x), _colour(series)
        for curve in series.curves:
            axes.plot(curve.x, _floats(curve.y), color=colour, linewidth=0.5, alpha=0.35)
        if len(x) <= _MOST_MARKED:
            axes.plot(x, _floats(series.y), zorder=4, **_line(series), **_marker(series))
            _whiskers(axes, x, series, colour)
        else:
            many = len(x) > _MOST_VECTORS
            axes.plot(x, _floats(series.y), zorder=4, rasterized=many, **_dense(series))
            if series.low:
                low, high = _floats(series.low), _floats(series.high)
                # Without an edge, a peak of one bucket is thinner than a pixel.
                axes.fill_between(x, low, high, color=colour, alpha=0.28, linewidth=0.7, rasterized=many)
            axes.margins(x=0.01)
        _repeats(axes, x, series, 0, colour)


def _cdf(axes: Axes, panel: PlotPanel) -> None:
    for series in panel.series:
        for curve in series.curves:
            axes.step(curve.x, _floats(curve.y), where="post", color=_colour(series), linewidth=0.5, alpha=0.35)
        axes.step([series.x[0], *series.x], [0, *_floats(series.y)], where="post", zorder=4, **_line(series))
    axes.set_ylim(0, 1.03)


def _rarity(shares: Sequence[float]) -> Floats:
    return 1 / (1 - _floats(shares))


def _tail(axes: Axes, panel: PlotPanel) -> None:
    axes.set_xscale("log")
    axes.update_datalim([(1, 1), (2, 1)], updatey=False)
    for series in panel.series:
        for curve in series.curves:
            axes.step(_rarity(curve.x), _floats(curve.y), where="post", color=_colour(series), lw=0.5, alpha=0.35)
        x, y = _rarity(series.x), _floats(series.y)
        axes.step(x, y, where="post", zorder=4, markevery=[len(x) - 1], **_line(series), **_marker(series))


def _scatter(axes: Axes, panel: PlotPanel) -> None:
    many = sum(len(series.x) for series in panel.series) > _MOST_VECTORS
    for series in panel.series:
        style = _marker(series)
        style.update({"markersize": 1.6, "alpha": 0.35} if many else {"alpha": 0.75})
        axes.plot(series.x, _floats(series.y), linestyle="", color=_colour(series), rasterized=many, **style)


MARKS: dict[PlotKind, Callable[[Axes, PlotPanel], None]] = {
    "bars": _bars,
    "lines": _lines,
    "cdf": _cdf,
    "tail": _tail,
    "scatter": _scatter,
}


def cells(axes: Axes, panel: PlotPanel, norm: Normalize, unit: str, most_labelled: int) -> AxesImage:
    """A heat map. A cell without runs stays blank. Up to `most_labelled` columns have room for their values."""
    (series,) = panel.series
    grid = np.full((len(panel.y.categories or []), len(panel.x.categories or [])), np.nan)
    rows, columns = _floats(series.y).astype(int), _floats(series.x).astype(int)
    grid[rows, columns] = _floats(series.value)
    image = axes.imshow(grid, cmap="viridis", norm=norm, origin="lower", aspect="auto", interpolation="none")
    if grid.shape[0] <= 12 and grid.shape[1] <= most_labelled:
        for row, column in np.argwhere(np.isfinite(grid)).tolist():
            text = with_prefix(value := float(grid[row, column]), unit)
            axes.text(column, row, text, ha="center", va="center", size=6.5, color=INK if norm(value) > 0.6 else "w")
    return image


def reference_key(kind: PlotKind, reference: PlotReference, number: int) -> Artist:
    return Line2D([], [], **_reference(kind, reference, number))


def _reference(kind: PlotKind, reference: PlotReference, number: int) -> dict[str, Any]:
    """A mark where it applies at single places, and else a line."""
    if reference.at and kind != "bars":
        marker = _REFERENCE_MARKERS[number % len(_REFERENCE_MARKERS)]
        return {"color": INK, "linestyle": "", "marker": marker, "mfc": "w", "markersize": 8, "mew": 0.8, "zorder": 5}
    return {"color": INK, "linewidth": 0.9, "linestyle": _DASHES[1 + number % (len(_DASHES) - 1)], "zorder": 5}


def reference(axes: Axes, kind: PlotKind, figure: PlotReference, number: int) -> None:
    style, at = _reference(kind, figure, number), _rarity(figure.at) if kind == "tail" else _floats(figure.at)
    values = np.full(len(at), figure.value)
    if not len(at):
        (axes.axvline if kind == "cdf" else axes.axhline)(figure.value, **style)
    elif kind == "bars":
        axes.hlines(values, at - 0.45, at + 0.45, **style)
    else:
        axes.plot(*((values, at) if kind == "cdf" else (at, values)), **style)
