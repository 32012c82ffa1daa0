"""Power from a column of energy, which is a running counter or each row's own share."""

import numpy as np

from boardyard.readers.counters import EnergyCounter
from boardyard.readers.options import Options
from boardyard.readers.tables.headings import Column
from boardyard.readers.tables.mistake import TableError
from boardyard.traces.chunk import Array, Chunk, Times


class Energies:
    def __init__(self, column: Column, options: Options, *, doubted: bool) -> None:
        """If `doubted`, only the numbers can show that the column is a counter."""
        self._column, self._per_row = column, options.energy == "per-row"
        self._doubted = doubted and not options.energy
        self.counter = EnergyCounter(column.heading, options.counter_range)
        self._last, self._total = np.empty(0), 0.0
        self._steps = self._rises = self._falls = 0

    def add(self, times: Times, readings: Array) -> Chunk:
        there = np.isfinite(readings)
        if self._per_row:
            # A missing share cannot be made up for. A fall is the counter's way to a gap.
            totals = self._total + np.cumsum(np.where(there, readings, -1.0))
            self._total = float(totals[-1])
            return self.counter.add(times, totals)
        known = np.concatenate((self._last, readings[there]))
        steps, self._last = np.diff(known), known[-1:]
        self._steps += len(steps)
        self._rises += int((steps > 0).sum())
        self._falls += int((steps < 0).sum())
        return self.counter.add(times, readings)

    def finish(self) -> Chunk:
        falls_often = self._falls > 1 and self._falls > self._steps / 5
        if self._doubted and (falls_often or (self._steps > 1 and not self._rises and self._last.any())):
            raise TableError(
                f"{self._column.title} does not rise as a counter does; give --energy per-row if each row has the "
                "energy since the row before, or --energy counter"
            )
        return self.counter.finish()
