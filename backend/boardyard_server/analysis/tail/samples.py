"""The largest samples of a trace, in one pass and in bounded memory."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from boardyard.errors import InputError
from boardyard.sources import Source
from boardyard.traces.chunk import CLIPPED, Array, Chunk
from boardyard.units import to_si
from boardyard_server.analysis.tail.extremes import Values
from boardyard_server.analysis.tail.thresholds import Top, wanted
from boardyard_server.traces.histograms import bins
from boardyard_server.traces.summary import duration
from boardyard_server.traces.view import TraceView

MOST_EXTREMES = 2_000_000


@dataclass(frozen=True)
class Samples:
    """A trace without its missing samples, in SI base form."""

    pieces: Callable[[], Iterable[tuple[Array, Array]]]
    """In their order: values, and whether each was clipped."""
    count: int
    largest: float
    rate: float | None = None
    """Samples a second."""
    histogram: Values | None = None
    """In rising order. A trace that has this has no pieces."""
    unit: str = "s"
    source: Source = Source.MEASURED
    noise: float = 1e-15

    @classmethod
    def of(cls, trace: TraceView) -> Self:
        spec, entries = trace.spec, trace.entries
        factor, unit = to_si(spec.unit)
        places, scale = np.flatnonzero(entries["count"]), spec.scale * factor
        if spec.histogram:
            values, counts = bins(trace)
            floors = [chunk.codes[::2][_clipped(chunk)[::2]] for chunk in trace.chunks(places)]
            clipped = np.isin(values, np.concatenate([[], *floors]) * spec.scale)
            found = Values(values * factor, counts, clipped)
            largest = float(found.values.max(initial=-np.inf))
            return cls(list, found.total, largest, None, found, unit, spec.source)

        def pieces() -> Iterator[tuple[Array, Array]]:
            for chunk in trace.chunks(places):
                kept = slice(None) if (lost := chunk.missing()) is None else ~lost
                yield np.multiply(chunk.codes[kept], scale, dtype=np.float64), _clipped(chunk)[kept]

        count = int(entries["count"].sum())
        if spec.rate is None:
            taken = count + int(entries["missing"].sum())
            seconds = duration(trace) * taken / max(taken - 1, 1)
        else:
            seconds = float(entries["covered"].sum()) / 1e9
        largest = float(np.fmax.reduce(entries["max"], initial=-np.inf)) * scale
        noise = 2.0**-24 if spec.dtype == "float32" else 1e-15
        return cls(pieces, count, largest, count / seconds if seconds > 0 else None, None, unit, spec.source, noise)

    def top(self, threshold: float | None) -> Top:
        """What a search for a threshold needs, and all that is above the one that is given."""
        keep, ceiling = wanted(self.count), math.inf if threshold is None else threshold
        if (found := self.histogram) is not None:
            last = (self.count - np.cumsum(found.counts) <= keep).argmax()
            floor = min(float(found.values[last]), ceiling)
            return Top(found[found.values > floor], floor, self.count)
        floor, start, size, room = -math.inf, 0, 0, 2 * keep
        held: list[tuple[Array, ...]] = []

        def prune() -> tuple[Array, ...]:
            nonlocal floor
            columns = [np.concatenate(column) for column in zip(*held, strict=True)]
            held.clear()
            if len(columns[0]) > keep:
                floor = min(float(np.partition(columns[0], -keep - 1)[-keep - 1]), ceiling)
            if (over := columns[0] > floor).sum() > MOST_EXTREMES:
                raise InputError(f"more than {MOST_EXTREMES:,} samples exceed the threshold; raise it, or leave it out")
            return tuple(column[over] for column in columns)

        for values, clipped in self.pieces():
            over = np.flatnonzero(values > floor)
            held.append((values[over], clipped[over], over + start))
            start, size = start + len(values), size + len(over)
            if size > room:
                held.append(prune())
                size = len(held[0][0])
                room = size + keep
        values, clipped, places = prune()
        return Top(Values(values, _ones(len(values)), clipped, places), floor, self.count, self.noise)

    def maxima(self, block: int) -> Values:
        """Of each whole block."""
        if self.count // block > MOST_EXTREMES:
            raise InputError(f"that makes more than {MOST_EXTREMES:,} blocks; make them longer")
        maxima, floors = np.full((2, self.count // block + 1), -np.inf)
        start = 0
        for values, clipped in self.pieces():
            blocks = np.arange(start // block, (start + len(values) - 1) // block + 1)
            firsts = np.maximum(blocks * block - start, 0)
            maxima[blocks] = np.maximum(maxima[blocks], np.maximum.reduceat(values, firsts))
            if clipped.any():
                highest = np.maximum.reduceat(np.where(clipped, values, -np.inf), firsts)
                floors[blocks] = np.maximum(floors[blocks], highest)
            start += len(values)
        whole = np.arange(len(maxima) - 1)
        return Values(maxima[whole], _ones(len(whole)), (floors == maxima)[whole], whole)


def _clipped(chunk: Chunk) -> Array:
    return np.zeros(len(chunk), bool) if chunk.flags is None else (chunk.flags & CLIPPED).astype(bool)


def _ones(count: int) -> Array:
    return np.broadcast_to(np.int64(1), count)
