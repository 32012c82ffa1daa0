"""Traces in a crate.

    traces = trace*
    trace  = head:json "\\n" chunk*
    chunk  = sequence:i64 size:u32 data          (little-endian)

`data` is a chunk as the lab stored it. Indexes, pyramids and sketches do not travel: the lab that imports a trace
works them out from its samples, and so need not trust them.
"""

import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import batched
from typing import IO, Annotated
from uuid import UUID

import numpy as np
from pydantic import BaseModel, Field
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from boardyard.errors import BoardyardError, InputError
from boardyard.traces.chunk import MAX_SAMPLES, Grid, decode
from boardyard.wire.reports import TraceSpec
from boardyard_server.backend import Backend
from boardyard_server.blobs.garbage import keep, new_blob
from boardyard_server.crates.archive import Archive, checked
from boardyard_server.crates.layout import TRACES, refusal
from boardyard_server.runs.tables import Attempt, Run
from boardyard_server.traces.detached import detached
from boardyard_server.traces.folding import adopt_blob
from boardyard_server.traces.index import Indexed, index
from boardyard_server.traces.intake import check_chunk, check_spec
from boardyard_server.traces.sealed import SealedShelf, write_sealed
from boardyard_server.traces.service import open_trace
from boardyard_server.traces.tables import LiveChunk, Trace
from boardyard_server.traces.view import TraceView

MOST_CHUNKS = 1 << 19
"""Of one trace, whose index is held in memory. Full ones hold 137 billion samples."""
_FRAME = struct.Struct("<qI")
_LARGEST_CHUNK = 32 * MAX_SAMPLES
_LONGEST_HEAD = 1 << 16
_TRACES_AT_ONCE = 200


class _Head(BaseModel):
    attempt_id: UUID
    spec: TraceSpec
    folded: Annotated[int, Field(ge=0, lt=2**62)]
    """As `Trace.folded`. A later number that no chunk has is a gap."""
    chunks: Annotated[int, Field(ge=0, le=MOST_CHUNKS)]


def packed_traces(backend: Backend, trace_ids: Iterable[int]) -> Iterator[bytes]:
    """Most are sealed whole, and those are looked up many at a time."""
    sealed = select(Trace).where(Trace.blob.is_not(None), ~exists().where(LiveChunk.trace_id == Trace.id))
    for some in batched(trace_ids, _TRACES_AT_ONCE, strict=False):
        with backend.snapshot() as db:
            rows = {row.id: row for row in db.scalars(sealed.where(Trace.id.in_(some)))}
        for trace_id in some:
            if (row := rows.get(trace_id)) and row.blob:
                shelf = SealedShelf(backend.blobs, row.blob, row.blob_bytes)
                yield from _packed(row, TraceView(row.spec, None, [shelf], row.folded))
            else:
                yield from _packed_live(backend, trace_id)


def _packed_live(backend: Backend, trace_id: int) -> Iterator[bytes]:
    rows: list[Trace] = []

    @contextmanager
    def opened() -> Iterator[TraceView]:
        with backend.snapshot() as db:
            if (trace := db.get(Trace, trace_id)) is None:
                raise BoardyardError("the experiment was deleted while it was being exported")
            rows.append(trace)
            yield open_trace(db, backend.blobs, trace, None)

    with detached(opened, lambda whole: (whole.start, whole.stop)) as view:
        yield from _packed(rows[0], view)


def _packed(row: Trace, view: TraceView) -> Iterator[bytes]:
    count = len(view.entries)
    head = _Head.model_construct(attempt_id=row.attempt_id, spec=row.spec, folded=row.folded, chunks=count)
    yield f"{head.model_dump_json()}\n".encode()
    if count:
        for sequence, data in zip(view.entries["sequence"].tolist(), view.encoded(np.arange(count)), strict=True):
            yield _FRAME.pack(sequence, len(data)) + data


def load_traces(backend: Backend, db: Session, archive: Archive, experiment_id: UUID, drafts: str) -> None:
    """The keys of their blobs start with `drafts`."""
    runs = select(Run.id).where(Run.experiment_id == experiment_id)
    own = set(db.scalars(select(Attempt.id).where(Attempt.run_id.in_(runs))))
    with archive.open(TRACES) as stream:
        for number, line in enumerate(iter(partial(stream.readline, _LONGEST_HEAD), b""), 1):
            head = checked(line, _Head, f"trace {number} of {TRACES}")
            if head.attempt_id not in own:
                raise refusal(f"trace {number} is not of one of its attempts")
            check_spec(spec := head.spec)
            trace = Trace(attempt_id=head.attempt_id, name=spec.name, region=spec.region, spec=spec, folded=head.folded)
            db.add(trace)
            db.flush()
            if head.chunks:
                with new_blob(backend, drafts) as (key, write):
                    size, _ = write_sealed(write, spec, _chunks(backend, stream, head))
                keep(db, key)
                adopt_blob(backend, db, trace, key, size)


def _chunks(backend: Backend, stream: IO[bytes], head: _Head) -> Iterator[Indexed]:
    last, spec = -1, head.spec
    for _ in range(head.chunks):
        try:
            sequence, size = _FRAME.unpack(stream.read(_FRAME.size))
            if not last < sequence < 2**62 or size > _LARGEST_CHUNK:
                raise InputError("a chunk is out of order, or too large")
            chunk = decode(data := stream.read(size))
            indexed, last = index(sequence, data, chunk, complete=True), sequence
            check_chunk(spec, indexed, chunk.codes.dtype.name, isinstance(chunk.when, Grid))
        except (struct.error, InputError) as error:
            raise refusal(f'in the trace "{spec.name}", {error}') from None
        backend.need_room(sum(map(len, indexed.parts)))
        yield indexed
