"""Frames with the same columns as one CSV or Parquet file. There is always a first frame, if only an empty one."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

import polars as pl
lazy import pyarrow.parquet

_FORMULA = r"^(?:[\t\r\n]|\s*[-=+@\x{FF0B}\x{FF0D}\x{FF1D}\x{FF20}])"
"""Spreadsheets trim a cell first, and some take the full-width signs too."""
_NUMBER = r"^[-+][0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?$"
_ROW_GROUP_BYTES = 4 << 20
_METADATA_VERSION = 1


def as_csv(frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    for number, frame in enumerate(frames):
        if number == 0:
            headings = pl.DataFrame([pl.Series(str(place), [name]) for place, name in enumerate(frame.columns)])
            yield _lines(headings)
        yield _lines(frame)


def _lines(frame: pl.DataFrame) -> bytes:
    """Text that a spreadsheet would run gets an apostrophe before it. A number stays a number, whatever its sign."""
    texts = pl.col(pl.String)
    suspects = frame.select(texts.str.contains(_FORMULA).any())
    for cell in (pl.nth(frame.get_column_index(one.name)) for one in suspects if one.any()):
        runs = cell.str.contains(_FORMULA) & ~cell.str.contains(_NUMBER)
        frame = frame.with_columns(pl.when(~runs).then(cell).otherwise("'" + cell))
    lines = io.BytesIO()
    frame.write_csv(lines, include_header=False, datetime_format="%Y-%m-%dT%H:%M:%S%.6fZ")
    return lines.getvalue()


def as_parquet(frames: Iterator[pl.DataFrame], about: Mapping[str, object]) -> Iterator[bytes]:
    """`about` becomes the file's metadata under the key `boardyard`, as JSON. Only the last piece makes it readable."""
    first, sink = next(frames), _Sink()
    schema = first.head(0).to_arrow().schema
    floats = [name for name, dtype in first.schema.items() if dtype.is_float()]
    writer = pyarrow.parquet.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=[name for name in first.columns if name not in floats],
        use_byte_stream_split=floats,
    )
    with writer:
        writer.add_key_value_metadata({"boardyard": json.dumps({"version": _METADATA_VERSION, **about})})
        for group in _row_groups(chain([first], frames)):
            writer.write_table(group.to_arrow())
            yield sink.take()
    yield sink.take()


def _row_groups(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    group, size = [], 0.0
    for frame in frames:
        group.append(frame)
        if (size := size + frame.estimated_size()) >= _ROW_GROUP_BYTES:
            yield pl.concat(group)
            group, size = [], 0
    if group:
        yield pl.concat(group)


class _Sink(io.BytesIO):
    """Arrow counts its place in the file itself, so what it has written can be taken away."""

    def take(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written
