"""Integrating timed samples."""

import numpy as np

from boardyard.traces.chunk import Array, Times


def segments(times: Times, values: Array) -> tuple[Array, Array]:
    """The area and the length of the line from each sample to the next.

    Both are 0 where either end is missing (NaN), and where time stands still or steps back.
    """
    lengths = np.diff(times).astype(np.float64)
    with np.errstate(over="ignore", invalid="ignore"):
        areas = values[1:] + values[:-1]
        areas *= lengths
    areas *= 0.5
    void = np.isnan(areas) | (lengths < 0)
    if void.any():
        areas[void] = lengths[void] = 0
    return areas, lengths


def unbroken_area(steps: Times, values: Array) -> float:
    """The sum of the areas of `segments`, for samples that are all there and in order. It is several times faster."""
    with np.errstate(over="ignore", invalid="ignore"):
        doubled = np.add(values[1:], values[:-1], dtype=np.float64)
        doubled *= steps
        return float(doubled.sum()) / 2


def weighted(times: Times, values: Array, edges: Times, depths: Array) -> tuple[float, float]:
    """The area under the lines and their length, each instant counted as often as its depth.

    The depth is `depths[0]` before `edges[0]` and `depths[i + 1]` from `edges[i]` on. Times may be in any order.
    """
    areas, lengths = segments(times, values)
    passed = edges.searchsorted(times, side="right")
    weights = depths[passed[:-1]]
    # A line counts at the depth of its start. Each edge that cuts it then corrects the part after the cut.
    cut = np.flatnonzero((passed[1:] > passed[:-1]) & (lengths > 0))
    cuts = passed[cut + 1] - passed[cut]
    line = np.repeat(cut, cuts)
    edge = passed[line] + np.arange(len(line)) - np.repeat(np.cumsum(cuts) - cuts, cuts)
    rest = (times[line + 1] - edges[edge]).astype(np.float64)
    middle = values[line + 1] + (values[line] - values[line + 1]) * rest / lengths[line] / 2
    rest *= depths[edge + 1] - depths[edge]
    return float((weights * areas).sum() + (rest * middle).sum()), float((weights * lengths).sum() + rest.sum())
