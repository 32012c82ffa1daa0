"""A table's cells as times and numbers."""

from collections.abc import Iterator, Sequence

import numpy as np
lazy import polars as pl

from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.tables.clocks import Stopwatch, exact_type
from boardyard.readers.tables.columns import holds_moments
from boardyard.readers.tables.dates import Calendar
from boardyard.readers.tables.devices import Devices, Rounds, Values
from boardyard.readers.tables.headings import Column
from boardyard.readers.tables.mistake import TableError
from boardyard.readers.tables.numbers import MISSING
from boardyard.readers.tables.table import Table
from boardyard.traces.chunk import Times

_TIMELIKE = r"^[-+\x{2212}]?[.,]?[0-9]|[0-9]:[0-9]{2}|^[A-Za-z]{3,9}\.? [0-9]{1,2},? [0-9]{4}$"


class Rows:
    def __init__(
        self,
        table: Table,
        clock: Sequence[Column],
        columns: Sequence[Column],
        devices: Devices | None,
        options: Options,
        into: Measurement,
    ) -> None:
        """Without a clock, the times are the rows' numbers."""
        self._table, self._clock, self._into = table, clock, into
        self._key = devices.key if devices else None
        self._rounds = Rounds(devices) if devices else None
        self._values = list({column.index: column for column in columns}.values())
        self._numeric = {column.index: column for column in self._values}
        self._types: dict[int, pl.DataType] = dict.fromkeys(self._numeric, pl.Float64())
        self._types |= {column.index: pl.String() for column in (*clock, self._key) if column}
        self._timer: Calendar | Stopwatch | None = None
        if clock and holds_moments(time := clock[-1]):
            self._timer = Calendar(time.title, options.date_order)
        elif clock:
            self._timer = Stopwatch(time, into.assumed, certain=bool(options.time_unit))
            self._numeric[time.index], self._types[time.index] = time, exact_type(time)
        self._suffixes = {index: column.suffix for index, column in self._numeric.items()}
        table.numbers.observe([self._bare(i, pl.Series(c.cells, dtype=pl.String)) for i, c in self._numeric.items()])
        self._count = self._timeless = self._remarks = self._steps_back = 0
        self._first_remark = self._first_step_back = 0
        self._latest: int | None = None
        self._advances = False
        self._total: tuple[str, int] | None = None
        """A row with numbers and words for a time, which may only come after the samples."""

    def __iter__(self) -> Iterator[tuple[Times, Values]]:
        for cells in self._table.frames(self._types):
            frame = self._parsed(cells)
            frame, times = self._timed(frame) if self._timer else (frame, self._count + np.arange(frame.height))
            if frame.is_empty():
                continue
            self._count += frame.height
            values = {(c.index, ""): frame[str(c.index)].cast(pl.Float64).to_numpy() for c in self._values}
            if self._rounds:
                keys = frame[str(self._key.index)] if self._key else None
                times, values = self._rounds.add(times, values, keys, frame["line"])
            if len(times):
                yield times, values
        if self._rounds and (last := self._rounds.finish()):
            yield last
        self._finish()

    def _bare(self, index: int, cells: pl.Series) -> pl.Series:
        suffix = self._suffixes[index]
        return cells.str.replace(rf"([0-9.,])\s*{pl.escape_regex(suffix)}$", "$1") if suffix else cells

    def _parsed(self, frame: pl.DataFrame) -> pl.DataFrame:
        if self._clock and frame[str(self._clock[-1].index)].dtype == pl.String:
            frame = self._without_remarks(frame)
        elif self._total and frame.height:
            raise self._stray(*self._total)
        texts = {i: self._bare(i, cells) for i in self._numeric if (cells := frame[str(i)]).dtype == pl.String}
        numbers, lines = self._table.numbers, frame["line"]
        numbers.settle(list(texts.values()), lines)
        for index, cells in texts.items():
            dtype = pl.Float64() if self._types[index] == pl.Float64 else pl.Decimal(38, 9)
            frame = frame.with_columns(numbers.read(cells, dtype, self._numeric[index].title, lines))
        return frame

    def _without_remarks(self, frame: pl.DataFrame) -> pl.DataFrame:
        """A row with words for a time is a title, a footer or a total."""
        name = str(self._clock[-1].index)
        cells = frame[name].str.strip_chars()
        timelike = cells.str.contains(_TIMELIKE).fill_null(False)
        if self._total and timelike.any():
            raise self._stray(*self._total)
        if timelike.all():
            return frame.with_columns(cells)
        words = ~timelike & ~cells.str.contains(MISSING).fill_null(True)
        numbers = pl.any_horizontal(pl.col(str(c.index)).cast(pl.String).str.contains("[0-9]") for c in self._values)
        remarks = frame.filter(words)
        if (totals := remarks.filter(numbers)).height:
            self._total = self._total or (totals[name][0], totals["line"][0])
            if (timelike & (frame["line"] > self._total[1])).any():
                raise self._stray(*self._total)
        if remarks.height:
            self._remarks += remarks.height
            self._first_remark = self._first_remark or remarks["line"][0]
        return frame.with_columns(pl.when(timelike).then(cells).alias(name)).filter(~words)

    def _stray(self, cell: str, line: int) -> TableError:
        return TableError(f"{cell[:40]!r} under {self._clock[-1].title} is not a time", line)

    def _timed(self, frame: pl.DataFrame) -> tuple[pl.DataFrame, Times]:
        """The values of a row without a time cannot be placed, so it is a gap after the row before."""
        assert self._timer
        cells = frame[str(self._clock[-1].index)]
        if len(self._clock) > 1:
            cells = frame[str(self._clock[0].index)].cast(pl.String).str.strip_chars() + " " + cells
        known = cells.is_not_nan().fill_null(False) if cells.dtype.is_float() else cells.is_not_null()
        if not known.any():
            self._timeless += frame.filter(self._has_values()).height
            return frame.clear(), np.empty(0, np.int64)
        whole = known.all()
        lines = frame["line"] if whole else frame["line"].filter(known)
        times = self._timer.read(cells if whole else cells.filter(known), lines)
        before = self._latest
        self._count_steps_back(times, lines)
        if whole:
            return frame, times
        placed = known.to_numpy()
        lost = ~placed & frame.select(self._has_values()).to_series().to_numpy()
        self._timeless += int(lost.sum())
        latest = np.cumsum(placed)
        keep = placed | (lost & ((latest > 0) | (before is not None)))
        blanked = (pl.when(known).then(pl.col(str(column.index))).alias(str(column.index)) for column in self._values)
        return frame.with_columns(blanked).filter(keep), np.concatenate(([before or 0], times))[latest[keep]]

    def _has_values(self) -> pl.Expr:
        return pl.any_horizontal(pl.col(str(column.index)).is_not_null() for column in self._values)

    def _count_steps_back(self, times: Times, lines: pl.Series) -> None:
        back = np.flatnonzero(times[1:] < times[:-1]) + 1
        if self._latest is not None and times[0] < self._latest:
            back = np.insert(back, 0, 0)
        if len(back):
            self._steps_back += len(back)
            self._first_step_back = self._first_step_back or lines[int(back[0])]
        if not self._advances:
            self._advances = bool(
                (np.diff(times, prepend=times[0] if self._latest is None else self._latest) > 0).any()
            )
        self._latest = int(times[-1])

    def _finish(self) -> None:
        into = self._into
        if not self._count:
            raise TableError("no samples follow the header")
        if self._steps_back > max(2 if self._advances else 1, self._count // 2):
            raise TableError(
                f"the times under {self._clock[-1].title} mostly run backwards; sort the rows by time, or name "
                "another column with --time-column",
                self._first_step_back,
            )
        draws = any(column.unit in ("W", "A", "J") for column in self._values)
        if self._timer and draws and not self._rounds and not self._advances and self._count - self._timeless > 2:
            raise TableError(
                f"the times under {self._clock[-1].title} never advance, as when a spreadsheet has rounded them; "
                "give --rate, or name another column with --time-column"
            )
        into.started_at = self._timer.started_at() if self._timer else None
        if self._remarks:
            into.notes.append(
                f"Rows with words for a time are left out: {self._remarks:,}, from line {self._first_remark}."
            )
        if self._timeless:
            into.notes.append(f"Rows without a time are gaps: {self._timeless:,}.")
        if self._steps_back:
            into.notes.append(
                f"Steps back in time, which add nothing: {self._steps_back:,}, from line {self._first_step_back}."
            )
        if isinstance(self._timer, Calendar) and self._timer.midnights:
            into.assumed.append("Where the clock falls by over half its range it has started again, as at midnight.")
        if self._table.numbers.mark == "comma":
            into.understood.append("The decimal mark is the comma.")
