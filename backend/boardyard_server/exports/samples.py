"""A trace as a table, one row a sample, in the form that `boardyard import` reads. A histogram has one row a bin."""

from collections.abc import Iterator
from itertools import chain
from uuid import UUID

import numpy as np
import polars as pl

from boardyard.traces.chunk import Chunk
from boardyard.traces.headings import COUNT, FACTS, IS_CLIPPED, SOURCE, TIME, heading_of
from boardyard.wire.traces import TraceInfo
from boardyard_server.backend import Backend
from boardyard_server.exports.readings import Reading, choose, reading
from boardyard_server.exports.tables import as_csv, as_parquet
from boardyard_server.traces.histograms import bins

_MAINS = ("power", "current", "latency")
_BINS_IN_A_FRAME = 1 << 16


def csv(
    backend: Backend, run_id: UUID, trace: str | None = None, start: float | None = None, stop: float | None = None
) -> Iterator[bytes]:
    info = choose(backend, run_id, trace, _MAINS)
    with reading(backend, run_id, info.name, start, stop) as span:
        # Whoever reads the text gets a float64, so it needs all the digits of one to be the same number.
        yield from as_csv(frame.cast({pl.Float32: pl.Float64}) for frame in _frames(info, span))


def parquet(
    backend: Backend, run_id: UUID, trace: str | None = None, start: float | None = None, stop: float | None = None
) -> Iterator[bytes]:
    info = choose(backend, run_id, trace, _MAINS)
    about = info.model_dump(mode="json", include={"name", "unit", "source", "rate", "voltage", "scope"})
    with reading(backend, run_id, info.name, start, stop) as span:
        yield from as_parquet(_frames(info, span), {"run": str(run_id), "trace": about})


def _frames(info: TraceInfo, span: Reading) -> Iterator[pl.DataFrame]:
    heading = heading_of(info.name, info.unit)
    source = pl.lit(info.source.value, pl.Enum([info.source.value])).alias(SOURCE)
    if info.histogram:
        table = pl.DataFrame(dict(zip((heading, COUNT), bins(span.trace), strict=True))).with_columns(source)
        yield from chain([table.head(0)], table.iter_slices(_BINS_IN_A_FRAME))
        return
    any_clipped = span.entries["clipped"].any()
    facts = [pl.Series(name, [fact]) for key, name in FACTS.items() if (fact := getattr(info, key)) is not None]
    nothing = span.block(Chunk(np.empty(0, info.dtype), np.empty(0, np.int64)))
    for number, block in enumerate(chain([nothing], span.blocks())):
        values = pl.Series(block.values)
        if block.missing.any():
            values = values.scatter(np.flatnonzero(block.missing), None)
        clipped = [pl.Series(IS_CLIPPED, block.clipped.view(np.uint8))] if any_clipped else []
        firsts = [
            one.extend_constant(None, len(values) - 1) if number == 1 else one.clear(len(values)) for one in facts
        ]
        yield pl.DataFrame({TIME: block.times / 1e9, heading: values}).with_columns(source, *clipped, *firsts)
