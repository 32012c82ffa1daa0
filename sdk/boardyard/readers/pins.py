"""A meter's digital inputs as regions: each is one while its pin is high."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boardyard.readers.measurement import Measurement
from boardyard.traces.chunk import Chunk, Grid, Times
from boardyard.wire.reports import REGION_BEGIN, TraceSpec

MOST_PULSES = 500_000
"""A pin with more carries a clock or data, or floats."""


class Pin:
    def __init__(self, name: str, grid: Grid) -> None:
        self._name, self._grid = name, grid
        self._edges: list[Times] = []
        self._seen = self._count = 0
        self._high = False

    def add(self, high: NDArray[np.bool_]) -> None:
        """Its next samples."""
        if self._count <= 2 * MOST_PULSES and len(high):
            self._edges.append(np.flatnonzero(np.diff(high, prepend=self._high)) + self._seen)
            self._count += len(self._edges[-1])
            self._high = bool(high[-1])
        self._seen += len(high)

    def finish(self, measurement: Measurement) -> Iterator[tuple[str, Chunk]]:
        """Adds the region to the measurement, unless the pin never changed."""
        if self._count > 2 * MOST_PULSES:
            measurement.notes.append(f"The pin {self._name} is left out: it has over {MOST_PULSES:,} pulses.")
            return
        edges = np.concatenate([*self._edges, np.array([self._seen] if self._high else [], np.int64)])
        if not len(edges) or (edges[0], edges[1]) == (0, self._seen):
            return
        measurement.traces = [*measurement.traces, TraceSpec(name=self._name, region=True)]
        measurement.understood.append(f'The region "{self._name}" is while that pin is high.')
        if edges[0] == 0 or self._high:
            measurement.notes.append(f'The region "{self._name}" is cut short by the start or the end of the file.')
        yield self._name, Chunk(np.tile([REGION_BEGIN, 0.0], len(edges) // 2), self._grid.times(edges))
