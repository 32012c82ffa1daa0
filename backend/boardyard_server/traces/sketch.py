"""A quantile sketch: how often each value occurs, after rounding to 11 significant bits.

Rounding moves a value by at most 2**-11, or 0.05%, and ranks are exact, so that bound holds at any quantile.
"""

import math
from collections.abc import Sequence

import numpy as np

from boardyard.traces.chunk import Array

BIN = np.dtype([("key", "<i4"), ("count", "<i8")])
"""A key is the top 22 bits of the rounded value as a float64."""
_DROPPED_BITS = {np.dtype(np.float32): 13, np.dtype(np.float64): 42}
_MOST_COUNTERS = 1 << 17


def sketch_of(codes: Array) -> Array:
    """The sketch of finite samples."""
    floats = np.ascontiguousarray(codes, np.promote_types(codes.dtype, np.float32))
    dropped, integers = _DROPPED_BITS[floats.dtype], np.dtype(f"i{floats.itemsize}")
    keys = floats.view(integers) + (1 << (dropped - 1))
    keys >>= dropped
    if len(keys) and (low := int(keys.min())) > int(keys.max()) - _MOST_COUNTERS:
        keys -= low
        counts = np.bincount(keys)
        found = np.flatnonzero(counts)
        keys, counts = (found + low).astype(integers), counts[found]
    else:
        keys, counts = np.unique(keys, return_counts=True)
    sketch = np.empty(len(keys), BIN)
    sketch["key"] = (keys << dropped).view(floats.dtype).astype(np.float64).view(np.int64) >> 42
    sketch["count"] = counts
    return sketch


def combine(sketches: Sequence[Array]) -> Array:
    bins = np.frombuffer(b"".join(sketch.tobytes() for sketch in sketches), BIN)
    keys, places = np.unique(bins["key"], return_inverse=True)
    sketch = np.empty(len(keys), BIN)
    sketch["key"] = keys
    sketch["count"] = np.bincount(places, bins["count"], len(keys))
    return sketch


def rank(quantile: float, count: int) -> int:
    """The place, from 0, of the smallest sample that the share `quantile` of all samples does not exceed."""
    return max(math.ceil(round(quantile * count, 5)) - 1, 0)


def rising(sketch: Array) -> tuple[Array, Array]:
    """Its values, and their counts."""
    values = (sketch["key"].astype(np.int64) << 42).view(np.float64)
    order = np.argsort(values)
    return values[order], sketch["count"][order]
