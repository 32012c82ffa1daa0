"""Choosing the column of times, and settling every column's unit."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from boardyard.readers.options import Options
from boardyard.readers.tables.dates import is_moment
from boardyard.readers.tables.headings import Column, is_number, unit_of
from boardyard.readers.tables.mistake import TableError

_SPANS = r"\w+time|dur\w*|dauer|delta|dt|interval|period|step|delay|length|window|real|user|wall|total"


def titles(columns: Sequence[Column]) -> str:
    more = f" and {len(columns) - 6} more" if len(columns) > 6 else ""
    return ", ".join(column.title for column in columns[:6]) + more


def find(columns: Sequence[Column], given: str, flag: str) -> list[Column]:
    """By heading, with or without its unit, by rail, or by number."""
    name = "_".join(re.findall(r"[^\W_]+", given.lower()))
    for found in (
        [column for column in columns if column.heading.lower() == given.strip().lower()],
        [column for column in columns if column.name == name],
        [column for column in columns if column.rail == name and column.unit in ("W", "A", "J")],
        [column for column in columns if str(column.index + 1) == given],
    ):
        if found:
            return found
    raise TableError(f'{flag} "{given}" is none of the columns {titles(columns)}')


def holds_moments(column: Column) -> bool:
    return any(is_moment(cell) and not is_number(cell) for cell in column.cells[:5])


def choose_clock(columns: Sequence[Column], options: Options) -> list[Column]:
    """The column of times, after that of their dates if there is one. Nothing with `--rate`."""
    if options.rate:
        if options.time_column or options.time_unit:
            raise TableError("--rate is for rows without times, so it goes with neither --time-column nor --time-unit")
        return []
    if options.time_column:
        clock = find(columns, options.time_column, "--time-column")[0]
    else:
        found = [column for column in columns if column.is_clock]
        found = found or [column for column in columns if holds_moments(column)]
        if not found and _may_be_clock(columns[0]):
            found = list(columns[:1]) * any(column.unit in ("W", "A", "J") for column in columns)
        if not found and len(columns) == 1 and all(re.search(r"\d +-?\d", cell) for cell in columns[0].cells[:5]):
            raise TableError("spaces separate the cells; save the file with commas, semicolons or tabs between them")
        if not found:
            raise TableError(
                f"none of the columns {titles(columns)} is named as a time; name it with --time-column, "
                "or give --rate if the rows have none"
            )
        clock = max(found, key=_merit)
    if not clock.cells:
        raise TableError(f"no samples follow the header: {clock.title} is empty")
    if holds_moments(clock):
        if options.time_unit:
            raise TableError(f"--time-unit is for times that are numbers, and {clock.title} holds {clock.cells[0]!r}")
        dates = [c for c in columns if "date" in c.words and holds_moments(c) and ":" not in c.cells[0]]
        return [*dates[:1], clock] if re.match(r"\d+:", clock.cells[0]) else [clock]
    if options.time_unit:
        clock = clock.in_unit(options.time_unit)
        if clock.unit != "s":
            raise TableError(f'--time-unit "{options.time_unit}" is not a unit of time, such as s, ms or us')
    return [clock if clock.unit == "s" else replace(clock, unit="", factor=1.0)]


def runs_forward(column: Column) -> bool:
    """Whether the first cells could be a clock's, which seldom steps back. `time (ms)` may also be a latency."""
    numbers = [float(cell.replace(",", ".")) for cell in column.cells if re.fullmatch(r"-?\d+([.,]\d+)?", cell)]
    back = sum(b < a for a, b in pairwise(numbers))
    return not numbers or (back <= len(numbers) // 10 and len(set(numbers)) > 1)


def _may_be_clock(first: Column) -> bool:
    """As `Zeit (s)` is. How long each row took is not, even where it grows from row to row."""
    unknown = len(first.words) == 1 and not first.quantity and not re.fullmatch(_SPANS, first.words[0])
    return first.unit == "s" and unknown and runs_forward(first)


def _merit(column: Column) -> tuple[bool, int]:
    if holds_moments(column):
        return True, 2 if ":" in column.cells[0] else 0
    return bool(column.cells) and runs_forward(column), 3 if column.unit == "s" else 1


def settle_units(columns: Sequence[Column], options: Options, assumed: list[str], *, known_tool: bool) -> list[Column]:
    """Of the columns besides the clock."""
    changed = {column.key: column.in_unit(options.unit) for column in _given_unit(columns, options) if options.unit}
    columns = [changed.get(column.key, column) for column in columns]
    capitals = all(column.heading == column.heading.upper() for column in columns)
    for column in columns:
        if column.says_mega and not known_tool and not (capitals and len(column.heading) > len(column.written)):
            raise TableError(
                f"{column.title} could be in m{column.written[1:]} or in {column.written}, a billion times more; "
                "say which with --unit"
            )
        if column.written and column.suffix and unit_of(column.suffix) != (column.factor, column.unit):
            raise TableError(f"the cells under {column.title} are in {column.suffix}; say which is right with --unit")
    if doubtful := [column for column in columns if column.may_be_mega]:
        assumed.append(f"The M in {titles(doubtful)} is milli, as the header has lost its letter case (--unit).")
    return columns


def _given_unit(columns: Sequence[Column], options: Options) -> list[Column]:
    if not options.unit:
        return []
    unit = unit_of(options.unit)[1]
    if options.column:
        found = find(columns, options.column, "--column")
        return [column for column in found if column.unit == unit] or found[:1]
    bare = [column for column in columns if not column.unit and column.is_numeric]
    alike = [column for column in columns if column.unit == unit]
    for found in (
        [column for column in bare if column.quantity == unit] + [c for c in alike if c.may_be_mega],
        alike if len({column.written for column in alike}) == 1 else [],
        bare if len(bare) == 1 else [],
        list(columns) if len(columns) == 1 else [],
    ):
        if found:
            return found
    raise TableError(f"--unit could be that of any of {titles(columns)}; say which with --column")
