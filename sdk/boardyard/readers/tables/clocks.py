"""Times that are numbers, in a unit that the heading may lack or get wrong."""

import re
from datetime import UTC, datetime
from decimal import Decimal

import numpy as np
lazy import polars as pl

from boardyard.readers.tables.headings import Column
from boardyard.readers.tables.mistake import TableError
from boardyard.traces.chunk import MAX_CLOCK, Times

_UNITS = {1.0: "seconds", 1e-3: "milliseconds", 1e-6: "microseconds", 1e-9: "nanoseconds"}
_OUR_TIME = (1.2e9, 2.5e9)
"""2008 to 2049, in seconds since 1970."""


def exact_type(column: Column) -> pl.DataType:
    """A float cannot hold a time since 1970 to the nanosecond."""
    if not re.search(r"\d{7}|[.,' ]\d{3}[.,' ]\d{3}|[eE]\+?(0[7-9]|[1-9])", re.sub(r"[.,]\d+$", "", column.cells[0])):
        return pl.Float64()
    return pl.Int64() if all(cell.isdigit() for cell in column.cells) else pl.Decimal(38, 9)


class Stopwatch:
    """Gives nanoseconds since the first row."""

    def __init__(self, column: Column, assumed: list[str], *, certain: bool) -> None:
        self._column, self._assumed, self._certain = column, assumed, certain
        self._factor = column.factor
        self._origin: Decimal | None = None

    def started_at(self) -> datetime | None:
        seconds = float(self._origin or 0) * self._factor
        return datetime.fromtimestamp(seconds, UTC) if _OUR_TIME[0] < seconds < _OUR_TIME[1] else None

    def read(self, cells: pl.Series, lines: pl.Series) -> Times:
        """No cell is null."""
        if self._origin is None:
            if not abs(cells[0]) < 1e28:
                raise TableError(f"{cells[0]} under {self._column.title} is not a time", lines[0])
            self._origin = Decimal(cells[0])
            self._factor = self._true_factor(float(self._origin), lines[0])
        if cells.dtype.is_float():
            since = cells.cast(pl.Float64).to_numpy() - float(self._origin)
        elif cells.dtype == pl.Int64 and self._origin == int(self._origin) and abs(self._origin) < MAX_CLOCK:
            since = (cells - int(self._origin)).cast(pl.Float64).to_numpy(writable=True)
        else:
            origin = pl.Series([f"{self._origin:.9f}"]).cast(pl.Decimal(38, 9))
            since = (cells.cast(pl.Decimal(38, 9)) - origin).cast(pl.Float64).to_numpy(writable=True)
        since *= self._factor * 1e9
        if not -MAX_CLOCK // 2 < since.min() <= since.max() < MAX_CLOCK // 2:
            at = int(np.argmin(np.abs(since) < MAX_CLOCK // 2))
            raise TableError(
                f"the time {cells[at]} is over 70 years from the first; if {self._column.title} is in a smaller unit, "
                "give --time-unit",
                lines[at],
            )
        return np.asarray(np.rint(since, out=since), np.int64)

    def _true_factor(self, first: float, line: int) -> float:
        column = self._column
        since_1970 = next((factor for factor in _UNITS if _OUR_TIME[0] < first * factor < _OUR_TIME[1]), None)
        if self._certain or (column.unit and since_1970 in (None, column.factor)):
            return column.factor
        if since_1970 is None:
            raise TableError(f'{column.title} names no unit of time, as "time (ms)" does; give it with --time-unit')
        if column.unit and since_1970 > column.factor:
            # Too small to count the heading's unit since 1970, it may count it since a machine started.
            if since_1970 > 1001 * column.factor:
                return column.factor
            raise TableError(
                f"the time {first:.0f} could be {_UNITS[since_1970]} since 1970, or {_UNITS[column.factor]} as "
                f"{column.title} says; settle it with --time-unit",
                line,
            )
        despite = ", whatever its heading says" if column.unit else ""
        self._assumed.append(
            f"{column.title} is in {_UNITS[since_1970]} since 1970, by the size of its numbers{despite} (--time-unit)."
        )
        return since_1970
