"""The values that a model is fitted to, and how finely each was measured."""

from dataclasses import dataclass

import numpy as np

from boardyard.traces.chunk import Array

_CROWDED = 3
"""Two neighbouring values that each occur this often are taken to be one step of the clock apart."""
_HARMLESS = 0.6
"""A step of this many standard errors of the scale moves the fit by a third of one."""
_EXACT_RANKS = 256


@dataclass(frozen=True)
class Values:
    """Samples in the order in which they were taken, or the bins of a histogram."""

    values: Array
    counts: Array
    clipped: Array
    """Whether each is only known to be at least its value."""
    places: Array | None = None
    """The number of each sample in its trace."""

    def __getitem__(self, which: Array) -> Values:
        places = None if self.places is None else self.places[which]
        return Values(self.values[which], self.counts[which], self.clipped[which], places)

    @property
    def total(self) -> int:
        return int(self.counts.sum())


@dataclass(frozen=True)
class Extremes:
    """In rising order. Each stands for `counts` samples from `lower` to `upper`, which are equal if it is exact."""

    values: Array
    counts: Array
    lower: Array
    upper: Array
    clipped: Array
    step: float
    """Of the clock, at the lowest value. 0 if values count as exact."""

    def __getitem__(self, part: slice) -> Extremes:
        columns = self.values, self.counts, self.lower, self.upper, self.clipped
        values, counts, lower, upper, clipped = (column[part] for column in columns)
        return Extremes(values, counts, lower, upper, clipped, self.step)

    @property
    def total(self) -> int:
        return int(self.counts.sum())


def extremes_of(found: Values, resolution: float | None) -> Extremes:
    """Without a `resolution`, the values' ties show it, and it counts only where it would bias the fit."""
    sure = found[~found.clipped] if found.clipped.any() else found
    values, counts = _distinct(sure)
    steps = _steps(values, counts) if resolution is None else np.full(len(values), resolution)
    if steps.any():
        lower, upper = values - np.append(steps[0], steps[:-1]) / 2, values + steps / 2
    else:
        values, counts = _thinned(values, counts)
        lower = upper = values
    step = float(steps[0]) if len(steps) else 0.0
    if sure is found:
        return Extremes(values, counts, lower, upper, np.zeros(len(values), bool), step)
    floors, numbers = _distinct(found[found.clipped])
    largest = upper.max(initial=-np.inf)  # A histogram that overflows still tells its maximum.
    ceilings = np.where(values.max(initial=-np.inf) > floors, largest, np.inf)
    columns = (values, floors), (counts, numbers), (lower, floors - step / 2), (upper, ceilings)
    order = np.argsort(np.concatenate((values, floors)), kind="stable")
    values, counts, lower, upper = (np.concatenate(pair)[order] for pair in columns)
    return Extremes(values, counts, lower, upper, order >= len(order) - len(floors), step)


def _distinct(found: Values) -> tuple[Array, Array]:
    if found.places is not None:
        return np.unique(found.values, return_counts=True)
    values, which = np.unique(found.values, return_inverse=True)
    return values, np.bincount(which, found.counts, len(values)).astype(np.int64)


def _steps(values: Array, counts: Array) -> Array:
    """From each value to the next that the clock can show. Steps may grow with the value, as HdrHistogram's do."""
    crowded = np.flatnonzero((counts[:-1] >= _CROWDED) & (counts[1:] >= _CROWDED))
    if not len(crowded):
        return np.zeros(len(values))
    least = np.minimum.accumulate(np.diff(values)[::-1])[::-1]
    steps = least[np.minimum(np.arange(len(values)), crowded[-1])]
    ranks = np.cumsum(counts)
    median = values[ranks.searchsorted(ranks[-1] / 2)]
    matters = steps[0] * np.sqrt(ranks[-1]) > _HARMLESS * (median - values[0]) / np.log(2)
    return np.asarray(steps * matters)


def _thinned(values: Array, counts: Array) -> tuple[Array, Array]:
    """Thousands of values stand for millions: those within 0.4% in rank from either end give way to their mean.

    The likelihood is smooth, so that moves a fit by about a millionth.
    """
    if len(values) <= 8 * _EXACT_RANKS:
        return values, counts
    ranks = np.geomspace(1, len(values) / 2, int(_EXACT_RANKS * np.log(len(values)))).astype(np.int64)
    firsts = np.unique(np.concatenate((ranks - 1, len(values) - ranks)))
    totals = np.add.reduceat(counts, firsts)
    return np.add.reduceat(values * counts, firsts) / totals, totals
