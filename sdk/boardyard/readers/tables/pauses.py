"""Steps between rows over which nothing was measured, and which a trapezoid would fill with made-up energy."""

import numpy as np

from boardyard.traces.chunk import Array, Chunk, Times

_SECOND = 10**9
_FEWEST_STEPS, _MOST_STEPS = 20, 2000
"""That show how long a usual one is."""


class Pauses:
    def __init__(self, longest: float | None) -> None:
        """`longest` is the most seconds between two rows that are no gap, if the user says."""
        self._given = longest and longest * _SECOND
        self._latest: int | None = None
        self._steps = np.empty(0, np.int64)
        self._usual = np.inf
        self._paused = self._bridged = 0.0

    def find(self, times: Times) -> tuple[Array, Times]:
        """The rows before which a gap goes, and the time at which each begins."""
        steps = np.diff(times, prepend=times[0] if self._latest is None else self._latest)
        self._latest = int(times[-1])
        self._learn(steps)
        long = steps > (self._given or max(100 * self._usual, 10 * _SECOND))
        gaps = np.flatnonzero(long)
        self._paused += float(steps[gaps].sum(dtype=np.float64))
        self._bridged = max(self._bridged, float((steps[~long] if len(gaps) else steps).max(initial=0)))
        return gaps, times[gaps] - steps[gaps]

    def notes(self) -> list[str]:
        notes = []
        if self._paused:
            notes.append(f"The rows pause for {self._paused / _SECOND:,.6g} s in all, which is a gap (--longest-step).")
        if not self._given and self._bridged > max(10 * self._usual, _SECOND):
            notes.append(
                f"Rows are up to {self._bridged / _SECOND:,.6g} s apart, and are joined by straight lines; "
                "--longest-step makes such a step a gap."
            )
        return notes

    def _learn(self, steps: Times) -> None:
        if (room := _MOST_STEPS - len(self._steps)) > 0:
            self._steps = np.concatenate((self._steps, steps[steps > 0][:room]))
            if len(self._steps) >= _FEWEST_STEPS:
                self._usual = float(np.quantile(self._steps, 0.9, method="lower"))


def with_gaps(codes: Array, times: Times, places: Array, starts: Times) -> Chunk:
    return Chunk(np.insert(codes, places, np.nan), np.insert(times, places, starts))
