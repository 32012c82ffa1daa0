"""A recorded file in memory, as endless loops of samples."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from boardyard.errors import InputError
from boardyard.readers.formats import read
from boardyard.traces.chunk import Array, Chunk, Grid, Times, join
from boardyard.wire.reports import TraceSpec

MAX_BYTES = 128_000_000
_PLAYED = ("W", "A", "V")


@dataclass(frozen=True)
class Track:
    """One trace of the file. An index past its last sample goes on in the next lap."""

    spec: TraceSpec
    codes: Array
    times: Times | None
    """Of events, in nanoseconds from 0. They never step back, and one more is the start of the next lap."""

    def codes_between(self, start: int, stop: int) -> Array:
        at = start % len(self.codes)
        if at + stop - start <= len(self.codes):
            return self.codes[at : at + stop - start]
        laps, rest = divmod(at + stop - start, len(self.codes))
        return np.concatenate((self.codes[at:], np.tile(self.codes, laps - 1), self.codes[:rest]))


@dataclass(frozen=True)
class Tape:
    tracks: list[Track]
    notes: list[str]


@cache
def load(path: Path) -> Tape:
    """Every meter that plays a file gets the same arrays."""
    measurement = read(path)
    parts: dict[str, list[Chunk]] = defaultdict(list)
    size = 0
    for name, chunk in measurement.chunks:
        parts[name].append(chunk)
        size += chunk.codes.nbytes + (0 if isinstance(chunk.when, Grid) else chunk.when.nbytes)
        if size > MAX_BYTES:
            raise InputError(f"{path}: a replayed file may hold {MAX_BYTES:,} bytes of samples; use a part of it")
    played = [spec for spec in measurement.traces if spec.unit in _PLAYED and not spec.region and parts[spec.name]]
    if not played:
        raise InputError(f"{path}: it holds no power, current or voltage")
    notes = [*(f"Assumed: {assumption}" for assumption in measurement.assumed), *measurement.notes]
    return Tape([_track(path, spec, join(parts.pop(spec.name))) for spec in played], notes)


def _track(path: Path, spec: TraceSpec, whole: Chunk) -> Track:
    if isinstance(whole.when, Grid):
        return Track(spec, whole.codes, None)
    steps = np.diff(whole.when)
    if not (steps > 0).any():
        raise InputError(f"{path}: its times never advance, so it cannot be played")
    usual = round(float(np.median(steps[steps > 0])))
    # Real time cannot step back. How long such a step took is unknown, so it is played as a short gap.
    back = np.flatnonzero(steps < 0)
    steps[back] = usual - usual // 2
    steps = np.insert(steps, back, usual // 2)
    codes = np.insert(whole.codes, back + 1, np.nan)
    return Track(spec, codes, np.cumsum(np.concatenate(([0], steps, [usual]))))
