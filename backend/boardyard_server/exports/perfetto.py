"""A run as a Perfetto trace: its commands and regions as slices, its traces as counters, a group for each role."""

import threading
from collections.abc import Iterator
from itertools import count
from uuid import UUID

import numpy as np
from numpy.typing import NDArray
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import TrackEvent

from boardyard.experiment.values import as_text
from boardyard.traces.chunk import MAX_CLOCK, Times, clock_at
from boardyard.wire.results import RunResult
from boardyard.wire.traces import TraceInfo
from boardyard_server.backend import Backend
from boardyard_server.exports import packets
from boardyard_server.exports.pages import run_of
from boardyard_server.exports.readings import Reading, choose, reading
from boardyard_server.exports.spools import pieces_of, spool
from boardyard_server.exports.words import labelled, metric_words
from boardyard_server.runs.crews import origins
from boardyard_server.runs.service import find_run
from boardyard_server.runs.tables import Attempt
from boardyard_server.traces.histograms import need_times
from boardyard_server.traces.overview import overview
from boardyard_server.traces.regions import calls_of
from boardyard_server.traces.service import describe_traces, find_trace, open_trace, traces_of
from boardyard_server.traces.tables import Trace

_SECOND = 10**9
_one_region_at_a_time = threading.Lock()
"""Pairing a region's marks takes memory in proportion to them."""


def perfetto(
    backend: Backend,
    run_id: UUID,
    trace: str | None = None,
    start: float | None = None,
    stop: float | None = None,
    points: int | None = None,
) -> Iterator[bytes]:
    run = run_of(backend, run_id)
    named = None if trace is None else choose(backend, run_id, trace, ())
    if named:
        need_times(named)
    with backend.snapshot() as db:
        _, crew = find_run(db, run_id)
        zeros = origins(crew)
        traces = [named] if named else [one for one in describe_traces(db, crew, None) if not one.histogram]
        regions = {one.id: traces_of(db, one.id, region=True) for one in crew}
        views = (open_trace(db, backend.blobs, row, zeros[one.id]) for one in crew for row in regions[one.id])
        starts = [view.start - view.origin for view in views if len(view.entries)]
        db.expunge_all()
    starts += [clock_at(one.start, 0) - 1 for one in traces if one.start]
    tracks = _Tracks(backend, run_id, -(min([0, *starts]) // _SECOND) * _SECOND, start, stop)
    yield tracks.describe(run)
    for attempt in crew:
        group, opening = tracks.add(" on ".join(filter(None, (attempt.role, attempt.board))) or "recording")
        yield opening
        yield from tracks.command(group, attempt, zeros[attempt.id])
        for row in regions[attempt.id]:
            yield from tracks.region(group, row, zeros[attempt.id])
        for info in (one for one in traces if run.role_of(one.name) == attempt.role):
            yield from tracks.trace(group, info, points)


class _Tracks:
    """Takes nanoseconds from the run's start. Perfetto has no negative times, so `zero` is added to them."""

    def __init__(self, backend: Backend, run_id: UUID, zero: int, start: float | None, stop: float | None) -> None:
        self._backend, self._run_id, self._zero, self._span = backend, run_id, zero, (start, stop)
        self._start = -zero if start is None else max(clock_at(start, 0), -zero)
        self._stop = MAX_CLOCK if stop is None else clock_at(stop, 0)
        self._numbers = count(1)

    def add(self, name: str, parent: int | None = None, **more: object) -> tuple[int, bytes]:
        track = next(self._numbers)
        return track, packets.single(track_descriptor={"uuid": track, "name": name, "parent_uuid": parent, **more})

    def describe(self, run: RunResult) -> bytes:
        """An instant at the run's start, or the span's, whose arguments are the run's results."""
        track, opening = self.add("results")
        facts = {"run": str(run.id), "state": run.state.value, "reason": run.reason, "zero_ns": str(self._zero)}
        facts |= {f"params.{name}": as_text(value) for name, value in run.point.items()}
        facts |= {f"metrics.{name}": metric_words(dict(metric)) for name, metric in run.metrics.items()}
        arguments = [{"name": name, "string_value": text} for name, text in facts.items() if text is not None]
        event = TrackEvent(type=TrackEvent.TYPE_INSTANT, track_uuid=track, name=run.state, debug_annotations=arguments)
        when = self._zero + max(min(0, self._stop), self._start)
        return opening + packets.single(timestamp=when, track_event=event)

    def command(self, group: int, attempt: Attempt, origin: int | None) -> Iterator[bytes]:
        if attempt.started_at and attempt.origin is not None and origin is not None:
            ends = [] if attempt.stopped_clock is None else [attempt.stopped_clock - origin]
            begins = np.array([attempt.origin - origin])
            yield from self._calls(group, "run", attempt.source, begins, np.array(ends, np.int64))

    def region(self, group: int, row: Trace, origin: int | None) -> Iterator[bytes]:
        with spool() as aside:
            with _one_region_at_a_time:
                with self._backend.snapshot() as db:
                    marks = open_trace(db, self._backend.blobs, db.get_one(Trace, row.id), origin)
                    calls = calls_of(marks)
                begins, ends = calls.begins - marks.origin, calls.ends - marks.origin
                del calls
                aside.writelines(self._calls(group, row.name, row.spec.source, begins, ends))
                del begins, ends
            yield from pieces_of(aside)

    def _calls(self, group: int, name: str, source: str, begins: Times, ends: Times) -> Iterator[bytes]:
        """Calls that touch the span are cut to it. Those that overlap nest, and an open one has no end."""
        low, high = ends.searchsorted(self._start), begins.searchsorted(self._stop)
        begins, ends = begins[low:high], ends[low:high]
        # At one instant an earlier call ends before the next begins, but no call ends before its own begin.
        places = np.arange(len(begins))
        places += np.minimum(ends.searchsorted(begins, "right"), places)
        opens, times = np.zeros(len(begins) + len(ends), bool), np.empty(len(begins) + len(ends), np.int64)
        opens[places] = True
        times[opens], times[~opens] = begins, ends
        times.clip(self._start, self._stop, out=times)
        times += self._zero
        track, opening = self.add(labelled(name, source), group)
        yield opening
        yield from packets.slices(track, name, times, opens)

    def trace(self, group: int, info: TraceInfo, points: int | None) -> Iterator[bytes]:
        label = labelled(info.name, info.unit, info.source)
        if points and (reduced := self._reduced(group, info, label, points)):
            yield reduced
            return
        track, opening = self.add(label, group, counter={"unit_name": info.unit})
        yield opening
        gaps, clipping = _Flag(self, group, label, "no samples"), _Flag(self, group, label, "clipped")
        with reading(self._backend, self._run_id, info.name, *self._span) as span:
            for block in span.blocks():
                times = self._stamps(block.times)
                yield packets.counters(track, times[~block.missing], block.values[~block.missing])
                yield from gaps.follow(times, block.missing)
                yield from clipping.follow(times, block.clipped)
            end = self._stamps(np.array([span.stop - span.trace.origin]))
        for flag in (gaps, clipping):
            yield from flag.follow(end, np.zeros(1, bool))

    def _reduced(self, group: int, info: TraceInfo, label: str, points: int) -> bytes:
        """The minimum, mean and maximum of each bucket, or nothing if the samples are few enough as they are."""
        with self._backend.snapshot() as db:
            span = Reading(find_trace(db, self._backend.blobs, self._run_id, info.name), *self._span)
            found = overview(span.trace, span.start, span.stop, points)
        if not found.width:
            return b""
        times, filled = self._stamps(np.append(found.times, found.stop) - span.trace.origin), found.cells["count"] > 0
        cells, pieces = found.cells[filled], []
        for word, codes in {"max": cells["max"], "mean": cells["sum"] / cells["count"], "min": cells["min"]}.items():
            counter = {"unit_name": info.unit, "y_axis_share_key": label}
            track, opening = self.add(f"{label}: {word} of each {found.width / _SECOND:.3g} s", group, counter=counter)
            pieces += [opening, packets.counters(track, times[:-1][filled], codes * info.scale)]
        pieces += _Flag(self, group, label, "samples missing").follow(times, np.append(found.gap, False))
        return b"".join(pieces)

    def _stamps(self, times: Times) -> Times:
        """A live trace may by now have a sample that is earlier than any before."""
        return (times + self._zero).clip(0)


class _Flag:
    """Slices for as long as something holds of a trace's samples, on a track that exists only if it ever does.

    A counter keeps its last value and cannot show a gap itself.
    """

    def __init__(self, tracks: _Tracks, group: int, label: str, name: str) -> None:
        self._track, self._opening = tracks.add(f"{label}: {name}", group)
        self._name, self._raised, self._latest = name, False, 0

    def follow(self, times: Times, raised: NDArray[np.bool_]) -> Iterator[bytes]:
        if len(changes := np.flatnonzero(np.diff(raised, prepend=self._raised))):
            when = np.maximum.accumulate(times[changes]).clip(self._latest)
            yield self._opening
            yield from packets.slices(self._track, self._name, when, raised[changes])
            self._opening, self._raised, self._latest = b"", bool(raised[-1]), int(when[-1])
