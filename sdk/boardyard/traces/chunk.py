"""A chunk: consecutive samples of one trace, and their lossless encoding.

    chunk = crc32:u32 version:u8 dtype:u8 count:u32 origin:i64 period:f64 first:i64
            value_bytes:u32 time_bytes:u32 flag_bytes:u32 values times flags          (little-endian)

The three arrays are pcodec files, unless the values suit `steps`. A regular chunk has no times, and flags are left out
when all are zero.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pcodec import ChunkConfig, DeltaSpec, ModeSpec, standalone

from boardyard.errors import InputError
from boardyard.traces import steps

Array = NDArray[Any]
Times = NDArray[np.int64]

MAX_SAMPLES = 1 << 18
LARGE = MAX_SAMPLES // 2
"""The lab merges shorter chunks with their neighbours."""
MAX_CLOCK = 2**62
MISSING = 1
"""A flag. Floats need none: whatever is not finite is missing."""
CLIPPED = 2
"""A flag: the reading is outside the meter's range."""

_VERSION = 1
_DTYPES = tuple(map(np.dtype, ("<f4", "<f8", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8")))
_CRC = struct.Struct("<I")
_HEAD = struct.Struct("<BBIqdqIII")
_PCODEC = ChunkConfig(compression_level=6, enable_8_bit=True)
_CHUNKS_A_TRIAL = 16
_TRIAL_SAMPLES = 1024
_STEPS_ALLOWANCE = 1.05
_PCODEC_QUICK = ChunkConfig(compression_level=4, delta_spec=DeltaSpec.try_consecutive(1), enable_8_bit=True)
"""For short chunks on their way. Left to choose, pcodec may search a periodic signal for repeats, which is slow."""
_PCODEC_EVEN = ChunkConfig(compression_level=0, mode_spec=ModeSpec.classic(), delta_spec=DeltaSpec.try_consecutive(1))
"""For evenly spaced times, where there is nothing to search for."""


def clock_at(seconds: float, origin: int) -> int:
    """The time on a trace's clock that is `seconds` after `origin`, or the nearest that a sample can have."""
    limit = MAX_CLOCK / 1e9
    return max(1 - MAX_CLOCK, min(origin + round(max(-2 * limit, min(seconds, 2 * limit)) * 1e9), MAX_CLOCK - 1))


@dataclass(frozen=True)
class Grid:
    """Regular times: sample i is at `origin + round((first + i) * period)` ns, and holds until the next."""

    origin: int
    period: float
    first: int = 0

    def times(self, indexes: Array | int) -> Times:
        offsets = np.rint((np.asarray(indexes) + self.first) * self.period).astype(np.int64)
        return np.asarray(offsets + self.origin)

    def indexes(self, times: Array | int, count: int) -> Times:
        """For each time, how many of `count` samples lie before it."""
        inside = np.clip(times, self.times(0), self.times(count))
        found = np.ceil((inside - self.origin - 0.5) / self.period).astype(np.int64) - self.first
        found -= self.times(found - 1) >= inside
        found += self.times(found) < inside
        return np.asarray(np.clip(found, 0, count))

    def after(self, count: int) -> Self:
        return replace(self, first=self.first + count)


@dataclass(frozen=True)
class Chunk:
    codes: Array
    """The samples in the meter's own type, before the trace's scale."""
    when: Grid | Times
    flags: NDArray[np.uint8] | None = None

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, part: slice) -> Chunk:
        start = part.indices(len(self))[0]
        when = self.when.after(start) if isinstance(self.when, Grid) else self.when[part]
        return Chunk(self.codes[part], when, None if self.flags is None else self.flags[part])

    def times(self) -> Times:
        return self.when.times(np.arange(len(self))) if isinstance(self.when, Grid) else self.when

    def within(self, start: int, stop: int) -> Chunk:
        """The samples from `start` to just before `stop`, in their order."""
        if isinstance(self.when, Grid):
            low, high = self.when.indexes(np.array([start, stop]), len(self))
            return self[int(low) : int(high)]
        keep = (self.when >= start) & (self.when < stop)
        if keep.all():
            return self
        return Chunk(self.codes[keep], self.when[keep], None if self.flags is None else self.flags[keep])

    def missing(self) -> NDArray[np.bool_] | None:
        """Which samples are missing, or None if none is."""
        lost = None if self.flags is None else (self.flags & MISSING).astype(bool)
        if self.codes.dtype.kind == "f" and not (finite := np.isfinite(self.codes)).all():
            lost = ~finite if lost is None else lost | ~finite
        return lost if lost is not None and lost.any() else None

    def present(self) -> Array:
        """The codes that are not missing."""
        lost = self.missing()
        return self.codes if lost is None else self.codes[~lost]

    def floats(self) -> NDArray[np.float64]:
        """The codes, with NaN for the missing ones."""
        with np.errstate(invalid="ignore"):
            floats = self.codes.astype(np.float64)
        if (lost := self.missing()) is not None:
            floats[lost] = np.nan
        return floats

    def continues(self, before: Chunk) -> bool:
        """Whether the two can be one chunk."""
        if isinstance(before.when, Grid):
            return isinstance(self.when, Grid) and self.when == before.when.after(len(before))
        return not isinstance(self.when, Grid)


def join(chunks: Sequence[Chunk]) -> Chunk:
    """One chunk of several, each of which continues the one before."""
    if len(chunks) == 1:
        return chunks[0]
    when = chunks[0].when
    flags = None
    if any(chunk.flags is not None for chunk in chunks):
        flags = np.concatenate([np.zeros(len(c), np.uint8) if c.flags is None else c.flags for c in chunks])
    return Chunk(
        np.concatenate([chunk.codes for chunk in chunks]),
        when if isinstance(when, Grid) else np.concatenate([chunk.times() for chunk in chunks]),
        flags,
    )


def joinable(chunks: Iterable[Chunk]) -> Iterator[list[Chunk]]:
    """The chunks in groups, each as long as `join` can make one chunk of."""
    group: list[Chunk] = []
    count = 0
    for chunk in chunks:
        if group and (count + len(chunk) > MAX_SAMPLES or not chunk.continues(group[-1])):
            yield group
            group, count = [], 0
        group.append(chunk)
        count += len(chunk)
    if group:
        yield group


class Habit:
    """Whether a trace's long chunks take `steps`, which are several times faster than pcodec but may be larger."""

    def __init__(self) -> None:
        self._most = 0.0
        """Bytes a sample that steps may take; 0 if they lost the last trial."""
        self._until_trial = 0

    def steps_of(self, codes: Array) -> bytes | None:
        if self._until_trial <= 0:
            starts = np.linspace(0, len(codes) - _TRIAL_SAMPLES, 4, dtype=int)
            trial = np.concatenate([codes[start : start + _TRIAL_SAMPLES] for start in starts])
            tried, most = steps.compress(trial), _STEPS_ALLOWANCE * len(standalone.simple_compress(trial, _PCODEC))
            self._most = most / len(trial) if tried and len(tried) <= most else 0.0
            self._until_trial = _CHUNKS_A_TRIAL if self._most else _CHUNKS_A_TRIAL // 4
        self._until_trial -= 1
        packed = steps.compress(codes) if self._most else None
        if packed and len(packed) > self._most * len(codes):
            self._until_trial, packed = 0, None  # The signal has changed.
        return packed


def encode(chunk: Chunk, *, quick: bool = False, habit: Habit | None = None) -> bytes:
    """`quick` is for a chunk on its way to the lab, which will encode a short one again. `habit` is its trace's."""
    config = _PCODEC_QUICK if quick and len(chunk) < LARGE else _PCODEC
    grid = chunk.when if isinstance(chunk.when, Grid) else Grid(0, 0.0)
    times = None if isinstance(chunk.when, Grid) else chunk.when
    flags = chunk.flags if chunk.flags is not None and chunk.flags.any() else None

    def packed(array: Array | None, config: ChunkConfig = config) -> bytes:
        return b"" if array is None else standalone.simple_compress(np.ascontiguousarray(array), config)

    as_steps = (habit or Habit()).steps_of(chunk.codes) if len(chunk) >= LARGE else None
    even = times is not None and len(times) >= LARGE and bool((np.diff(times) == times[1] - times[0]).all())
    parts = [as_steps or packed(chunk.codes), packed(times, _PCODEC_EVEN if even else config), packed(flags)]
    dtype = _DTYPES.index(chunk.codes.dtype)
    head = _HEAD.pack(_VERSION, dtype, len(chunk), grid.origin, grid.period, grid.first, *map(len, parts))
    body = b"".join((head, *parts))
    return _CRC.pack(zlib.crc32(body)) + body


def decode(data: bytes) -> Chunk:
    """Never takes more memory than `MAX_SAMPLES` need, whatever the bytes claim."""
    at = _CRC.size + _HEAD.size
    if len(data) < at or _CRC.unpack_from(data)[0] != zlib.crc32(memoryview(data)[_CRC.size :]):
        raise InputError("the chunk is damaged: its checksum is wrong")
    version, dtype, count, origin, period, first, *sizes = _HEAD.unpack_from(data, _CRC.size)
    if version != _VERSION or dtype >= len(_DTYPES):
        raise InputError(f"the chunk has version {version} and type {dtype}, which this release does not know")
    if not 0 < count <= MAX_SAMPLES:
        raise InputError(f"a chunk holds 1 to {MAX_SAMPLES} samples, not {count}")
    times_at, flags_at = at + sizes[0], at + sizes[0] + sizes[1]
    codes = _expand(data[at:times_at], _DTYPES[dtype], count)
    flags = _expand(data[flags_at:], np.dtype(np.uint8), count) if sizes[2] else None
    if sizes[1]:
        return Chunk(codes, _expand(data[times_at:flags_at], np.dtype(np.int64), count), flags)
    if not (period >= 1 and first >= 0 and abs(origin) + (first + count) * period < MAX_CLOCK):
        raise InputError("the chunk's times are out of range")
    return Chunk(codes, Grid(origin, period, first), flags)


def _expand(data: bytes, dtype: np.dtype[Any], count: int) -> Array:
    try:
        if data.startswith(steps.MAGIC):
            return steps.expand(data, dtype, count)
        array = np.empty(count, dtype)
        progress = standalone.simple_decompress_into(data, array)
    except (RuntimeError, ValueError) as error:
        raise InputError(f"the chunk is damaged: {error}") from error
    if progress.n_processed != count or not progress.finished:
        raise InputError(f"the chunk does not hold the {count} samples that it claims")
    return array
