"""Plain CSV: a column of times and columns of power, current or voltage, with units in the header.

Each becomes a trace of events. Rows stay in the file's order, whatever their times.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice

import numpy as np

from boardyard.errors import InputError
from boardyard.readers.columns import QUANTITIES, Layout, lay_out, looks_like_header, parse_headings
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.rows import Header, Rows, count_cells, read_lines, split_cells
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import Chunk
from boardyard.wire.reports import TraceSpec

NAME = "table"
OPTIONS = ()

_SEPARATORS = ",;\t|"
_TITLE_LINES = 200
_BLOCK_ROWS = 1 << 13


def recognises(head: bytes) -> bool:
    return bool(head) and b"\0" not in head


def read(path: SourceFile, options: Options) -> Measurement:
    header = _find_header(path)
    layout = header.layout
    units = {name: unit for unit, name in QUANTITIES.items()}
    traces = [TraceSpec(name=name, unit=units[name], scale=column.factor) for name, column in layout.values.items()]
    if layout.multiplies:
        scale = layout.values["current"].factor * layout.values["voltage"].factor
        traces.insert(0, TraceSpec(name="power", unit="W", scale=scale))
    notes = list(layout.notes)
    return Measurement(traces, _chunks(Rows(path, header, notes), layout), notes)


def _chunks(rows: Rows, layout: Layout) -> Iterator[tuple[str, Chunk]]:
    samples = rows.samples()
    while block := list(islice(samples, _BLOCK_ROWS)):
        times = np.array([time for time, _ in block], np.int64)
        columns = dict(zip(layout.values, np.array([values for _, values in block]).T.copy(), strict=True))
        if layout.multiplies:
            yield "power", Chunk(columns["current"] * columns["voltage"], times)
        for name, codes in columns.items():
            yield name, Chunk(codes, times)


def _find_header(path: SourceFile) -> Header:
    mistake = None
    with closing(read_lines(path)) as lines:
        for number, line in enumerate(islice(lines, _TITLE_LINES), 1):
            for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
                cells = split_cells(line, separator)
                if looks_like_header(columns := parse_headings(cells)):
                    try:
                        return Header(number, separator, count_cells(cells), lay_out(columns))
                    except InputError as error:
                        # A title can look like a header, so the search goes on.
                        mistake = path.refusal(number, str(error))
                    break
    raise mistake or path.refusal(
        None,
        'no header names a time and a power, current or voltage with their units, as "time (s),power (mW)" '
        "does; cells are separated by commas, semicolons, tabs or bars",
    )
