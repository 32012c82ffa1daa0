"""The two models of a tail (Coles, "An Introduction to Statistical Modeling of Extreme Values", chapters 3 and 4).

Peaks over a threshold are generalised Pareto, and their number is Poisson. Block maxima are generalised extreme value.
Both have three parameters, on values that are shifted and scaled to the order of 1: the logarithm of the scale, the
shape, and a third, which is the location of maxima, or the logarithm of the peaks' rate over the rate that was seen.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from boardyard.traces.chunk import Array
from boardyard_server.analysis.tail.extremes import Extremes
from boardyard_server.analysis.tail.likelihood import bound, maximise

LEAST_SHAPE, MOST_SHAPE = -1.0, 10.0
"""Below -1 the likelihood has no maximum."""
_NORMAL = 1.959964  # 95%, on both sides
_FARTHEST = 200.0  # as a logarithm


def growth(shape: Array | float, log_ratio: Array | float) -> Array:
    """How many scales a level rises when it is to be `exp(log_ratio)` times as rare."""
    shape = np.where(shape == 0, 1e-100, shape)
    return np.asarray(np.expm1(shape * log_ratio) / shape)


def rarity(shape: Array | float, scales: Array) -> Array:
    """The inverse of `growth`, and infinite outside the model's range."""
    shape = np.where(shape == 0, 1e-100, shape)
    return np.asarray(np.log1p(np.maximum(shape * scales, -1)) / shape)


class Model(ABC):
    """Fitted by maximum likelihood as it is made. `ratio` is a return period over the mean time between extremes."""

    _SPREAD: float
    _LEAN: float
    """Few extremes make a tail look lighter than it is. In simulations of n extremes, the signed root of the deviance
    at the truth has a variance of about 1 + _SPREAD / n, and a mean of about (_LEAN - 2.5 * shape) / √n for levels
    beyond the data. Intervals allow for both."""
    bias = 0.0
    """Standard errors by which a level beyond the data may be too low for another cause. Intervals allow for it."""

    def __init__(self, extremes: Extremes, origin: float) -> None:
        self.extremes, self.count, self._origin = extremes, extremes.total, origin
        middle = extremes.values[np.cumsum(extremes.counts).searchsorted(0.7 * self.count)]
        self._unit = float(middle if middle > origin else extremes.values[-1]) - origin
        lower, upper = (extremes.lower - origin) / self._unit, (extremes.upper - origin) / self._unit
        exact, counts = lower == upper, extremes.counts.astype(np.float64)
        self._exact, self._exact_counts = lower[exact], counts[exact]
        self._lower, self._upper, self._binned_counts = lower[~exact], upper[~exact], counts[~exact]
        with np.errstate(all="ignore"):
            starts = np.array([[scale, shape, 0] for shape in (0.0, 0.5, 1.5) for scale in (-1, 0, 1)])
            self._best, self.peak = maximise(self.likelihood, starts[self.likelihood(starts).argmax()])
        self.scale, self.shape = math.exp(self._best[0]) * self._unit, float(self._best[1])
        self.location = origin + float(self._anchor(self._best[2], 0)[0]) * self._unit

    @abstractmethod
    def _anchor(self, third: Array, log_ratio: float) -> tuple[Array | float, Array | float]:
        """The location, and the logarithm of how much rarer than it the level is."""

    @abstractmethod
    def _log_density(self, rarities: Array, shape: Array) -> Array: ...

    @abstractmethod
    def _log_between(self, lower: Array, upper: Array) -> Array: ...

    @abstractmethod
    def below(self, values: Array) -> Array:
        """The share of extremes that are at most each value."""

    @abstractmethod
    def ratios(self, shares: Array) -> Array:
        """The `ratio` of the levels that these shares of the extremes are below."""

    def _of_count(self, third: Array) -> Array | float:
        return 0.0

    def likelihood(self, rows: Array) -> Array:
        scale, shape = np.exp(rows[:, :1]), rows[:, 1:2]
        location = self._anchor(rows[:, 2:], 0)[0]
        total = self._of_count(rows[:, 2]) - rows[:, 0] * self._exact_counts.sum()
        if len(self._exact):
            total += self._log_density(rarity(shape, (self._exact - location) / scale), shape) @ self._exact_counts
        if len(self._lower):
            lower, upper = (rarity(shape, (edge - location) / scale) for edge in (self._lower, self._upper))
            total += self._log_between(lower, upper) @ self._binned_counts
        allowed = np.isfinite(total) & (rows[:, 1] >= LEAST_SHAPE) & (rows[:, 1] <= MOST_SHAPE)
        return np.asarray(np.where(allowed, total, -np.inf))

    def level(self, ratio: float) -> float:
        with np.errstate(over="ignore"):
            return self.location + self.scale * float(growth(self.shape, math.log(ratio)))

    def interval(self, ratio: float) -> tuple[float, float]:
        """Of the level, at 95%, by the likelihood's profile over the other parameters."""
        log_ratio = math.log(ratio)

        def rows(log_level: float, others: Array) -> Array:
            location, rarer = self._anchor(others[:, 1], log_ratio)
            return np.column_stack((np.log((math.exp(log_level) - location) / growth(others[:, 0], rarer)), others))

        best = math.log((self.level(ratio) - self._origin) / self._unit)
        step = (1 + log_ratio / 2) / math.sqrt(self.count) * min(max(1 + self.shape, 0.2), 2)
        reach = min(log_ratio / math.log(self.count), 1) ** 2
        low, high = (
            self._bound(rows, self._best[1:], best, way * step, best + way * _FARTHEST, reach, bias)
            for way, bias in ((-1, 0.0), (1, self.bias))
        )
        with np.errstate(over="ignore"):
            above = np.exp([low, high if high < best + _FARTHEST else np.inf]) * self._unit
        level = self.level(ratio)  # Rounding must not put it outside.
        return min(self._origin + float(above[0]), level), max(self._origin + float(above[1]), level)

    def shape_interval(self) -> tuple[float, float]:
        def rows(shape: float, others: Array) -> Array:
            return np.insert(others, 1, shape, axis=1)

        step, others = 2 / math.sqrt(self.count), self._best[::2]
        return (
            self._bound(rows, others, self.shape, -step, LEAST_SHAPE),
            self._bound(rows, others, self.shape, step, MOST_SHAPE),
        )

    def _bound(
        self,
        rows: Callable[[float, Array], Array],
        start: Array,
        at: float,
        step: float,
        end: float,
        reach: float = 1,
        bias: float = 0,
    ) -> float:
        """`rows` makes parameters from the profiled figure and two others, the first of which widens the range."""
        known = {at: start}
        nudges = np.outer([0, -0.03, 0.03, -0.1, 0.1, 0.3, 1, 3, 10], [1, 0])

        def deviance(figure: float) -> float:
            def likelihood(others: Array) -> Array:
                return self.likelihood(rows(figure, others))

            starts = np.vstack((known[min(known, key=lambda one: abs(one - figure))] + nudges, np.zeros(2)))
            if not np.isfinite((values := likelihood(starts)).max()):
                return math.inf
            known[figure], peak = maximise(likelihood, starts[values.argmax()])
            return 2 * (self.peak - peak)

        lean = reach * (self._LEAN - 2.5 * min(max(self.shape, -0.5), 0.5)) / math.sqrt(self.count)
        root = (_NORMAL + reach * bias) * math.sqrt(1 + self._SPREAD / self.count) + (lean if step > 0 else -lean)
        with np.errstate(all="ignore"):
            return bound(deviance, at, step, root**2, end)


class Peaks(Model):
    _SPREAD, _LEAN = 3.0, 2.5

    def __init__(self, extremes: Extremes, threshold: float) -> None:
        """Values that come in steps are fitted from the edge between the last step below and the first above."""
        edge = float(extremes.lower[0])
        if extremes.step:
            edge -= math.floor((extremes.values[0] - threshold) / extremes.step - 1e-6) * extremes.step
        super().__init__(extremes, min(edge, float(extremes.lower[0])) if extremes.step else threshold)

    def _anchor(self, third: Array, log_ratio: float) -> tuple[Array | float, Array | float]:
        return 0.0, log_ratio + third

    def _of_count(self, third: Array) -> Array:
        return np.asarray(self.count * (third - np.expm1(third)))

    def _log_density(self, rarities: Array, shape: Array) -> Array:
        return np.asarray(-(1 + shape) * rarities)

    def _log_between(self, lower: Array, upper: Array) -> Array:
        return np.asarray(np.log(-np.expm1(lower - upper)) - lower)

    def below(self, values: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(-np.expm1(-rarity(self.shape, (values - self.location) / self.scale)))

    def ratios(self, shares: Array) -> Array:
        return np.asarray(1 / (1 - shares))

    def deviance_from(self, higher: Peaks) -> float:
        """How much worse than their own fit this one tells the number and the sizes of the highest peaks."""
        scale = self.scale + self.shape * (higher.location - self.location)
        expected = self.count * (1 - self.below(np.array(higher.location)))
        with np.errstate(all="ignore"):
            row = np.array([[np.log(scale / higher._unit), self.shape, np.log(expected / higher.count)]])
            return 2 * (higher.peak - float(higher.likelihood(row)[0]))


class Maxima(Model):
    _SPREAD, _LEAN = 0.0, 0.8

    def __init__(self, extremes: Extremes) -> None:
        super().__init__(extremes, float(extremes.lower[0]))

    def _anchor(self, third: Array, log_ratio: float) -> tuple[Array | float, Array | float]:
        return third + 0.5, log_ratio  # so that a third parameter of 0 is a fair start here too

    def _log_density(self, rarities: Array, shape: Array) -> Array:
        return np.asarray(-(1 + shape) * rarities - np.exp(-rarities))

    def _log_between(self, lower: Array, upper: Array) -> Array:
        return np.asarray(np.log(-np.expm1(np.exp(-upper) - np.exp(-lower))) - np.exp(-upper))

    def below(self, values: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(np.exp(-np.exp(-rarity(self.shape, (values - self.location) / self.scale))))

    def ratios(self, shares: Array) -> Array:
        return np.asarray(-1 / np.log(shares))
