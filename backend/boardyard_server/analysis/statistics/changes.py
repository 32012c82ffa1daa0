"""Where a series of experiments moves to another level."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from boardyard_server.analysis.statistics.groups import Floats, describe

_MOST_LEVELS = 2000
_MEDIAN_STEP = 0.954
"""The median distance between two normal values, in standard deviations."""
_MEDIAN_ERROR = math.sqrt(math.pi / 2)
_LEAST_NOISE = 1e-12


def change_points(series: Sequence[ArrayLike]) -> list[int]:
    """The places in `series` of the experiments that begin a new level. Each entry is one experiment's repeats.

    One odd experiment between others is no change. The last may be, as nothing shows yet that it is alone.
    """
    repeats = [np.asarray(one, np.float64) for one in series]
    groups = np.repeat(np.arange(len(repeats)), [len(one) for one in repeats])
    found = describe(np.concatenate([np.empty(0), *repeats]), groups, len(repeats))
    places = np.flatnonzero(found.count)
    if len(places) < 3:
        return []
    medians = found.median[places]
    errors = _MEDIAN_ERROR * found.deviation[places] / np.sqrt(found.count[places])
    if (medians > 0).all():
        medians, errors = np.log(medians), errors / medians
    return [int(places[start]) for start in _starts(medians / _noise(medians, errors))]


def _noise(medians: Floats, errors: Floats) -> float:
    """Experiments differ by more than their repeats do, so the steps between neighbours count too."""
    steps = np.abs(np.diff(medians))
    # Few steps say little, so allow for more than they show.
    between = float(np.median(steps)) / _MEDIAN_STEP * (1 + 4 / len(steps))
    within = float(np.nanmedian(errors)) if np.isfinite(errors).any() else 0.0
    return max(between, within, _LEAST_NOISE * (float(np.abs(medians).max()) or 1))


def _starts(values: Floats) -> list[int]:
    """The best fit of flat stretches to values whose noise is 1, by Viterbi's method with the levels as states."""
    levels = np.unique(np.quantile(values, np.linspace(0, 1, min(2 * len(values), _MOST_LEVELS)), method="nearest"))
    penalty = 12 + 2 * math.log(len(values))
    # More than one change and less than two: that is what tells the last value from one in between.
    worst = 1.5 * penalty
    cost, began = np.zeros(len(levels)), np.zeros(len(levels), np.int64)
    best_began = []
    for place, value in enumerate(values):
        afresh = cost.min() + penalty
        began = np.where(afresh < cost, place, began)
        cost = np.minimum(cost, afresh) + np.minimum((value - levels) ** 2, worst)
        best_began.append(int(began[cost.argmin()]))
    starts = [len(values)]
    while start := best_began[starts[-1] - 1]:
        starts.append(start)
    return starts[:0:-1]
