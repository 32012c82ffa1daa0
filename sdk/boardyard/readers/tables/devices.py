"""Tables in which the rows of several devices alternate, as those of a machine's GPUs do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
lazy import polars as pl

from boardyard.readers.tables.headings import Column
from boardyard.readers.tables.mistake import TableError
from boardyard.traces.chunk import Array, Times

type Values = dict[tuple[int, str], Array]
"""By `Column.key`."""

_MOST = 64


@dataclass(frozen=True)
class Devices:
    names: list[str]
    key: Column | None = None
    """The column that tells them apart. Without one, they strictly take turns."""
    cells: Sequence[str] = ()
    """What that column calls each."""

    def columns(self, shared: Sequence[Column]) -> list[Column]:
        """One for each device, with its own first cells where these can be told."""
        found = []
        for number, name in enumerate(self.names):
            for column in shared:
                cells = column.cells[number :: len(self.names)]
                if self.key and len(self.key.cells) == len(column.cells):
                    owners = zip(column.cells, self.key.cells, strict=True)
                    cells = tuple(cell for cell, owner in owners if owner == self.cells[number])
                found.append(replace(column, device=name, cells=cells))
        return found


def told_apart(key: Column, prefix: str = "") -> Devices | None:
    """The devices that a column names, if they alternate."""
    cells = list(dict.fromkeys(key.cells))
    changes = sum(a != b for a, b in pairwise(key.cells))
    if not 1 < len(cells) <= _MOST or changes < len(cells) - bool(prefix):
        return None
    if prefix:
        names = [prefix + (cell if cell.isdigit() and len(cell) < 4 else str(at)) for at, cell in enumerate(cells)]
    else:
        names = [key.words[0] + cell if cell.isdigit() else re.sub(r"\W+", "_", cell[:40].lower()) for cell in cells]
    return Devices(names if len(set(names)) == len(names) else [f"device{n}" for n in range(len(names))], key, cells)


class Rounds:
    """Makes one row of each round of readings, at the time of its first. A device that it lacks has a gap."""

    def __init__(self, devices: Devices) -> None:
        self._devices, self._rows = devices, 0
        self._waiting: tuple[Times, Array, Values] | None = None
        """The latest round, which the next block may go on with."""

    def add(self, times: Times, values: Values, keys: pl.Series | None, lines: pl.Series) -> tuple[Times, Values]:
        owners = self._owners(keys, lines)
        if self._waiting:
            times, owners = np.concatenate((self._waiting[0], times)), np.concatenate((self._waiting[1], owners))
            values = {key: np.concatenate((self._waiting[2][key], own)) for key, own in values.items()}
        starts = np.flatnonzero(np.diff(owners, prepend=_MOST) <= 0)
        last = starts[-1]
        self._waiting = times[last:], owners[last:], {key: own[last:] for key, own in values.items()}
        return self._spread(times[:last], owners[:last], {key: own[:last] for key, own in values.items()})

    def finish(self) -> tuple[Times, Values] | None:
        return self._spread(*self._waiting) if self._waiting else None

    def _owners(self, keys: pl.Series | None, lines: pl.Series) -> Array:
        count = len(self._devices.names)
        self._rows += len(lines)
        if keys is None:
            return np.arange(self._rows - len(lines), self._rows) % count
        keys = keys.cast(pl.String).str.strip_chars()
        owners = keys.replace_strict(list(self._devices.cells), range(count), default=None, return_dtype=pl.Int64)
        if owners.has_nulls():
            at = owners.is_null().arg_true()[0]
            raise TableError(f"the device {(keys[at] or '')[:40]!r} is not among those of the first rows", lines[at])
        return owners.to_numpy()

    def _spread(self, times: Times, owners: Array, values: Values) -> tuple[Times, Values]:
        begins = np.diff(owners, prepend=_MOST) <= 0
        rounds = np.cumsum(begins) - 1
        spread: Values = {}
        for (index, _), own in values.items():
            grid = np.full((len(self._devices.names), int(begins.sum())), np.nan)
            grid[owners, rounds] = own
            spread |= {(index, name): row for name, row in zip(self._devices.names, grid, strict=True)}
        return times[begins], spread
