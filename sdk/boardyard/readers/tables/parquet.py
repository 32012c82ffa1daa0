"""Parquet. Units are in the columns' names, as in any table; a column of times may also be of a temporal type."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

lazy import polars as pl

from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.readers.tables.header import split_cells
from boardyard.readers.tables.mistake import TableError
from boardyard.readers.tables.numbers import Numbers
from boardyard.readers.tables.table import SAMPLE_ROWS, Table
from boardyard.readers.tables.traces import TABLE_OPTIONS, measure

NAME = "parquet"
OPTIONS = TABLE_OPTIONS

_BLOCK_CELLS = 1 << 22
_BYTES_A_CELL = 2
"""Towards the limit on size: the least that the table would take as text."""


def recognises(head: bytes) -> bool:
    return head.startswith(b"PAR1")


def read(source: SourceFile, options: Options) -> Measurement:
    return measure(source, options, partial(_table, source, options))


def _table(source: SourceFile, options: Options, into: Measurement) -> Table:
    with _opened(source) as path:
        scan = _scan(path)
        schema = scan.collect_schema()
        count: int = scan.select(pl.len()).collect().item()
        source.check_size(count * len(schema) * _BYTES_A_CELL)
        texts = (_plain(index, dtype).cast(pl.String).fill_null("") for index, dtype in enumerate(schema.dtypes()))
        sample = [[cell.strip() for cell in row] for row in scan.head(SAMPLE_ROWS).select(texts).collect().iter_rows()]
    headings = [f"{name} (ns)" if dtype == pl.Duration else name for name, dtype in schema.items()]
    if options.columns:
        headings = split_cells(options.columns, ",")
        if len(headings) != len(schema):
            raise TableError(f"--columns gives {len(headings)} headings, and the table has {len(schema)} columns")

    def frames(wanted: Mapping[int, pl.DataType]) -> Iterator[pl.DataFrame]:
        rows, dtypes = max(1, _BLOCK_CELLS // max(4, len(wanted))), schema.dtypes()
        with _opened(source) as path:
            chosen = _scan(path).select(_plain(index, dtypes[index]) for index in wanted)
            for start in range(0, count, rows):
                frame = chosen.slice(start, rows).collect()
                yield frame.with_columns(line=pl.int_range(start + 1, start + 1 + frame.height))
                source.advance(min(1, (start + rows) / count))

    return Table("Parquet", None, headings, sample, Numbers(",", options.decimal, into.assumed), frames)


def _plain(index: int, dtype: pl.DataType) -> pl.Expr:
    """A column as numbers, moments or text."""
    cells = pl.nth(index)
    if dtype == pl.Duration:
        cells = cells.dt.total_nanoseconds()
    elif dtype.is_nested() or dtype in (pl.Binary, pl.Null):
        cells = pl.repeat(None, pl.len(), dtype=pl.String)
    elif not (dtype.is_numeric() or dtype == pl.Datetime):
        cells = (cells.dt.to_string("%T%.f") if dtype == pl.Time else cells.cast(pl.String)).str.strip_chars()
    return cells.alias(str(index))


def _scan(path: Path) -> pl.LazyFrame:
    return pl.scan_parquet(path, glob=False, hive_partitioning=False, low_memory=True)


@contextmanager
def _opened(source: SourceFile) -> Iterator[Path]:
    with ExitStack() as stack:
        try:
            yield stack.enter_context(source.on_disk())
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0][:200]
            raise TableError(f"the Parquet file is damaged or cut off ({cause})") from error
