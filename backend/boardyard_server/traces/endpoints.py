"""Questions about a trace, live or sealed. Times are seconds from the run's start; a span excludes its stop."""

import asyncio
import struct
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Annotated
from uuid import UUID

import numpy as np
from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from boardyard.errors import InputError
from boardyard.traces.chunk import MAX_CLOCK, Times, clock_at, decode
from boardyard.wire.traces import BinsBody, IntegralBody, OverviewBody, QuantilesBody, RegionSpans, TraceInfo
from boardyard_server.backend import Backend
from boardyard_server.runs.crews import origins, qualified
from boardyard_server.runs.service import find_run
from boardyard_server.traces.detached import detached
from boardyard_server.traces.histograms import bins, need_times
from boardyard_server.traces.measure import measure
from boardyard_server.traces.overview import overview
from boardyard_server.traces.regions import calls_of, spans_of
from boardyard_server.traces.service import describe_traces, find_trace, open_trace, traces_of
from boardyard_server.traces.streams import Readers, plain_records
from boardyard_server.traces.summary import finite, quantiles
from boardyard_server.traces.view import TraceView
from boardyard_server.web.binary import BINARY_ANSWER, ClosingResponse
from boardyard_server.web.dependencies import TheBackend

router = APIRouter(prefix="/runs/{run_id}", tags=["traces"])
Seconds = Annotated[float | None, Query(allow_inf_nan=False)]
Points = Annotated[int, Query(ge=2, le=100_000)]
_INTEGRAL_UNITS = {"W": "J", "A": "C", "": "s"}
_readers = Readers()
_region_worker = ThreadPoolExecutor(1, "regions")


@dataclass(frozen=True)
class _Span:
    start: float | None
    stop: float | None

    def on(self, trace: TraceView) -> tuple[int, int]:
        """On the trace's clock. An end that was left out is the trace's own."""
        start = trace.start if self.start is None else clock_at(self.start, trace.origin)
        stop = trace.stop if self.stop is None else clock_at(self.stop, trace.origin)
        return start, max(start, stop)


async def _span(start: Seconds = None, stop: Seconds = None) -> _Span:
    if start is not None and stop is not None and start > stop:
        raise InputError(f"the span starts at {start} s, which is after its stop at {stop} s")
    return _Span(start, stop)


Span = Annotated[_Span, Depends(_span)]


@contextmanager
def _trace(backend: Backend, run_id: UUID, name: str, *, timed: bool = True) -> Iterator[TraceView]:
    with backend.snapshot() as db:
        trace = find_trace(db, backend.blobs, run_id, name)
        if timed:
            need_times(trace.spec)
        yield trace


def _seconds(times: Times, trace: TraceView) -> list[float]:
    return list(((times - trace.origin) / 1e9).tolist())


@router.get("/traces")
def list_traces(run_id: UUID, backend: TheBackend, name: str | None = None) -> list[TraceInfo]:
    with backend.snapshot() as db:
        _, crew = find_run(db, run_id)
        return describe_traces(db, crew, name)


@router.get("/trace/overview", response_model=OverviewBody)
def get_overview(run_id: UUID, name: str, span: Span, backend: TheBackend, points: Points = 2000) -> Response:
    """At least about half of `points` buckets, and never more; or the samples themselves, if they are that few."""
    with _trace(backend, run_id, name) as trace:
        found = overview(trace, *span.on(trace), points)
    cells, scale = found.cells, trace.spec.scale
    with np.errstate(all="ignore"):
        means = np.clip(cells["sum"] / cells["count"], cells["min"], cells["max"])
        body = OverviewBody.model_construct(
            width=found.width / 1e9,
            stop=(found.stop - trace.origin) / 1e9,
            times=_seconds(found.times, trace),
            min=(cells["min"] * scale).tolist(),
            mean=(means * scale).tolist(),
            max=(cells["max"] * scale).tolist(),
            count=cells["count"].tolist(),
            gap=found.gap.tolist(),
        )
    return Response(body.model_dump_json(), media_type="application/json")


@router.get("/trace/integral")
def get_integral(run_id: UUID, name: str, span: Span, backend: TheBackend) -> IntegralBody:
    """A regular sample holds for one period, and events are joined by lines. Nothing is assumed of a gap."""
    with _trace(backend, run_id, name) as trace:
        start, stop = span.on(trace)
        if span.stop is None and trace.spec.rate is None:
            stop = max(start, stop - 1)  # the last event itself, and not the nanosecond after it
        totals = measure(trace, np.array([start]), np.array([stop]))
    missing = (stop - start) / 1e9 - totals.covered
    return IntegralBody(
        value=finite(totals.integral) if totals.covered > 0 or start == stop else None,
        unit=_INTEGRAL_UNITS.get(trace.spec.unit, f"{trace.spec.unit}·s"),
        source=trace.spec.source,
        covered=totals.covered,
        missing=missing if missing > 0.75e-9 else 0,
    )


@router.get("/trace/quantiles")
def get_quantiles(
    run_id: UUID,
    name: str,
    backend: TheBackend,
    q: Annotated[list[Annotated[float, Field(ge=0, le=1)]], Query(min_length=1, max_length=1000)],
) -> QuantilesBody:
    """Of the whole trace, by nearest rank, within 0.05% of the true value."""
    with _trace(backend, run_id, name, timed=False) as trace:
        return QuantilesBody(values=[finite(value) for value in quantiles(trace, q)])


@router.get("/trace/bins")
def get_bins(run_id: UUID, name: str, backend: TheBackend) -> BinsBody:
    """Of a histogram trace."""
    with _trace(backend, run_id, name, timed=False) as trace:
        if not trace.spec.histogram:
            raise InputError(f'the trace "{name}" is not a histogram; ask for its samples or its quantiles')
        values, counts = bins(trace)
    return BinsBody.model_construct(values=values.tolist(), counts=counts.tolist())


@router.get("/trace/chunks", responses=BINARY_ANSWER, response_class=StreamingResponse)
def get_chunks(run_id: UUID, name: str, span: Span, backend: TheBackend) -> StreamingResponse:
    """The compressed chunks that touch the span, each after its length as a uint32, as the SDK reads them."""

    def frames(trace: TraceView, start: int, stop: int) -> Iterator[bytes]:
        return map(_framed, trace.groups(trace.touching(start, stop), _readers.share))

    return _stream(backend, run_id, name, span, frames)


def _framed(group: list[bytes]) -> bytes:
    return b"".join(part for data in group for part in (struct.pack("<I", len(data)), data))


@router.get("/trace/samples", responses=BINARY_ANSWER, response_class=StreamingResponse)
def get_samples(run_id: UUID, name: str, span: Span, backend: TheBackend) -> StreamingResponse:
    """Plain samples, little-endian: an int64 of nanoseconds from the run's start, then a code of the trace's type.

    A missing float is not finite, and a missing integer is left out.
    """

    def records(trace: TraceView, start: int, stop: int) -> Iterator[bytes]:
        for data in chain.from_iterable(trace.groups(trace.touching(start, stop), _readers.share)):
            yield from plain_records(decode(data).within(start, stop), trace.origin)

    return _stream(backend, run_id, name, span, records)


def _stream(
    backend: Backend,
    run_id: UUID,
    name: str,
    span: _Span,
    body: Callable[[TraceView, int, int], Iterator[bytes]],
) -> StreamingResponse:
    """`X-Origin` is the run's start on the chunks' clock, and `X-Samples` at least the number that follow."""
    headers = {}

    def pieces() -> Generator[bytes]:
        with _readers.admit(), detached(partial(_trace, backend, run_id, name), span.on) as trace:
            entries = trace.entries[trace.touching(*span.on(trace))]
            headers["X-Samples"] = str(int(entries["count"].sum()) + int(entries["missing"].sum()))
            headers["X-Origin"] = str(trace.origin)
            yield b""
            yield from body(trace, *span.on(trace))

    started = pieces()
    next(started)  # so that an error is still an answer of its own
    return ClosingResponse(started, headers)


@router.get("/regions")
async def list_regions(run_id: UUID, span: Span, backend: TheBackend, points: Points = 500) -> list[RegionSpans]:
    # An answer holds all the marks of a region, so pages take turns, and wait without a thread or a connection.
    return await asyncio.wrap_future(_region_worker.submit(_regions, run_id, span, backend, points))


def _regions(run_id: UUID, span: _Span, backend: Backend, points: int) -> list[RegionSpans]:
    found = []
    with backend.snapshot() as db:
        _, crew = find_run(db, run_id)
        zeros = origins(crew)
        for attempt, row in [(one, row) for one in crew for row in traces_of(db, one.id, region=True)]:
            marks, name = open_trace(db, backend.blobs, row, zeros[attempt.id]), qualified(attempt, row.name)
            start = -MAX_CLOCK if span.start is None else clock_at(span.start, marks.origin)
            stop = MAX_CLOCK if span.stop is None else clock_at(span.stop, marks.origin)
            begins, ends, calls = spans_of(calls_of(marks), start, stop, points)
            closings = [*_seconds(ends, marks), *[None] * (len(begins) - len(ends))]
            found.append(RegionSpans(name=name, begins=_seconds(begins, marks), ends=closings, calls=calls.tolist()))
    return found
