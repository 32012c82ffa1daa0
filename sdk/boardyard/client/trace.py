"""Reading a trace. Times are seconds from the run's start, and a span excludes its stop."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boardyard.client.transport import Transport
from boardyard.errors import UnreachableError
from boardyard.sources import Source
from boardyard.traces.chunk import MAX_CLOCK, Array, Chunk, Grid, Times, clock_at, decode
from boardyard.wire.traces import IntegralBody, TraceInfo
lazy from boardyard.wire.tail import Method, Tail

_LENGTH = struct.Struct("<I")


class Samples:
    """What was written, in the order in which it was written."""

    def __init__(self, info: TraceInfo, origin: int, chunks: Iterable[Chunk], most: int) -> None:
        self._scale, self._origin = info.scale, origin
        self._clocks: list[tuple[Grid | Times, int]] = []
        self._lost: list[Times] = []
        codes, count = np.empty(most, info.dtype), 0
        for chunk in chunks:
            codes[count : count + len(chunk)] = chunk.codes
            self._clocks.append((chunk.when, len(chunk)))
            if chunk.flags is not None and (lost := chunk.missing()) is not None:
                self._lost.append(np.flatnonzero(lost) + count)
            count += len(chunk)
        self.codes: Array = codes[:count]
        """Bit for bit as they were written, before the trace's scale."""

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def values(self) -> Array:
        """In the trace's unit, with NaN for a missing sample. Without a scale they are the codes themselves."""
        if self._scale == 1 and not self._lost:
            return self.codes
        values = np.multiply(self.codes, self._scale, dtype=np.float64)
        for places in self._lost:
            values[places] = np.nan
        return values

    @cached_property
    def times(self) -> Array:
        times, at = np.empty(len(self)), 0
        for when, count in self._clocks:
            clock = when.times(np.arange(count)) if isinstance(when, Grid) else when
            np.divide(clock - self._origin, 1e9, out=times[at : at + count])
            at += count
        return times


@dataclass(frozen=True)
class Overview:
    """Point i stands for the samples from `times[i]` to just before `times[i + 1]`, the last one to `stop`."""

    times: Array
    min: Array
    mean: Array
    max: Array
    """NaN where a bucket has no samples, as are `min` and `mean`."""
    count: Array
    gap: Array
    """Whether samples are missing in the bucket."""
    width: float
    """0 where the points are the samples themselves."""
    stop: float


class Integral(float):
    """A float that also says what it rests on."""

    unit: str
    source: Source
    covered: float
    """Seconds of the span that samples cover."""
    missing: float
    """Seconds of the span that they do not, and that add nothing."""

    @property
    def coverage(self) -> float:
        return self.covered / (self.covered + self.missing) if self.missing else 1.0


class Trace:
    def __init__(self, transport: Transport, run_path: str, info: TraceInfo) -> None:
        self._transport, self._path = transport, f"{run_path}/trace"
        self.info = info
        """As it was when this object was made. The methods see a live trace as it is when they are called."""

    def _get(self, question: str, **params: Any) -> Any:
        return self._transport.get(f"{self._path}/{question}", name=self.info.name, **params).json()

    def read(self, start: float | None = None, stop: float | None = None) -> Samples:
        with self._open(start, stop) as (origin, most, chunks):
            return Samples(self.info, origin, chunks, most)

    def blocks(self, start: float | None = None, stop: float | None = None) -> Iterator[Samples]:
        """As `read`, a piece at a time, for a trace that is larger than memory."""
        with self._open(start, stop) as (origin, _, chunks):
            yield from (Samples(self.info, origin, [chunk], len(chunk)) for chunk in chunks if len(chunk))

    @contextmanager
    def _open(self, start: float | None, stop: float | None) -> Iterator[tuple[int, int, Iterator[Chunk]]]:
        params = {"name": self.info.name, "start": start, "stop": stop}
        with self._transport.stream("GET", f"{self._path}/chunks", params=params) as answer:
            origin = int(answer.headers["X-Origin"])
            low = -MAX_CLOCK if start is None else clock_at(start, origin)
            high = MAX_CLOCK if stop is None else clock_at(stop, origin)
            chunks = (decode(data).within(low, high) for data in _frames(answer.iter_bytes()))
            yield origin, int(answer.headers["X-Samples"]), chunks

    def overview(self, start: float | None = None, stop: float | None = None, points: int = 2000) -> Overview:
        """At most `points` buckets, each with its exact minimum and maximum."""
        body = self._get("overview", start=start, stop=stop, points=points)
        floats = {name: np.array(body[name], np.float64) for name in ("times", "min", "mean", "max")}
        count, gap = np.array(body["count"], np.int64), np.array(body["gap"], bool)
        return Overview(**floats, count=count, gap=gap, width=body["width"], stop=body["stop"])

    def integral(self, start: float | None = None, stop: float | None = None) -> Integral:
        """In the trace's unit times seconds: joules, for watts. NaN if samples cover none of the span."""
        body = IntegralBody.model_validate(self._get("integral", start=start, stop=stop))
        integral = Integral(np.nan if body.value is None else body.value)
        integral.unit, integral.source = body.unit, body.source
        integral.covered, integral.missing = body.covered, body.missing
        return integral

    def bins(self) -> tuple[Array, Times]:
        """Of a histogram: its distinct values in rising order, and how often each occurred."""
        body = self._get("bins")
        return np.array(body["values"], np.float64), np.array(body["counts"], np.int64)

    def quantiles(self, shares: Sequence[float]) -> Array:
        """Of the whole trace, such as 0.99999 for p99.999: by nearest rank, within 0.05% of the true value."""
        return np.array(self._get("quantiles", q=list(shares))["values"], np.float64)

    def tail(
        self,
        return_period: float | str,
        *,
        threshold: float | str | None = None,
        method: Method | None = None,
        block: int | str | None = None,
        decluster: int | None = None,
        resolution: float | str | None = None,
        plots: bool = False,
    ) -> Tail:
        """The level that is exceeded once in so many samples, or in a time such as "1h".

        Values are in SI base form, or text with a unit. What is left out is chosen from the data.
        """
        asked = {"threshold": threshold, "block": block, "decluster": decluster, "resolution": resolution}
        return Tail.model_validate(self._get("tail", return_period=return_period, method=method, plots=plots, **asked))


def _frames(pieces: Iterable[bytes]) -> Iterator[bytes]:
    waiting = bytearray()
    for piece in pieces:
        waiting += piece
        while len(waiting) >= _LENGTH.size and len(waiting) >= (end := _LENGTH.size + _LENGTH.unpack_from(waiting)[0]):
            yield bytes(memoryview(waiting)[_LENGTH.size : end])
            del waiting[:end]
    if waiting:
        raise UnreachableError("the lab's answer was cut short")
