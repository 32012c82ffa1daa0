"""Fitting the peaks over a threshold, and choosing the threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boardyard.traces.chunk import Array
from boardyard.wire.tail import TailQuestion
from boardyard_server.analysis.tail.clusters import peaks, run_length
from boardyard_server.analysis.tail.extremes import Extremes, Values, extremes_of
from boardyard_server.analysis.tail.models import Peaks

FEWEST = 20
"""Peaks or blocks. With fewer the intervals do not hold."""
FEWEST_DISTINCT = 3
LEAST_RATIO = 2
"""A return period is at least this many times the mean time between extremes."""
CHOSEN_BIAS = 0.45
"""For `Model.bias`. A tail that nears the model slowly, as a normal one does, looks too light at a chosen threshold."""
_COMFORTABLE = 50
_MISFIT = 11.34  # 99% of chi-squared with three degrees of freedom


@dataclass(frozen=True)
class Top:
    """All that is above `floor`, of `samples` samples."""

    found: Values
    floor: float
    samples: int
    noise: float = 1e-15
    """A value within this share of a threshold is on it, and only looks larger for how it was stored or scaled."""

    def over(self, threshold: float) -> Values:
        return self.found[self.found.values > threshold + abs(threshold) * self.noise]


def wanted(samples: int) -> int:
    """How many of the largest samples the search for a threshold starts with."""
    return int(min(max(min(samples / 4, 4 * samples ** (2 / 3)), min(samples / 2, 2 * FEWEST)), 1_000_000))


class Excesses:
    def __init__(self, top: Top, threshold: float, question: TailQuestion, resolution: float | None) -> None:
        found = top.over(threshold)
        self.threshold, self.exceedances, self.run = threshold, found.total, question.decluster or 0
        if question.decluster is None and found.places is not None:
            self.run = run_length(found.places, top.samples)
        self.extremes = extremes_of(peaks(found, self.run), resolution)

    @cached_property
    def model(self) -> Peaks:
        return Peaks(self.extremes, self.threshold)

    @cached_property
    def fits(self) -> bool:
        """Whether the fit agrees with those to the top half of its peaks, the top quarter and so on."""
        extremes = self.extremes
        for first in _halvings(extremes.counts, FEWEST // 2)[::-1]:
            if len((higher := extremes[first:]).values) < FEWEST_DISTINCT:
                continue
            edge = higher.lower[0] - higher.step / 2 if higher.step else extremes.values[first - 1]
            if edge < higher.values[0] and self.model.deviance_from(Peaks(higher, float(edge))) > _MISFIT:
                return False
        return True


def enough(extremes: Extremes) -> bool:
    return extremes.total >= FEWEST and len(extremes.values) >= FEWEST_DISTINCT


def choose(top: Top, period: float, question: TailQuestion, resolution: float | None) -> Excesses:
    """The lowest threshold that fits, raised until it has a quarter of the peaks. Failing all, the last one tried.

    A bias that the test can just miss is as large as the interval is wide. Raising makes it smaller and that wider.
    """
    order = np.argsort(top.found.values)
    values = top.found.values[order]
    thresholds = np.unique(values[_halvings(top.found.counts[order], FEWEST) - 1]).tolist()
    chosen, raises = Excesses(top, top.floor, question, resolution), 0
    for threshold in thresholds:
        raises += bool(raises) or (enough(chosen.extremes) and chosen.fits)
        if raises > 2:
            break
        higher = Excesses(top, threshold, question, resolution)
        count = higher.extremes.total
        if enough(higher.extremes) and count * period >= LEAST_RATIO * top.samples:
            if raises and count < _COMFORTABLE:
                break
            chosen = higher
    return chosen


def _halvings(counts: Array, fewest: int) -> Array:
    """The places, never 0, from which on there are about half of all counts, a quarter, and so on down to `fewest`."""
    ranks = np.cumsum(counts)
    total = int(counts.sum())
    tops = total >> np.arange(1, 63)
    firsts = np.unique(ranks.searchsorted(total - tops[tops >= fewest]) + 1)
    return np.asarray(firsts[firsts < len(counts)])
