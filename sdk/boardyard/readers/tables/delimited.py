"""CSV and its kin.

Each block takes the fastest way that can read it: Polars straight to numbers, Polars to text, or Python's `csv`.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import islice

lazy import polars as pl

from boardyard.readers.lines import NOT_UTF8, Line, read_lines
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.readers.tables.blocks import Block, join_pairs, read_blocks
from boardyard.readers.tables.header import SEPARATORS, TITLE_LINES, Header, find_header, split_cells, trimmed
from boardyard.readers.tables.mistake import TableError
from boardyard.readers.tables.numbers import Numbers
from boardyard.readers.tables.table import SAMPLE_ROWS, Table
from boardyard.readers.tables.traces import TABLE_OPTIONS, measure

NAME = "table"
OPTIONS = TABLE_OPTIONS

_SAMPLE_CHARACTERS = 2 << 20
_USUAL_MISSING = ["N/A", "NA", "null", "None", "-"]
_PAIR = re.compile(r"-?\d+\.\d+(?:[eE][-+]?\d+)?")


def recognises(head: bytes) -> bool:
    return b"\0" not in head.rstrip(b"\0")


def read(source: SourceFile, options: Options) -> Measurement:
    return measure(source, options, lambda into: _Text(source, options, into).table())


class _Text:
    def __init__(self, source: SourceFile, options: Options, into: Measurement) -> None:
        self._source, self._notes = source, into.notes
        lines = _first_lines(source)
        self._header = header = find_header(lines, options)
        self._width = len(header.headings)
        under = [line for line in lines[header.line :] if not line.text.startswith("#")]
        if len(under) > 1 and not under[-1].ended:
            under.pop()
        rows = [split_cells(line.text, header.separator) for line in under]
        self._fields = min(max([self._width, *map(len, rows)]), 2 * self._width + 64)
        """With the empty ones that rows may end in."""
        rows = [row for row in rows if any(row) and not _is_header(row, header)]
        self._paired = options.decimal != "point" and _are_pairs(rows, self._width)
        if self._paired:
            rows = [_joined(row) for row in rows]
            self._fields -= self._width
        self._sample = [(row + [""] * self._width)[: self._width] for row in rows]
        self._numbers = Numbers(header.separator, "point" if self._paired else options.decimal, into.assumed)
        self._gaps_are_lines = self._width == 1
        self._repeats = 0
        self._missing: list[str] | None = None
        """Looking for these takes time, so it starts with the first block that is not all numbers."""

    def table(self) -> Table:
        header = self._header
        understood = [f"Cells are separated by {SEPARATORS[header.separator]}, from line {header.line + 1}."]
        if self._paired:
            understood.append("The separator is the decimal mark too, so each number is two cells.")
        kind = "TSV" if header.separator == "\t" else "CSV"
        return Table(kind, header.line or None, header.headings, self._sample, self._numbers, self._frames, understood)

    def _frames(self, wanted: Mapping[int, pl.DataType]) -> Iterator[pl.DataFrame]:
        names = ["line", *map(str, wanted)]
        for block in read_blocks(self._source, self._header, self._width * (1 + self._paired), self._notes):
            if self._paired:
                block = block._replace(data=join_pairs(block, self._width, self._header.separator))
            frame = self._as_numbers(block, wanted)
            if frame is None:
                frame = self._by_polars(block, {})
                frame = self._tidied(self._by_csv(block) if frame is None else frame, wanted)
            if not self._gaps_are_lines and frame["0"].has_nulls():
                frame = frame.filter(pl.any_horizontal(pl.exclude("line").is_not_null()))
            yield frame.select(names)
        if self._repeats:
            self._notes.append(f"Rows that repeat the header are left out: {self._repeats:,}.")

    def _as_numbers(self, block: Block, wanted: Mapping[int, pl.DataType]) -> pl.DataFrame | None:
        # Polars takes a point for a decimal mark whatever it is told.
        if self._numbers.mark != "point" and b"." in block.data:
            return None
        frame = self._by_polars(block, wanted)
        if frame is None and not self._missing:
            self._missing = _USUAL_MISSING
            frame = self._by_polars(block, wanted)
        return frame

    def _by_polars(self, block: Block, types: Mapping[int, pl.DataType]) -> pl.DataFrame | None:
        """None unless each line is one row that fits under the header."""
        try:
            frame = pl.read_csv(
                block.data,
                has_header=False,
                separator=self._header.separator,
                quote_char='"' if b'"' in block.data else None,
                schema={str(index): types.get(index, pl.String()) for index in range(self._fields)},
                decimal_comma=bool(types) and self._numbers.mark == "comma",
                null_values=self._missing if types else None,
                missing_columns="insert",
            )
        except pl.exceptions.PolarsError:
            return None
        beyond = frame.get_columns()[self._width :]
        if frame.height != block.lines or any(cells.str.contains(r"\S").any() for cells in beyond):
            return None
        return frame.with_columns(line=pl.int_range(block.first, block.first + block.lines))

    def _by_csv(self, block: Block) -> pl.DataFrame:
        try:
            text = io.StringIO(block.data.decode(), newline="")
        except UnicodeDecodeError as error:
            raise TableError(NOT_UTF8, block.first + block.data.count(b"\n", 0, error.start)) from error
        lines = ("\n" if line.startswith("#") else line for line in text)
        reader = csv.reader(lines, delimiter=self._header.separator, skipinitialspace=True, strict=True)
        rows, line = [], block.first
        try:
            for cells in reader:
                if len(cells) > self._width and (count := len(trimmed([cell.strip() for cell in cells]))) > self._width:
                    raise TableError(
                        f"the row has {count} cells and the header {self._width}; if commas mark decimals or "
                        "thousands too, save the file with semicolons between cells",
                        line,
                    )
                rows.append([line, *cells[: self._width], *[""] * (self._width - len(cells))])
                line = block.first + reader.line_num
        except csv.Error as error:
            raise TableError("a quote in this row is not closed where its cell ends", line) from error
        schema = {"line": pl.Int64} | dict.fromkeys(map(str, range(self._width)), pl.String)
        return pl.DataFrame(rows, schema, orient="row")

    def _tidied(self, frame: pl.DataFrame, wanted: Mapping[int, pl.DataType]) -> pl.DataFrame:
        """Without comments, repeated headers and the spaces around cells."""
        own = self._header.own
        cells = pl.exclude("line").str.strip_chars(' \t\r"\N{ZERO WIDTH NO-BREAK SPACE}')
        frame = frame.with_columns(pl.when(cells != "").then(cells))
        if own:
            # Another header would put other quantities under the same indexes.
            headings = [heading for heading in own if heading]
            suspects = frame.filter(pl.any_horizontal(pl.col(str(index)).is_in(headings) for index in wanted))
            for line, *row in suspects.select("line", *map(str, range(self._width))).iter_rows():
                if not _is_header([cell or "" for cell in row], self._header):
                    raise TableError("a second header with other columns starts here; import each table alone", line)
            self._repeats += suspects.height
            if suspects.height:
                frame = frame.filter(~pl.col("line").is_in(suspects["line"].implode()))
        comment = pl.col("0").str.contains("^#( |$)").fill_null(False)
        return frame.filter(~comment) if frame.select(comment.any()).item() else frame


def _first_lines(source: SourceFile) -> list[Line]:
    lines, size = [], 0
    with closing(read_lines(source)) as all_lines:
        for line in islice(all_lines, TITLE_LINES + SAMPLE_ROWS):
            lines.append(line)
            if (size := size + len(line.text)) > _SAMPLE_CHARACTERS:
                break
    return lines


def _is_header(row: list[str], header: Header) -> bool:
    # Joining pairs drops spaces.
    return "\0".join(trimmed(row)).replace(" ", "") == "\0".join(header.own).replace(" ", "")


def _joined(row: list[str]) -> list[str]:
    return [f"{whole}.{part}" for whole, part in zip(row[::2], row[1::2], strict=False)]


def _are_pairs(rows: list[list[str]], width: int) -> bool:
    numeric = [cells for row in rows[:50] if re.fullmatch(r"-?\d+", (cells := trimmed(row))[0])]
    pairs = sum(len(row) == 2 * width and all(map(_PAIR.fullmatch, _joined(row))) for row in numeric)
    return pairs > len(numeric) / 2
