"""A trace as an HdrHistogram interval log."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from uuid import UUID

import numpy as np

from boardyard import hdr
from boardyard.errors import InputError
from boardyard.traces.chunk import Array, Times
from boardyard.wire.traces import TraceInfo
from boardyard_server.backend import Backend
from boardyard_server.exports.pages import run_of
from boardyard_server.exports.readings import Reading, choose, reading
from boardyard_server.exports.spools import pieces_of, spool
from boardyard_server.traces.histograms import bins

_SECOND = 10**9
_MOST_INTERVALS = 3600
_MAX_RATIO = 1e6
"""What the reference library divides `Interval_Max` by, which makes milliseconds of nanoseconds."""


def log(
    backend: Backend, run_id: UUID, trace: str | None = None, start: float | None = None, stop: float | None = None
) -> Iterator[bytes]:
    info, run = choose(backend, run_id, trace, ["latency"]), run_of(backend, run_id)
    unit, factor = ("ns", info.si_factor * _SECOND) if info.si_unit == "s" else (info.unit or "units", 1.0)
    with reading(backend, run_id, info.name, start, stop) as span:
        origin = span.trace.origin
        first = (span.start - origin) // _SECOND * _SECOND if len(span.places) else 0
        seconds = (span.stop - origin - first) / _SECOND
        width = _SECOND * 10 ** math.ceil(math.log10(max(seconds / _MOST_INTERVALS, 1)))
        if info.histogram:
            values, counts = bins(span.trace)
            parts: Iterable[tuple[int, Times, Times]] = [(0, _whole(values, factor, info), counts)]
        else:
            parts = _parts(span, first, width, factor, info)
        # There are few lines, and a value that the format cannot hold should be a refusal rather than a broken file.
        with spool() as aside:
            began = (run.started_at or run.submitted_at).timestamp() + first / _SECOND
            about = f"#[Boardyard run {run_id}: {info.name}, in {unit}, source {info.source}]"
            times = f"#[StartTime: {began:.3f} (seconds since epoch)]\n#[BaseTime: {began:.3f} (seconds since epoch)]"
            aside.write(f"{hdr.LOG_VERSION}\n{about}\n{times}\n{hdr.LEGEND}\n".encode())
            for number, group in groupby(parts, lambda part: part[0]):
                largest, text = _histogram(part[1:] for part in group)
                length = width / _SECOND
                aside.write(f"{number * length:.3f},{length:.3f},{largest / _MAX_RATIO:.6f},{text}\n".encode())
            yield from pieces_of(aside)


def _parts(span: Reading, first: int, width: int, factor: float, info: TraceInfo) -> Iterator[tuple[int, Times, Times]]:
    """Values with their interval's number and their counts. One whose time steps back stays in the present interval."""
    latest = 0
    for block in span.blocks():
        if not len(values := _whole(block.values[~block.missing], factor, info)):
            continue
        numbers = np.maximum.accumulate((block.times[~block.missing] - first) // width).clip(latest)
        latest, cuts = int(numbers[-1]), np.flatnonzero(np.diff(numbers, prepend=-1))
        for number, part in zip(numbers[cuts].tolist(), np.split(values, cuts[1:]), strict=True):
            yield number, *np.unique(part, return_counts=True)


def _histogram(parts: Iterable[tuple[Times, Times]]) -> tuple[int, str]:
    largest, text = 0, ""
    for values, counts in parts:
        largest = max(largest, int(values.max(initial=0)))
        if text:
            before = hdr.decode(text)
            values, counts = np.concatenate((before.lowest, values)), np.concatenate((before.counts, counts))
        text = hdr.encode(values, counts)
    return largest, text


def _whole(values: Array, factor: float, info: TraceInfo) -> Times:
    """Times are rounded to nanoseconds. Nothing else is rounded, since 0.4 W would become 0."""
    exact = np.multiply(values, factor, dtype=np.float64)
    rounded = np.rint(exact)
    unfit = (rounded < 0) | (rounded >= hdr.LARGEST) | ((rounded != exact) & (info.si_unit != "s"))
    if unfit.any():
        raise InputError(
            f'an HdrHistogram holds times and whole numbers from 0, and "{info.name}" has '
            f"{f'{values[unfit][0]:g} {info.unit}'.strip()}; export it as csv or parquet, or name another with --trace"
        )
    return rounded.astype(np.int64)
