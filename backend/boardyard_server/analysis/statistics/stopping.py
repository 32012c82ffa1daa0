"""When adaptive repeats may stop."""

import numpy as np
from numpy.typing import ArrayLike

from boardyard_server.analysis.statistics.intervals import median

EARLIEST = 8
_MARGIN = 2.5


def tight_enough(values: ArrayLike, within: float) -> bool:
    """Whether the median's interval reaches no further from it than this share of it, on either side.

    The interval rests on the few middle values, and is now and then narrow by luck. To stop just then would make it
    miss too often. So the width that the spread of all values leads one to expect must be small enough too.
    """
    given = np.asarray(values, np.float64)
    given = given[np.isfinite(given)]
    found = median(given)
    if found.value is None or found.interval is None:
        return False
    low, high = found.interval
    allowed = within * abs(found.value)
    if max(found.value - low, high - found.value) > allowed:
        return False
    return bool(np.ptp(given) == 0) or (len(given) >= EARLIEST and _expected_reach(given) <= allowed)


def _expected_reach(values: np.ndarray) -> float:
    low, high = np.quantile(values, [0.1, 0.9], method="normal_unbiased")
    return float(_MARGIN * 1.2533 * (high - low) / 2.563 / np.sqrt(len(values)))
