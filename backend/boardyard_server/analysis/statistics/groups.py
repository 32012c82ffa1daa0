"""What the values of each of many groups come to, all groups at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy import special

type Floats = NDArray[np.float64]
type Counts = NDArray[np.int64]

CONFIDENCE = 0.95
FEWEST = 5
"""Values that an interval needs. Four all lie on one side of the true median one time in eight."""
_FENCE = 1.5
_INWARDS = 0.7
_RANKS_TRIED = np.arange(-2, 3)


@dataclass(frozen=True)
class Described:
    """One entry for each group, NaN where it has too few values."""

    count: Counts
    median: Floats
    low: Floats
    """The median's interval, with `high`."""
    high: Floats
    mean: Floats
    mean_low: Floats
    mean_high: Floats
    deviation: Floats
    q1: Floats
    q3: Floats
    min: Floats
    max: Floats
    outlier: NDArray[np.bool_]
    """One entry for each value: it is outside Tukey's fences. It counts like any other."""


def describe(values: ArrayLike, groups: ArrayLike, count: int) -> Described:
    """`groups` gives each value's group, from 0 to below `count`. Values that are not finite are not counted."""
    given, of = np.asarray(values, np.float64), np.asarray(groups, np.int64)
    finite = np.isfinite(given)
    kept, group = given[finite], of[finite]
    sizes = np.bincount(group, minlength=count)
    by_value = np.argsort(kept)
    # NumPy's stable sort of 16-bit keys is a radix sort.
    keys = group[by_value].astype(np.min_scalar_type(count))
    ordered = np.append(kept[by_value[np.argsort(keys, kind="stable")]], np.nan)
    starts, last = np.cumsum(sizes) - sizes, sizes - 1.0

    def at(ranks: Floats, fewest: int = 1) -> Floats:
        places = np.where(sizes >= fewest, starts + ranks, len(kept))
        below, above = ordered[np.floor(places).astype(np.int64)], ordered[np.ceil(places).astype(np.int64)]
        share = np.where(sizes >= fewest, ranks % 1, 0)
        return np.asarray(np.where(below == above, below, below * (1 - share) + above * share))

    distinct, which = np.unique(sizes, return_inverse=True)
    depth = _median_depth(distinct)[which]
    with np.errstate(all="ignore"):
        median, q1, q3 = at(last / 2), at(last / 4), at(last * 3 / 4)
        # Summed about the median, equal values have exactly their own value as their mean.
        mean = median + np.bincount(group, kept - median[group], count) / sizes
        off = kept - mean[group]
        deviation = np.where(sizes > 1, np.sqrt(np.bincount(group, off * off, count) / last), np.nan)
        cubes = np.bincount(group, off * off * off, count)
        skew = np.nan_to_num(sizes * cubes / (last * (last - 1) * deviation**3), posinf=0, neginf=0)
        plain = np.where(distinct >= FEWEST, student(distinct - 1.0), np.nan)[which]
        below, above = (_lean(plain, side * skew, sizes) * deviation / np.sqrt(sizes) for side in (1, -1))
        reach = np.where(sizes >= FEWEST, _FENCE * (q3 - q1), np.nan)
        return Described(
            count=sizes,
            median=median,
            low=at(depth, FEWEST),
            high=at(last - depth, FEWEST),
            mean=mean,
            mean_low=mean - below,
            mean_high=mean + above,
            deviation=deviation,
            q1=q1,
            q3=q3,
            min=at(last * 0),
            max=at(last),
            outlier=finite & ((given < (q1 - reach)[of]) | (given > (q3 + reach)[of])),
        )


def student(freedom: Floats) -> Floats:
    """The standard errors that an interval reaches to each side."""
    distinct, which = np.unique(freedom, return_inverse=True)
    return np.asarray(special.stdtrit(distinct, (1 + CONFIDENCE) / 2)[which])


def _lean(plain: Floats, skew: Floats, sizes: Counts) -> Floats:
    """Student's reach below the mean, corrected for skew as by Willink (2005).

    An end moves inwards only part of the way: with heavy tails on both sides, a sample's skew is mostly chance.
    """
    a = skew / (6 * np.sqrt(sizes))
    reach = np.where(np.abs(a) > 1e-9, (np.cbrt(1 + 6 * a * (plain - a)) - 1) / (2 * a), plain)
    return np.where(reach < plain, plain + (reach - plain) * _INWARDS, reach)


def _median_depth(sizes: Counts) -> Floats:
    """How far in from each end of sorted values the median's interval ends, as a rank from 0 with a fraction.

    The sign test gives whole ranks, whose coverage comes in steps. The fraction is Hettmansperger and Sheather's
    (1986) interpolation between two of them.
    """
    n = np.maximum(sizes, FEWEST)
    tail = (1 - CONFIDENCE) / 2
    guess = np.floor((n - 1) / 2 + special.ndtri(tail) * np.sqrt(n) / 2).astype(np.int64)
    tried = np.maximum(guess[:, None] + _RANKS_TRIED, 0)
    rank = np.where(special.bdtr(tried, n[:, None], 0.5) <= tail, tried, 0).max(axis=1, initial=0)
    outer, inner = special.bdtr(rank, n, 0.5), special.bdtr(rank + 1, n, 0.5)
    step = np.maximum((tail - outer) / (inner - outer), 0)
    k = rank + 1
    depth: Floats = rank + (n - k) * step / (k + (n - 2 * k) * step)
    return depth
