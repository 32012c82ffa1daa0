"""The tables that `boardyard export` makes of a trace, which say all that the trace was."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from pydantic import ValidationError

from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.tables.headings import Column
from boardyard.readers.tables.mistake import TableError
from boardyard.readers.tables.rows import Rows
from boardyard.readers.tables.table import Table
from boardyard.sources import Source, weakest
from boardyard.traces.chunk import CLIPPED, Chunk, Grid, Times
from boardyard.traces.headings import COUNT, FACTS, IS_CLIPPED, SOURCE, TIME
from boardyard.traces.histogram import histogram_chunks
from boardyard.wire.reports import TraceSpec

_ROUNDING = 2
"""Nanoseconds by which a time may be off its grid."""


def is_exported(columns: Sequence[Column]) -> bool:
    headings = [column.heading for column in columns]
    if headings[2:3] != [SOURCE] or not {IS_CLIPPED, *FACTS.values()}.issuperset(headings[3:]):
        return False
    return (headings[0] == TIME or headings[1] == COUNT) and set(columns[2].cells) <= set(Source)


def source_of(columns: Sequence[Column]) -> Source:
    return weakest(Source.MEASURED, *map(Source, columns[2].cells))


def read_exported(table: Table, columns: Sequence[Column], into: Measurement) -> Iterator[tuple[str, Chunk]]:
    named, histogram = {column.heading: column for column in columns}, columns[0].heading != TIME
    value = columns[0 if histogram else 1]
    parts = re.fullmatch(r"(.*?)(?: \(([^()]*)\))?", table.headings[value.index], re.DOTALL)
    given = {
        key: named[heading].cells[0] for key, heading in FACTS.items() if heading in named and named[heading].cells
    }
    try:
        spec = TraceSpec(
            name=re.sub(r"^[^/]+/(?=(power|current|voltage|latency)\b)", "", parts[1] if parts else ""),  # the role
            unit=(parts and parts[2]) or "",
            source=source_of(columns),
            histogram=histogram,
            **{key: cell.replace(",", ".") for key, cell in given.items()},
        )
    except ValidationError as error:
        raise TableError(f"the trace's {error.errors()[0]['loc'][0]} is wrong: {error.errors()[0]['msg']}") from None
    into.traces, into.format = [spec], f"Boardyard {table.kind}"
    into.understood += [*table.understood, f"The trace {spec.name} is {value.title}, and is {spec.source}."]
    other = columns[1] if histogram else named.get(IS_CLIPPED)
    rows = Rows(table, [] if histogram else columns[:1], [value, *filter(None, [other])], None, Options(), into)

    def chunks() -> Iterator[tuple[str, Chunk]]:
        for times, values in rows:
            codes, others = values[value.key], None if other is None else values[other.key]
            if histogram and others is not None:
                yield from histogram_chunks(spec.name, codes, others)
                continue
            chunk = Chunk(codes, times, None if others is None else np.where(others == 1, CLIPPED, 0).astype(np.uint8))
            yield from ((spec.name, one) for one in (_regular(chunk, 1e9 / spec.rate) if spec.rate else [chunk]))

    return chunks()


def _regular(chunk: Chunk, period: float) -> Iterator[Chunk]:
    """In stretches without a hole. The empty row that marks a hole is no sample, and may be shorter than one."""
    times = chunk.times()
    cuts = (np.flatnonzero(np.abs(np.diff(times) - period) > period / 4 + 1) + 1).tolist()
    for first, after in zip([0, *cuts], [*cuts, len(times)], strict=True):
        marked = after < len(times) and bool(np.isnan(chunk.codes[after - 1]))
        yield from _on_grids(chunk[first : after - marked], period)


def _on_grids(chunk: Chunk, period: float) -> Iterator[Chunk]:
    """A meter's clock drifts, so its true period is near the declared one, and changes now and then."""
    times: Times = chunk.times()
    if not len(times):
        return
    for tried in (period, float(times[-1] - times[0]) / max(len(times) - 1, 1)):
        grid = Grid(int(times[0]), tried)
        if np.abs(grid.times(np.arange(len(times))) - times).max() <= _ROUNDING:
            yield Chunk(chunk.codes, grid, chunk.flags)
            return
    for half in (chunk[: len(times) // 2], chunk[len(times) // 2 :]):
        yield from _on_grids(half, period)
