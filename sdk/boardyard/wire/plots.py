"""Plots as data. Values are in SI base form; a missing one is null."""

from typing import Literal

from boardyard.sources import Source
from boardyard.wire.base import Wire

PlotKind = Literal["bars", "lines", "cdf", "tail", "scatter", "heatmap"]
Picture = Literal["svg", "pdf"]


class PlotEntry(Wire):
    number: int
    """From 1, in the order of the experiment's file."""
    kind: PlotKind
    title: str
    default: bool
    """The lab chose it, because the experiment asks for no plots."""


class PlotAxis(Wire):
    label: str
    unit: str = ""
    sources: list[Source] = []
    """Of the figures along it."""
    log: bool = False
    categories: list[str] | None = None
    """If given, coordinates on this axis are places in this list."""


class PlotCurve(Wire):
    x: list[float]
    y: list[float | None]


class PlotSeries(PlotCurve):
    """Runs that are alike in all but `x`. Lists other than `curves` are empty or as long as `x`.

    In a `cdf`, `y` is the share of values up to `x`. In a `tail`, `x` is that share and `y` the value.
    """

    label: str
    colour: int = 0
    """Like series have the same in every panel."""
    source: Source
    runs: int
    low: list[float | None] = []
    """With `high`: the median's 95% interval or, over time, the least and the greatest sample."""
    high: list[float | None] = []
    value: list[float | None] = []
    """Of a heat map's cell at `x` and `y`."""
    repeats: list[list[float]] = []
    """Each run's value, where there is room."""
    curves: list[PlotCurve] = []
    """Single runs' traces, where there is room."""


class PlotReference(Wire):
    """A check's published figure."""

    label: str
    value: float
    at: list[float]
    """Where it applies, on the axis that does not show values; empty for everywhere."""


class PlotPanel(Wire):
    title: str
    x: PlotAxis
    y: PlotAxis
    value: PlotAxis | None = None
    """A heat map's colours."""
    series: list[PlotSeries]
    references: list[PlotReference] = []


class PlotData(PlotEntry):
    panels: list[PlotPanel]
    """Empty if there is nothing to show; `notes` then says why."""
    caption: str
    """What the marks stand for."""
    notes: list[str]
    """What was left out, and why to doubt what is shown."""
