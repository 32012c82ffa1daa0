"""Exceedances that come in bursts are not independent, so each burst counts once, by its peak."""

import numpy as np
lazy from scipy import special

from boardyard.traces.chunk import Array
from boardyard_server.analysis.tail.extremes import Values

_FALSE_ALARMS = 1e-4


def run_length(places: Array, samples: int) -> int:
    """How many samples in a row must be below the threshold to end a cluster. 0 unless there plainly are clusters.

    It is the one that leaves as many clusters as the intervals estimator finds (Ferro and Segers, 2003).
    """
    gaps = np.sort(np.diff(places)).astype(np.float64)
    if len(gaps) < 2 or not _clustered(gaps, len(places) / samples):
        return 0
    index = 2 * np.mean(gaps - 1) ** 2 / np.mean((gaps - 1) * (gaps - 2)) if gaps[-1] > 2 else 0.0
    clusters = int(index * len(places)) + 1
    return int(gaps[-clusters]) if clusters <= len(gaps) else 1


def _clustered(gaps: Array, share: float) -> bool:
    """Whether short gaps are more common than among independent samples, whose gaps are geometric."""
    spans = 2.0 ** np.arange(max(int(-np.log2(share)), 1))
    short = gaps.searchsorted(spans, "right")
    chances = np.where(short, special.bdtrc(np.maximum(short - 1, 0), len(gaps), 1 - (1 - share) ** spans), 1)
    return bool(chances.min() * len(spans) < _FALSE_ALARMS)


def peaks(exceedances: Values, run: int) -> Values:
    if not run or exceedances.places is None or not len(exceedances.places):
        return exceedances
    cluster = np.cumsum(np.diff(exceedances.places, prepend=exceedances.places[0]) > run)
    firsts = np.flatnonzero(np.diff(cluster, prepend=-1))
    tops = np.flatnonzero(exceedances.values == np.maximum.reduceat(exceedances.values, firsts)[cluster])
    return exceedances[tops[np.diff(cluster[tops], prepend=-1) > 0]]
