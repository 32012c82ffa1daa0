"""Finding a run's traces."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from boardyard.errors import NotFoundError
from boardyard.units import to_si
from boardyard.wire.traces import TraceInfo
from boardyard_server.blobs.store import BlobStore
from boardyard_server.runs.crews import crew_of, origins, qualified
from boardyard_server.runs.tables import Attempt
from boardyard_server.traces.live import LiveShelf
from boardyard_server.traces.sealed import SealedShelf
from boardyard_server.traces.tables import LiveChunk, Trace
from boardyard_server.traces.view import Shelf, TraceView


def open_trace(db: Session, blobs: BlobStore, trace: Trace, origin: int | None) -> TraceView:
    """`db` is a snapshot. Chunks that came after a trace was sealed follow those of its blob."""
    sealed: list[Shelf] = [SealedShelf(blobs, trace.blob, trace.blob_bytes)] if trace.blob else []
    return TraceView(trace.spec, origin, [*sealed, LiveShelf(db, trace.id)], trace.folded)


def find_trace(db: Session, blobs: BlobStore, run_id: UUID, name: str) -> TraceView:
    crew = crew_of(db, run_id)
    if (trace := _named(db, crew, name)) is None:
        raise NotFoundError(f'there is no trace "{name}" in a run {run_id}')
    return open_trace(db, blobs, trace, origins(crew)[trace.attempt_id])


def _named(db: Session, crew: Sequence[Attempt], name: str) -> Trace | None:
    """By `<role>/<name>`, or by a plain name that only one role has."""
    roles, (role, _, rest) = {one.id: one.role for one in crew}, name.partition("/")
    query = select(Trace).where(Trace.attempt_id.in_(roles), Trace.name.in_((name, rest)), ~Trace.region)
    found = db.scalars(query).all()
    if role and (own := [trace for trace in found if (roles[trace.attempt_id], trace.name) == (role, rest)]):
        return own[0]
    plain = [trace for trace in found if trace.name == name]
    if len(plain) > 1:
        choices = ", ".join(sorted(f"{roles[trace.attempt_id]}/{name}" for trace in plain))
        raise NotFoundError(f'several roles have a trace "{name}"; name one of {choices}')
    return plain[0] if plain else None


def traces_of(db: Session, attempt_id: UUID, *, region: bool | None = None) -> list[Trace]:
    query = select(Trace).where(Trace.attempt_id == attempt_id).order_by(Trace.id)
    return list(db.scalars(query if region is None else query.where(Trace.region == region)))


def describe_traces(db: Session, crew: Sequence[Attempt], name: str | None) -> list[TraceInfo]:
    if name is None:
        which: ColumnElement[bool] = Trace.attempt_id.in_([one.id for one in crew])
    elif named := _named(db, crew, name):
        which = Trace.id == named.id
    else:
        return []
    attempts, zeros = {one.id: one for one in crew}, origins(crew)
    rows = db.execute(
        select(
            Trace,
            func.least(Trace.sealed_start, func.min(LiveChunk.start)),
            func.greatest(Trace.sealed_stop, func.max(LiveChunk.stop)),
            func.sum(LiveChunk.count),
        )
        .outerjoin(LiveChunk)
        .where(which, ~Trace.region)
        .group_by(Trace.id)
        .order_by(Trace.id)
    )
    found = []
    for trace, start, stop, live_count in rows:
        factor, unit = to_si(trace.spec.unit)
        attempt, zero = attempts[trace.attempt_id], zeros[trace.attempt_id]
        origin = (start or 0) if zero is None else zero
        found.append(
            TraceInfo(
                **dict(trace.spec) | {"name": qualified(attempt, trace.name)},
                si_unit=unit,
                si_factor=factor,
                origin=origin,
                start=None if start is None else (start - origin) / 1e9,
                stop=None if stop is None else (stop - origin) / 1e9,
                count=(trace.sealed_count + (live_count or 0)) // (2 if trace.spec.histogram else 1),
                sealed=attempt.ended_at is not None and live_count is None,
            )
        )
    return found
