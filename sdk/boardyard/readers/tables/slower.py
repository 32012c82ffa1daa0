"""Columns that are sampled less often than the rows come, as a meter's voltage is beside its current."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
lazy import polars as pl

from boardyard.readers.tables.headings import Column
from boardyard.traces.chunk import Array

_FEWEST_READINGS = 5


class Held:
    """A reading holds until the next is due. One that is due and missing is still a gap."""

    def __init__(self, every: int) -> None:
        self.every = every
        self._before = np.empty(0)

    def fill(self, values: Array) -> Array:
        joined = np.concatenate((self._before, values))
        self._before = joined[1 - self.every :].copy()
        filled = pl.Series(joined, nan_to_null=True).fill_null(strategy="forward", limit=self.every - 1)
        return filled.to_numpy()[len(joined) - len(values) :]


def held(column: Column, sample: Sequence[Sequence[str]]) -> Held | None:
    """If a column has a cell in exactly every so many of the first rows, while another has one in each."""
    if column.unit not in ("W", "A", "V") or not _FEWEST_READINGS <= len(column.cells) < len(sample):
        return None
    steps = {b - a for a, b in pairwise(at for at, row in enumerate(sample) if row[column.index])}
    full = sum(all(cells) for cells in zip(*sample, strict=True))
    return Held(every) if len(steps) == 1 and (every := steps.pop()) > 1 and full > 1 else None
