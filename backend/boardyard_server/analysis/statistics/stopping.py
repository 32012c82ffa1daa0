"""When adaptive repeats may stop."""

import math

import numpy as np
from numpy.typing import ArrayLike

from boardyard_server.analysis.statistics.intervals import median

EARLIEST = 8
"""Values before which only equal ones are tight."""

_ERROR_PER_SPREAD = math.sqrt(math.pi / 2) / 2.563
"""A normal median's standard error times √n, over the distance between the 10th and 90th percentiles."""
_USUAL, _LUCKY, _DOUBTED = 2.0, 1.55, 4.0
"""In those standard errors: an interval's usual reach, one that looks like luck, and what is then assumed."""


def tight_enough(values: ArrayLike, within: float) -> bool:
    """Whether the median's interval reaches no further from it than this share of it, on either side.

    The interval rests on the few middle values, and is now and then narrow by luck. To stop just then would make it
    miss one time in ten. So the reach that the spread of all values leads one to expect must be small enough too.
    """
    given = np.asarray(values, np.float64)
    given = given[np.isfinite(given)]
    found = median(given)
    if found.value is None or found.interval is None:
        return False
    if np.ptp(given) == 0:
        return True
    low, high = found.interval
    error = _ERROR_PER_SPREAD * np.ptp(np.quantile(given, [0.1, 0.9], method="normal_unbiased")) / math.sqrt(len(given))
    expected = (_DOUBTED if (high - low) / 2 < _LUCKY * error else _USUAL) * error
    reach = max(found.value - low, high - found.value, float(expected))
    return len(given) >= EARLIEST and reach <= within * abs(found.value)
