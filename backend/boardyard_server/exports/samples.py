"""A trace as a table, one row a sample, in the form that `boardyard import` reads. A histogram has one row a bin."""

from collections.abc import Iterator
from itertools import chain
from uuid import UUID

import numpy as np
import polars as pl

from boardyard.traces.chunk import Chunk
from boardyard.wire.traces import TraceInfo
from boardyard_server.backend import Backend
from boardyard_server.exports.readings import Block, Reading, choose, reading
from boardyard_server.exports.tables import as_csv, as_parquet
from boardyard_server.traces.histograms import bins

_MAINS = ("power", "current", "latency")
_TIME, _COUNT, _SOURCE, _CLIPPED = "time (s)", "count", "source", "clipped"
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
    heading = f"{info.name} ({info.unit})" if info.unit else info.name
    if heading in (_TIME, _COUNT, _SOURCE, _CLIPPED):
        heading = f"trace.{heading}"
    source = pl.lit(info.source.value, pl.Enum([info.source.value])).alias(_SOURCE)
    if info.histogram:
        table = pl.DataFrame(dict(zip((heading, _COUNT), bins(span.trace), strict=True))).with_columns(source)
        return chain([table.head(0)], table.iter_slices(_BINS_IN_A_FRAME))
    any_clipped = span.entries["clipped"].any()

    def frame(block: Block) -> pl.DataFrame:
        values = pl.Series(block.values)
        if block.missing.any():
            values = values.scatter(np.flatnonzero(block.missing), None)
        table = pl.DataFrame({_TIME: block.times / 1e9, heading: values}).with_columns(source)
        return table.with_columns(pl.Series(_CLIPPED, block.clipped)) if any_clipped else table

    nothing = span.block(Chunk(np.empty(0, info.dtype), np.empty(0, np.int64)))
    return map(frame, chain([nothing], span.blocks()))
