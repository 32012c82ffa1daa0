"""Power from the readings of an energy counter.

A reading gets the mean power of the steps on both sides of it. Those points' trapezoids add up to exactly the
counter's difference, however uneven the times are, and there is one sample for each reading.
"""

import numpy as np

from boardyard.traces.chunk import Array, Chunk, Times


class EnergyCounter:
    """Takes readings in blocks. The power is in the counter's unit a second, so the trace's scale is the counter's."""

    def __init__(self, name: str, wraps_at: float | None) -> None:
        self._name, self._range = name, wraps_at
        self._times, self._readings = np.empty(0, np.int64), np.empty(0)
        """The readings that have no power yet."""
        self._before = (0.0, 0.0)
        """The energy and the nanoseconds of the step that leads to the first of them."""
        self._begun = False
        self.wraps = self.unknown = 0

    def add(self, times: Times, readings: Array) -> Chunk:
        """NaN is a reading that is missing, which a counter makes up for with the next. The chunk may be empty."""
        there = np.isfinite(readings)
        self._times = np.concatenate((self._times, times[there]))
        self._readings = np.concatenate((self._readings, readings[there]), dtype=np.float64)
        # The readings of the latest instant wait, as the next block may have more of them.
        others = np.flatnonzero(self._times != self._times[-1:])
        return self._take(int(others[-1]) + 1 if len(others) else 0, final=False)

    def finish(self) -> Chunk:
        return self._take(len(self._times), final=True)

    def notes(self) -> list[str]:
        notes = []
        if self.wraps:
            notes.append(f'The counter "{self._name}" started again {_times(self.wraps)}, at {self._range:g}.')
        if self.unknown:
            hint = "is above its --counter-range" if self._range else "has no known range; --counter-range gives it"
            notes.append(
                f'The counter "{self._name}" falls {_times(self.unknown)}, and such a step is left out as a gap. '
                f"It {hint}."
            )
        return notes

    def _take(self, count: int, *, final: bool) -> Chunk:
        """Readings of one instant are one point, whose steps are from its last reading to the next point's last."""
        times, readings = self._times[:count], self._readings[:count]
        lasts = np.flatnonzero(np.append(times[1:] != times[:-1], True)[:count])
        if len(lasts) < (1 if final else 2):
            return Chunk(np.empty(0), times[:0])
        used = np.diff(readings)
        fallen = used < 0
        if self._range is not None:
            wrapped = fallen & (readings[:-1] <= self._range)
            used[wrapped] += self._range
            fallen &= ~wrapped
            self.wraps += int(wrapped[0 if not self._begun else lasts[0] :].sum())
        self.unknown += int(fallen[0 if not self._begun else lasts[0] :].sum())
        used[fallen] = np.nan
        starts = lasts[:-1].copy()
        if not self._begun:
            starts[:1] = 0
        energies = np.add.reduceat(used, starts) if len(starts) else used[:0]
        lengths = np.diff(times[lasts]).astype(np.float64)
        void = np.isnan(energies) | (lengths < 0)
        energies = np.concatenate(([self._before[0]], np.where(void, 0, energies), [0]))
        lengths = np.concatenate(([self._before[1]], np.where(void, 0, lengths), [0]))
        with np.errstate(invalid="ignore"):
            powers = (energies[:-1] + energies[1:]) / (lengths[:-1] + lengths[1:]) * 1e9
        done = count if final else int(lasts[-2]) + 1
        gaps = lasts[:-1][void] + 1
        codes = np.insert(np.repeat(powers, np.diff(lasts, prepend=-1))[:done], gaps, np.nan)
        chunk = Chunk(codes, np.insert(times[:done], gaps, times[gaps - 1]))
        self._before, self._begun = (energies[-2], lengths[-2]), True
        self._times, self._readings = self._times[done:], self._readings[done:]
        return chunk


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
