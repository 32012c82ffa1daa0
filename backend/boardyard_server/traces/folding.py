"""Merging a live trace's short chunks, and sealing a finished trace.

Both read a snapshot, do their work without a lock, and then swap the result in, in one transaction, only if nobody
did so meanwhile. Either can therefore be killed at any point, or run twice at once.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice, tee

import numpy as np
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from boardyard.traces.chunk import LARGE, Array, decode, encode, join, joinable
from boardyard_server.backend import Backend
from boardyard_server.blobs.garbage import give_up, keep, new_blob
from boardyard_server.database.engine import binary_cursor
from boardyard_server.runs.tables import Attempt
from boardyard_server.traces import cells
from boardyard_server.traces.index import DATA, Indexed, index
from boardyard_server.traces.live import LiveShelf, insert_chunks
from boardyard_server.traces.overview import cells_between
from boardyard_server.traces.sealed import SealedShelf, write_sealed
from boardyard_server.traces.tables import LiveChunk, Trace, TraceCell
from boardyard_server.traces.view import TraceView

MERGE_EVERY = 64
"""Chunks. It bounds how many short ones a view of a live trace has to decode."""
_SQL_LEVELS = range(30, 63, 4)
"""1.07 s, 17.2 s, 4.6 min and so on. A trace has rows at three of them in a row."""
_MOST_SQL_CELLS = 1 << 18
"""At one level, or a slow trace would have a row for each sample."""
_MOST_MERGED_BYTES = 32 << 20


def merge_short_chunks(backend: Backend, trace_id: int) -> None:
    while _merge_some(backend, trace_id):
        pass


def _merge_some(backend: Backend, trace_id: int) -> bool:
    with backend.snapshot() as db:
        if (trace := db.get(Trace, trace_id)) is None:
            return False
        # The last merge may have left a short chunk, which this one fills up.
        before = db.execute(
            select(LiveChunk.sequence, LiveChunk.count)
            .where(LiveChunk.trace_id == trace_id, LiveChunk.sequence < trace.folded)
            .order_by(LiveChunk.sequence.desc())
            .limit(1)
        ).first()
        since = before[0] if before and before[1] < LARGE else trace.folded
        live = LiveShelf(db, trace_id, since)
        fitting = np.cumsum(live.weights()).searchsorted(_MOST_MERGED_BYTES)
        count, folded = _unbroken(live.entries[:fitting], trace.folded)
        if folded == trace.folded:
            return False
        merged = list(_merged(live.indexed(count)))
    with backend.transaction() as db:
        if _fold(db, trace, since, folded):
            insert_chunks(db, [(trace_id, chunk) for chunk in merged])
    return len(live.entries) - count >= MERGE_EVERY


def seal(backend: Backend, trace_id: int) -> None:
    """Chunks that follow one which never came stay in PostgreSQL, where they can be read, as it may yet come."""
    while not _try_to_seal(backend, trace_id):
        pass


def _try_to_seal(backend: Backend, trace_id: int) -> bool:
    """False if a merge or another seal changed the trace meanwhile. A merge leaves it unsealed."""
    with backend.snapshot() as db:
        if (trace := db.get(Trace, trace_id)) is None:
            return True
        live = LiveShelf(db, trace_id)
        count, folded = _unbroken(live.entries, trace.folded)
        if not count:
            return True
        backend.need_room(int(live.entries["sizes"].sum()) + trace.blob_bytes, database=False)
        with new_blob(backend, f"traces/{trace_id}") as (key, write):
            chunks = _merged(chain(_sealed_chunks(backend, trace), live.indexed(count)))
            size, _ = write_sealed(write, trace.spec, chunks)
    sealed = TraceView(trace.spec, None, [SealedShelf(backend.blobs, key, size)])
    coarse = _coarse_cells(sealed)
    with backend.transaction() as db:
        if row := _fold(db, trace, 0, folded):
            keep(db, key)
            give_up(db, f"traces/{trace_id}-")  # what was left by a seal that was killed
            _point_at(db, row, key, size, sealed, coarse)
    if row is None:
        # The seal that won may have had this key collected before the blob was there, and then nothing lists it.
        backend.blobs.delete(key)
    return row is not None


def adopt_blob(backend: Backend, db: Session, trace: Trace, key: str, size: int) -> None:
    """For a trace that is made whole in this transaction, and so never has live chunks."""
    sealed = TraceView(trace.spec, None, [SealedShelf(backend.blobs, key, size)])
    _point_at(db, trace, key, size, sealed, _coarse_cells(sealed))


def _coarse_cells(sealed: TraceView) -> Array | None:
    if sealed.spec.region or sealed.spec.histogram:
        return None
    return cells_between(sealed, sealed.start, sealed.stop, 1 << _sql_levels(sealed)[0])


def _point_at(db: Session, trace: Trace, key: str, size: int, sealed: TraceView, coarse: Array | None) -> None:
    trace.blob, trace.blob_bytes, trace.sealed_count = key, size, int(sealed.entries["count"].sum())
    trace.sealed_start, trace.sealed_stop = sealed.start, sealed.stop
    if coarse is not None:
        _replace_sql_cells(db, trace, coarse, _sql_levels(sealed))


def _unbroken(entries: Array, folded: int) -> tuple[int, int]:
    """How many of the rows come before the first missing number, and that number."""
    fresh = entries["sequence"][entries["sequence"] >= folded]
    following = int((fresh == np.arange(folded, folded + len(fresh))).sum())
    return len(entries) - len(fresh) + following, folded + following


def _sealed_chunks(backend: Backend, trace: Trace) -> Iterator[Indexed]:
    if trace.blob:
        view = TraceView(trace.spec, None, [SealedShelf(backend.blobs, trace.blob, trace.blob_bytes)])
        encoded = view.encoded(np.arange(len(view.entries)))
        for sequence, data in zip(view.entries["sequence"].tolist(), encoded, strict=True):
            yield index(sequence, data, decode(data), complete=True)


def _merged(chunks: Iterable[Indexed]) -> Iterator[Indexed]:
    """The same samples with short chunks joined, all with cells and a sketch.

    A large chunk keeps its number and its bytes, which a read that is under way relies on.
    """
    for large, stretch in groupby(chunks, lambda chunk: chunk.entry["count"][0] + chunk.entry["missing"][0] >= LARGE):
        if large:
            yield from stretch
            continue
        short, numbered = tee(stretch)
        for group in joinable(decode(chunk.parts[DATA]) for chunk in short):
            first, *_ = islice(numbered, len(group))
            whole = join(group)
            yield index(int(first.entry["sequence"][0]), encode(whole), whole, complete=True)


def _fold(db: Session, seen: Trace, since: int, folded: int) -> Trace | None:
    """Remove the rows that the caller replaces, unless the trace has changed since it was `seen`."""
    # Ingest holds this lock too, so a repeated chunk meets either its row or the new value of `folded`.
    db.execute(select(Attempt.id).where(Attempt.id == seen.attempt_id).with_for_update(key_share=True))
    trace = db.get(Trace, seen.id)
    if trace is None or (trace.folded, trace.blob) != (seen.folded, seen.blob):
        return None
    trace.folded = folded
    db.execute(delete(LiveChunk).where(LiveChunk.trace_id == trace.id, LiveChunk.sequence.between(since, folded - 1)))
    return trace


def _sql_levels(trace: TraceView) -> list[int]:
    few = trace.entries["count"].sum() + trace.entries["missing"].sum() <= _MOST_SQL_CELLS
    return [level for level in _SQL_LEVELS if few or (trace.stop - trace.start) >> level < _MOST_SQL_CELLS][:3]


def _replace_sql_cells(db: Session, trace: Trace, finest: Array, levels: list[int]) -> None:
    db.execute(delete(TraceCell).where(TraceCell.trace_id == trace.id))
    scale = trace.spec.scale
    with binary_cursor(db).copy(
        "COPY trace_cells (trace_id, level, start, count, missing, min, max, mean) FROM STDIN"
    ) as copy:
        for level in levels:
            for cell in cells.merge(finest, finest["key"] >> (level - levels[0])):
                key, low, high, total, count, missing = cell.item()
                values = (low * scale, high * scale, total / count * scale) if count else (None, None, None)
                copy.write_row((trace.id, level, key << level, count, missing, *values))
