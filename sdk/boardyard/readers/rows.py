"""The rows under a table's header, as times and values."""

import csv
import io
import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from boardyard.errors import InputError
from boardyard.readers.columns import Layout
from boardyard.readers.numbers import Numbers
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import MAX_CLOCK

_LINE_CHARACTERS = 1 << 16
_LATEST_SECONDS = 2**32
"""The year 2106, counted from 1970. A time past it is in another unit than its heading says."""


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    width: int
    layout: Layout


class Rows:
    def __init__(self, path: SourceFile, header: Header, notes: list[str]) -> None:
        self._path = path
        self._header = header
        self._notes = notes
        self._numbers = Numbers(header.separator)
        self._columns = [header.layout.time, *header.layout.values.values()]
        self._nanoseconds = round(header.layout.time.factor * 1e9)
        self._origin: Decimal | None = None
        self._ended = True
        """Whether the latest line has a line ending."""
        self._decimals = math.inf
        """The fewest that the last column has had."""

    def samples(self) -> Iterator[tuple[int, list[float]]]:
        latest, timeless = None, 0
        steps_back: list[str] = []
        for line, cells in self._rows():
            try:
                sample = self._parse(line, cells) if self._ended else self._parse_last(line, cells)
            except InputError as error:
                raise self._path.refusal(line, str(error)) from error
            if sample is None:
                continue
            time, values = sample
            if time is None:
                # Its values cannot be placed, so the row is a gap after the one before.
                timeless += 1
                time, values = latest, [math.nan] * len(values)
            if time is not None:
                if latest is not None and time < latest and len(steps_back) < 5:
                    steps_back.append(str(line))
                latest = time
                yield time, values
        if latest is None:
            raise self._path.refusal(self._header.line, "no samples follow the header")
        if doubt := self._numbers.doubt():
            raise self._path.refusal(*doubt)
        if timeless:
            self._notes.append(f"Rows without a time are gaps: {timeless:,}.")
        if steps_back:
            self._notes.append(f"Time steps back, first in line {', '.join(steps_back)}.")

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        """A row is one line, so that a stray quote cannot swallow the rows after it."""
        separator = self._header.separator
        for number, line in islice(enumerate(read_lines(self._path), 1), self._header.line, None):
            self._ended = line.endswith("\n")
            cells = split_cells(line, separator)
            if not self._ended and line.count('"') % 2:
                self._cut_off(number)
            elif count_cells(cells) and not line.startswith("# "):
                yield number, cells

    def _parse(self, line: int, cells: list[str]) -> tuple[int | None, list[float]]:
        width = self._header.width
        if len(cells) > width and count_cells(cells) > width:
            raise InputError(
                f"the row has {count_cells(cells)} cells and the header {width}; "
                "if commas mark decimals too, save the file with semicolons between cells"
            )
        cells += [""] * (width - len(cells))
        time, *values = (self._numbers.plain(cells[column.index], line) for column in self._columns)
        if last := cells[width - 1].strip():
            self._decimals = min(self._decimals, _decimals(last))
        return None if time == "nan" else self._since_origin(time), [float(value) for value in values]

    def _parse_last(self, line: int, cells: list[str]) -> tuple[int | None, list[float]] | None:
        """A line without an ending is whole if it has the shape of the others."""
        width = self._header.width
        at_risk = len(cells) == width and any(column.index == width - 1 for column in self._columns)
        if len(cells) < width or (at_risk and _is_stump(cells[-1].strip(), self._decimals)):
            self._cut_off(line)
            return None
        if at_risk:
            self._notes.append(f"Line {line}, the last, has no line ending. It is taken to be whole.")
        return self._parse(line, cells)

    def _cut_off(self, line: int) -> None:
        self._notes.append(f"Line {line}, the last, is cut off, and is left out.")

    def _since_origin(self, text: str) -> int:
        # Decimal, because a float cannot hold a time since 1970 to the nanosecond.
        time = Decimal(text) * self._nanoseconds
        if self._origin is None:
            self._origin = time
        if abs(time) > _LATEST_SECONDS * 10**9 or abs(time - self._origin) > MAX_CLOCK // 2:
            raise InputError(
                f'the time {text[:40]} is over a lifetime in the unit of "{self._columns[0].heading}"; '
                "if it counts a smaller unit since 1970, name that unit in the heading"
            )
        return round(time - self._origin)


def read_lines(path: SourceFile) -> Generator[str]:
    try:
        with path.open() as content, io.TextIOWrapper(content, encoding="utf-8-sig") as file:
            while line := file.readline(_LINE_CHARACTERS):
                if len(line) == _LINE_CHARACTERS:
                    raise path.refusal(None, f"a line is longer than {_LINE_CHARACTERS:,} characters")
                yield line
    except UnicodeDecodeError as error:
        raise path.refusal(None, "the text is not UTF-8; save it as CSV in UTF-8") from error


def split_cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def count_cells(cells: list[str]) -> int:
    """How many cells there are before the empty ones at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _decimals(cell: str) -> int:
    """How many characters follow the decimal mark, or -1 if there is none."""
    at = max(cell.rfind("."), cell.rfind(","))
    return len(cell) - at - 1 if at >= 0 else -1


def _is_stump(cell: str, fewest_decimals: float) -> bool:
    return cell[-1:] in "+-eE.," or _decimals(cell) < fewest_decimals < math.inf
