"""Finding the header and the separator of delimited text, under any title rows."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from boardyard.readers.lines import Line
from boardyard.readers.options import Options
from boardyard.readers.tables.headings import is_number, is_unit, parse_headings, unit_of
from boardyard.readers.tables.mistake import TableError

TITLE_LINES = 200
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_MOST_COLUMNS = 1000
_MOMENT = re.compile(r"\d[:/-]\d")


@dataclass(frozen=True)
class Header:
    line: int
    """The last line before the rows, or 0."""
    separator: str
    headings: list[str]
    own: list[str]
    """The cells of the file's header, which may come again further down."""


def split_cells(line: str, separator: str) -> list[str]:
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:  # a cell of over 128 KiB
        return [line]


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells at the end."""
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return cells[:width]


def find_header(lines: Sequence[Line], options: Options) -> Header:
    filled = [line for line in lines if line.text.strip(' \t,;|"')]
    found = _by_option(filled, split_cells(options.columns, ",")) if options.columns else _by_headings(filled, options)
    if len(found.headings) > _MOST_COLUMNS:
        raise TableError(f"the table has {len(found.headings):,} columns; the limit is {_MOST_COLUMNS:,}", found.line)
    return found


def _by_headings(lines: Sequence[Line], options: Options) -> Header:
    """Titles can look like headers, so the best is taken: one with a clock, and with samples right under it."""
    best, best_rank = None, 0
    for at, line in enumerate(lines[:TITLE_LINES]):
        separator = _separator(line.text)
        own = trimmed(split_cells(line.text, separator))
        if any(map(_is_value, own)):
            continue
        below = (other for other in lines[at + 1 : at + TITLE_LINES] if not other.text.startswith("#"))
        last, headings = line, own
        row = split_cells(under.text, separator) if (under := next(below, None)) else []
        if under and any(map(is_unit, row)) and not any(map(_is_value, row)):
            units = [cell.strip("()[]- ") for cell in row] + [""] * len(own)
            if all(len(unit) < 14 and " " not in unit and "(" not in unit for unit in units):
                last, headings = under, _with_units(own, units, under.number)
                row = split_cells(under.text, separator) if (under := next(below, None)) else []
        columns = parse_headings(headings[:_MOST_COLUMNS])
        has_clock = len(own) > 1 and any(column.is_clock for column in columns)
        has_unit = any(column.unit in ("W", "A", "V", "J", "s") for column in columns)
        has_rows = any(map(_is_value, row)) and (len(row) > 1) == (len(own) > 1 or separator in line.text)
        if has_clock and has_rows:
            times = [row[column.index] for column in columns if column.is_clock and column.index < len(row)]
            has_rows = any(not time or re.search(r"\d", time) for time in times)
        named = options.column or options.time_column or options.unit or any(column.quantity for column in columns)
        if not (has_clock or (has_rows and (has_unit or named))):
            continue
        rank = 1 + 4 * has_rows + 2 * has_clock + has_unit
        if rank > best_rank:
            best, best_rank = Header(last.number, separator, headings, own), rank
        if has_rows and has_clock and has_unit:
            break
    if best is None:
        raise TableError(
            'no header names a time and a quantity with its unit, as "time (s),power (mW)" does, between commas, '
            "semicolons, tabs or bars; if this is a table, give its headings with --columns"
        )
    return best


def _with_units(headings: list[str], units: list[str], line: int) -> list[str]:
    joined = []
    for column, unit in zip(parse_headings(headings), units, strict=False):
        if column.unit and is_unit(unit) and unit_of(unit) != (column.factor, column.unit):
            raise TableError(
                f"{column.title} has another unit, {unit}, under it; give the headings with --columns", line
            )
        joined.append(f"{column.heading} ({unit})" if unit and not column.unit else column.heading)
    return joined


def _by_option(lines: Sequence[Line], headings: list[str]) -> Header:
    own: list[str] = []
    for line in lines[:TITLE_LINES]:
        for separator in ";\t|,":
            cells = trimmed(split_cells(line.text, separator))
            if len(cells) in (len(headings), 2 * len(headings)) and not line.text.startswith("#"):
                if any(map(_is_value, cells)):
                    return Header(line.number - 1, separator, headings, own)
                own = cells
    raise TableError(f"--columns gives {len(headings)} headings, and no row of numbers has that many cells")


def _separator(text: str) -> str:
    outside = re.sub(r'"[^"]*"|\([^()]*\)|\[[^\[\]]*\]', "", text)
    # A heading may well hold a comma, and hardly any other separator.
    return max("\t;|", key=outside.count) if re.search("[\t;|]", outside.strip()) else ","


def _is_value(cell: str) -> bool:
    return is_number(cell) or (_MOMENT.search(cell[:40]) is not None and cell[0].isdigit())
