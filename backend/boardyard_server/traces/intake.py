"""Checking and storing the chunks of one batch."""

from collections import Counter
from collections.abc import Sequence
from typing import cast
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard.errors import InputError
from boardyard.limits import Limits
from boardyard.traces import histogram
from boardyard.traces.chunk import LARGE, Grid, decode
from boardyard.wire.reports import OF_THE_BOARD, Frame, Samples, TraceSpec
from boardyard_server.database.engine import among
from boardyard_server.traces.folding import MERGE_EVERY
from boardyard_server.traces.index import DATA, Indexed, index
from boardyard_server.traces.live import insert_chunks
from boardyard_server.traces.tables import LiveChunk, Trace

Arrival = tuple[Indexed, str, bool] | InputError
"""A chunk with the name of its type and whether it is regular, or what is wrong with it."""


def prepare(frame: Frame) -> Arrival:
    """The costly part, which is done before the transaction so that it holds no lock."""
    try:
        chunk = decode(frame.payload)
        indexed = index(cast("Samples", frame.report).sequence, frame.payload, chunk, complete=len(chunk) >= LARGE)
    except InputError as error:
        return error
    return indexed, chunk.codes.dtype.name, isinstance(chunk.when, Grid)


def check_spec(spec: TraceSpec) -> None:
    if spec.histogram and (spec.region or spec.rate or spec.dtype != "float64"):
        raise InputError(f'the histogram "{spec.name}" must be of float64, without a rate, and not a region')


def check_chunk(spec: TraceSpec, chunk: Indexed, dtype: str, regular: bool) -> None:
    if (dtype, regular) != (spec.dtype, spec.rate is not None):
        kind = "events" if spec.rate is None else "regular samples"
        raise InputError(f'the trace "{spec.name}" takes {kind} of type {spec.dtype}')
    if spec.histogram:
        histogram.check(decode(chunk.parts[DATA]))


def _allowance(attempt_id: UUID, region: bool, name: str) -> tuple[UUID, bool, bool]:
    """Regions, the traces of conditions and all other traces each have the limit to themselves."""
    return attempt_id, region, not region and name.startswith(OF_THE_BOARD)


class Intake:
    """The caller holds the locks of the attempts."""

    def __init__(self, db: Session, attempts: Sequence[UUID], limits: Limits) -> None:
        self._db, self._limits = db, limits
        traces = db.scalars(select(Trace).where(among(Trace.attempt_id, attempts))) if attempts else ()
        self._traces = {(trace.attempt_id, trace.region, trace.name): trace for trace in traces}
        self._counts = Counter(_allowance(*key) for key in self._traces)
        self._chunks: list[tuple[Trace, Indexed]] = []
        self._marks: dict[UUID, dict[tuple[int, int], int]] = {}
        self._mark_totals: dict[UUID, int] = {}

    def open(self, attempt_id: UUID, spec: TraceSpec) -> None:
        if known := self._traces.get((attempt_id, spec.region, spec.name)):
            if known.spec != spec:
                raise InputError(f'the run already has a trace "{spec.name}", with other settings')
            return
        check_spec(spec)
        allowance = _allowance(attempt_id, spec.region, spec.name)
        if self._counts[allowance] >= self._limits.traces:
            what = "names of regions" if spec.region else "traces"
            raise InputError(f"the run has more than the limit of {self._limits.traces:,} {what}")
        trace = Trace(attempt_id=attempt_id, name=spec.name, region=spec.region, spec=spec, folded=0)
        self._db.add(trace)
        self._traces[attempt_id, spec.region, spec.name] = trace
        self._counts[allowance] += 1

    def add(self, attempt_id: UUID, report: Samples, arrival: Arrival) -> None:
        if isinstance(arrival, InputError):
            raise arrival
        if (trace := self._traces.get((attempt_id, report.region, report.trace))) is None:
            raise InputError(f'the trace "{report.trace}" was not opened')
        chunk, dtype, regular = arrival
        check_chunk(trace.spec, chunk, dtype, regular)
        if report.sequence >= trace.folded:
            if trace.region:
                self._count_marks(trace, report.sequence, int(chunk.entry["count"][0]))
            self._chunks.append((trace, chunk))

    def _count_marks(self, trace: Trace, sequence: int, count: int) -> None:
        """A region is two marks. They are counted by chunk, so that a repeat adds nothing."""
        self._db.flush()
        if (marks := self._marks.get(trace.attempt_id)) is None:
            regions = [one for one in self._traces.values() if one.region and one.attempt_id == trace.attempt_id]
            live = select(LiveChunk.trace_id, LiveChunk.sequence, LiveChunk.count)
            rows = self._db.execute(live.where(LiveChunk.trace_id.in_([one.id for one in regions])))
            marks = self._marks[trace.attempt_id] = {(row[0], row[1]): row[2] for row in rows}
            marks |= {(one.id, -1): one.sealed_count for one in regions}
            self._mark_totals[trace.attempt_id] = sum(marks.values())
        if (trace.id, sequence) not in marks:
            if self._mark_totals[trace.attempt_id] + count > 2 * self._limits.regions:
                raise InputError(f"the run has more than the limit of {self._limits.regions:,} regions")
            marks[trace.id, sequence] = count
            self._mark_totals[trace.attempt_id] += count

    def store(self) -> list[int]:
        """Returns the traces whose short chunks are due to be merged."""
        if self._chunks:
            self._db.flush()
            insert_chunks(self._db, [(trace.id, chunk) for trace, chunk in self._chunks])
        # The id gives each trace a turn of its own, or a rack of meters that started together would all merge at once.
        short = ((trace.id, int(chunk.entry["sequence"][0])) for trace, chunk in self._chunks if not chunk.complete)
        return list({trace_id for trace_id, sequence in short if sequence and (sequence + trace_id) % MERGE_EVERY == 0})
