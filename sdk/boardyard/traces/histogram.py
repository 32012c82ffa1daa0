"""A histogram trace: values with counts, and no times.

It is stored as float64 events at time 0, each value followed by its count. A value may come more than once.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from boardyard.errors import InputError
from boardyard.traces.chunk import MAX_SAMPLES, Array, Chunk, Times
from boardyard.wire.reports import TraceSpec

MOST_COUNT = 2**53
MOST_BINS = 1 << 22


def histogram_spec(name: str, unit: str = "s", scale: float = 1.0) -> TraceSpec:
    """A value times `scale` is in `unit`."""
    return TraceSpec(name=name, unit=unit, scale=scale, histogram=True)


def histogram_chunks(name: str, values: ArrayLike, counts: ArrayLike) -> Iterator[tuple[str, Chunk]]:
    """For `Measurement.chunks`. Empty bins are left out."""
    pairs = np.column_stack((np.asarray(values, np.float64), np.asarray(counts, np.float64)))
    codes = pairs[pairs[:, 1] != 0].ravel()
    for at in range(0, len(codes), MAX_SAMPLES):
        part = codes[at : at + MAX_SAMPLES]
        yield name, Chunk(part, np.zeros(len(part), np.int64))


def check(chunk: Chunk) -> None:
    counts = chunk.codes[1::2]
    whole = len(chunk) % 2 == 0 and chunk.missing() is None and not chunk.times().any()
    if not (whole and ((counts >= 1) & (counts == np.rint(counts))).all()):
        raise InputError("a histogram takes events at time 0: each finite value, then its count, a whole number from 1")


def bins_of(chunks: Iterable[Chunk], scale: float) -> tuple[Array, Times]:
    """Distinct values in rising order, and how often each occurred."""
    values, counts = np.empty(0), np.empty(0)
    for chunk in chunks:
        values, places = np.unique(np.concatenate((values, chunk.codes[::2])), return_inverse=True)
        counts = np.bincount(places, np.concatenate((counts, chunk.codes[1::2])), len(values))
        if len(values) > MOST_BINS or counts.sum() > MOST_COUNT:
            raise InputError(f"a histogram holds at most {MOST_BINS:,} values, and {MOST_COUNT:,} counts in all")
    return values * scale, counts.astype(np.int64)
