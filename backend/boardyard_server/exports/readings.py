"""A span of a trace, in blocks, for a reader that may be slow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from boardyard.errors import InputError, NotFoundError
from boardyard.traces.chunk import CLIPPED, MISSING, Array, Chunk, Times, clock_at, decode
from boardyard.wire.reports import OF_THE_BOARD
from boardyard.wire.traces import TraceInfo
from boardyard_server.backend import Backend
from boardyard_server.exports.service import readers
from boardyard_server.runs.service import find_run
from boardyard_server.traces.detached import detached
from boardyard_server.traces.histograms import need_times
from boardyard_server.traces.service import describe_traces, find_trace
from boardyard_server.traces.view import TraceView

_BLOCK = 1 << 16
_NAMES_LISTED = 20


@dataclass(frozen=True)
class Block:
    times: Times
    """Nanoseconds from the run's start."""
    values: Array
    """In the trace's unit, and in its own type if it has no scale. Those of missing samples mean nothing."""
    missing: NDArray[np.bool_]
    clipped: NDArray[np.bool_]


class Reading:
    def __init__(self, trace: TraceView, start: float | None, stop: float | None) -> None:
        if start is not None or stop is not None:
            need_times(trace.spec)
        self.trace = trace
        self.start = trace.start if start is None else max(clock_at(start, trace.origin), trace.start)
        self.stop = trace.stop if stop is None else min(clock_at(stop, trace.origin), trace.stop)
        self.places = trace.touching(self.start, self.stop)
        self.entries = trace.entries[self.places]

    def blocks(self) -> Iterator[Block]:
        """A stretch for which nothing is stored comes as one missing sample at its start."""
        trace, holes = self.trace, set(self.trace.holes().tolist())
        chunks = map(decode, chain.from_iterable(trace.groups(self.places, readers.share)))
        for place in np.union1d(self.places, np.fromiter(holes, np.int64)).tolist():
            opens, closes = trace.entries["stop"][place - 1], trace.entries["start"][place]
            if place in holes and opens < self.stop and closes > self.start:
                when = np.array([max(opens, self.start)], np.int64)
                yield self.block(Chunk(np.zeros(1, trace.spec.dtype), when, np.full(1, MISSING, np.uint8)))
            if closes < self.stop and trace.entries["stop"][place] > self.start:
                chunk = next(chunks).within(self.start, self.stop)
                yield from (self.block(chunk[at : at + _BLOCK]) for at in range(0, len(chunk), _BLOCK))

    def block(self, chunk: Chunk) -> Block:
        scale, none = self.trace.spec.scale, np.zeros(len(chunk), bool)
        missing = chunk.missing()
        return Block(
            chunk.times() - self.trace.origin,
            chunk.codes if scale == 1 else chunk.floats() * scale,
            none if missing is None else missing,
            none if chunk.flags is None else (chunk.flags & CLIPPED).astype(bool),
        )


@contextmanager
def reading(backend: Backend, run_id: UUID, name: str, start: float | None, stop: float | None) -> Iterator[Reading]:
    @contextmanager
    def now() -> Iterator[TraceView]:
        with backend.snapshot() as db:
            yield find_trace(db, backend.blobs, run_id, name)

    def span(trace: TraceView) -> tuple[int, int]:
        whole = Reading(trace, start, stop)
        return whole.start, whole.stop

    with detached(now, span) as trace:
        yield Reading(trace, start, stop)


def choose(backend: Backend, run_id: UUID, name: str | None, mains: Sequence[str]) -> TraceInfo:
    """The trace of that name. Without one, the first of `mains` that the run has, or else its only trace."""
    with backend.snapshot() as db:
        _, crew = find_run(db, run_id)
        if name is not None and (named := describe_traces(db, crew, name)):
            return named[0]
        traces = describe_traces(db, crew, None)
    names = ", ".join(one.name for one in traces[:_NAMES_LISTED]) or "none"
    if name is not None:
        raise NotFoundError(f'the run has no trace "{name}"; it has {names}')
    if not traces:
        raise InputError("the run has no traces; for its metrics, export its experiment")
    plain = {one.name: one.name.partition("/")[2] if crew[0].role else one.name for one in traces}
    choices = [[one for one in traces if plain[one.name] == main] for main in mains]
    own = [one for one in traces if not plain[one.name].startswith(OF_THE_BOARD)]
    if len(found := next(filter(None, choices), own)) != 1:
        raise InputError(f"say which trace with --trace; the run has {names}")
    return found[0]
