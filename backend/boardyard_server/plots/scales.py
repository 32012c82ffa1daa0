"""The labels, ticks and limits of a plot's axes."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from boardyard.prefixes import prefix_for
from boardyard.wire.plots import PlotAxis
from boardyard_server.plots.readings import shortened

_MOST_CATEGORY_TICKS = 20
_CHARACTERS_AN_INCH = 15


def wrapped(text: str, inches: float, lines: int = 2, density: float = _CHARACTERS_AN_INCH) -> str:
    return textwrap.fill(text, max(int(inches * density), 8), max_lines=lines, placeholder="…")


def one_line(text: str, inches: float) -> str:
    return shortened(text, int(inches * _CHARACTERS_AN_INCH))


def name(axis: Axis, described: PlotAxis, unit: str, inches: float) -> None:
    text = described.label + (f" ({unit})" if unit else "")
    sources = f", {' and '.join(described.sources)}" if described.sources else ""
    fits = len(text + sources) <= inches * _CHARACTERS_AN_INCH
    axis.set_label_text(text + sources if fits else f"{wrapped(text, inches)}\n{sources[2:]}".strip())


def linear(axis: Axis, described: PlotAxis, inches: float) -> None:
    """One prefix for the whole axis, in its label."""
    low, high = axis.get_view_interval()
    factor, prefix = prefix_for(max(abs(low), abs(high)) / 2, described.unit)
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: _number(value / factor)))
    name(axis, described, prefix + described.unit, inches)


def logarithmic(axis: Axis, described: PlotAxis, inches: float) -> None:
    """Each tick has its own prefix."""

    def tick(value: float, _: int) -> str:
        factor, prefix = prefix_for(value, described.unit)
        return f"{_number(value / factor)} {prefix}{described.unit}".strip()

    low, high = axis.get_view_interval()
    decades = math.log10(high / low)
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 2.3 else (1,), numticks=7))
    if decades < 0.8:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(tick))
    axis.set_minor_formatter(NullFormatter())
    name(axis, described, "", inches)


def tick_at(axis: Axis, values: Sequence[float]) -> None:
    """At a parameter's own values, if they leave each other room."""
    low, high = axis.get_transform().transform(np.array(axis.get_view_interval()))
    steps = np.diff(axis.get_transform().transform(np.array(values)))
    longest = max(len(_number(value)) for value in values)
    if np.all(steps > (high - low) * (longest + 1) / 50):
        axis.set_ticks(values)
        axis.set_minor_locator(NullLocator())


def categorical(axis: Axis, described: PlotAxis, inches: float) -> None:
    categories = described.categories or []
    places = range(0, len(categories), math.ceil(len(categories) / _MOST_CATEGORY_TICKS))
    labels = [categories[place] for place in places]
    axis.set_ticks(places, labels)
    axis.set_tick_params(length=0)
    if axis.axis_name == "x" and (max(map(len, labels)) + 1) * len(labels) > inches * _CHARACTERS_AN_INCH:  # type: ignore[attr-defined]
        for label in axis.get_ticklabels():
            label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
    name(axis, described, "", inches)


def percentiles(axis: Axis, described: PlotAxis, inches: float) -> None:
    """The coordinate is 1 / (1 - share), so each further nine takes the same room."""
    nines = range(1, int(math.log10(axis.get_view_interval()[1])) + 1)
    nines = nines[:: math.ceil(len(nines) / 6) or 1]
    labels = [f"{100 - 10.0 ** (2 - count):.{max(count - 2, 0)}f}" for count in nines]
    axis.set_ticks([2, *(10.0**count for count in nines)], ["50", *labels])
    axis.set_minor_locator(NullLocator())
    name(axis, described, "", inches)


def _number(value: float) -> str:
    text = f"{value + 0.0:,.10g}" if abs(value) >= 10_000 else f"{value + 0.0:.10g}"
    return text.replace("-", "\N{MINUS SIGN}")
