"""Figures with their 95% intervals."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from boardyard_server.analysis.statistics.groups import FEWEST, Counts, Described, Floats, describe, student

__all__ = ["FEWEST", "Estimate", "differences", "median", "ratios"]

type Pairs = tuple[ArrayLike, ArrayLike]
type Spans = tuple[Floats, Floats, Floats]
"""Values, and the low and high ends of their intervals. What is not known is NaN."""

_FREEDOM = 1.5
"""The width of a median's interval varies as a deviation with this many degrees of freedom times √n does."""


@dataclass(frozen=True)
class Estimate:
    value: float | None
    interval: tuple[float, float] | None

    @classmethod
    def of(cls, value: float, low: float, high: float) -> Estimate:
        if not math.isfinite(value):
            return cls(None, None)
        return cls(float(value), (float(low), float(high)) if math.isfinite(low) and math.isfinite(high) else None)


def median(values: ArrayLike) -> Estimate:
    one = describe(values, np.zeros(np.size(values), np.int64), 1)
    return Estimate.of(one.median[0], one.low[0], one.high[0])


def differences(of: Described, over: Described, pairs: Pairs | None = None) -> Spans:
    """Of medians: group by group, or of the groups that `pairs` numbers on each side."""
    (a, a_below, a_above), (b, b_below, b_above) = _sides(of, over, pairs, relative=False)
    return a - b, a - b - np.hypot(a_below, b_above), a - b + np.hypot(a_above, b_below)


def ratios(of: Described, over: Described, pairs: Pairs | None = None) -> Spans:
    """As `differences`. The interval holds each r for which that of `of - r * over` holds 0, as Fieller's does.

    It has no ends if the interval of `over` holds 0.
    """
    (a, a_below, a_above), (b, b_below, b_above) = _sides(of, over, pairs, relative=True)
    with np.errstate(all="ignore"):
        value = np.where(b != 0, a / b, np.nan)
        # In units of `over`, which is then 1 and so has a sign no more.
        down, up = (np.where(b > 0, x, y) / np.abs(b) for x, y in ((a_below, a_above), (a_above, a_below)))
        shrink, grow = (np.where(b > 0, x, y) / np.abs(b) for x, y in ((b_below, b_above), (b_above, b_below)))
        high = _furthest(value, up, shrink, grow)
        low = -_furthest(-value, down, shrink, grow)
        return value, np.where(shrink < 1, low, np.nan), np.where(shrink < 1, high, np.nan)


def _furthest(value: Floats, rise: Floats, shrink: Floats, grow: Floats) -> Floats:
    """The r above `value` with (r - value)² = rise² + (r * slack)², the slack being what moves a ratio that way."""
    slack = np.where(value + rise >= 0, shrink, grow)
    root = np.sqrt((value * slack) ** 2 + rise**2 * (1 - slack**2))
    # The second form is the first without its cancellation, for a ratio below 0.
    end: Floats = np.where(value >= 0, (value + root) / (1 - slack**2), (value**2 - rise**2) / (value - root))
    return np.where(root == 0, value, end)


def _sides(of: Described, over: Described, pairs: Pairs | None, *, relative: bool) -> tuple[Spans, Spans]:
    """Each side's medians, and how far they reach below and above them in an interval of the two together.

    Two widths together are surer than each, so they reach less far than alone, as in Welch's test.
    """

    def side(one: Described, which: ArrayLike | None) -> tuple[Floats, Floats, Floats, Counts]:
        chosen = slice(None) if which is None else np.asarray(which, np.int64)
        return one.median[chosen], (one.median - one.low)[chosen], (one.high - one.median)[chosen], one.count[chosen]

    first, second = pairs or (None, None)
    (a, a_below, a_above, a_count), (b, b_below, b_above, b_count) = side(of, first), side(over, second)
    with np.errstate(all="ignore"):
        a_freedom, b_freedom = _FREEDOM * np.sqrt(a_count), _FREEDOM * np.sqrt(b_count)
        a_alone, b_alone = student(a_freedom), student(b_freedom)
        b_scale = np.abs(a / b) if relative else 1
        odds = ((b_below + b_above) * b_scale / b_alone / ((a_below + a_above) / a_alone)) ** 2
        share = np.nan_to_num(1 / (1 + odds), nan=1)
        together = student(1 / (share**2 / a_freedom + (1 - share) ** 2 / b_freedom))
        a_cut, b_cut = together / a_alone, together / b_alone
    return (a, a_below * a_cut, a_above * a_cut), (b, b_below * b_cut, b_above * b_cut)
