"""When each line of a tegrastats log was taken.

tegrastats writes `MM-DD-YYYY hh:mm:ss` since JetPack 5, and nothing before. People put their own stamps in front.
"""

import re
from array import array
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import numpy as np

from boardyard.readers.measurement import Measurement
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import Times

_TIME = r"[ T_](\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?)(?! ?[AP]M)"
_OWN = re.compile(r"(?<!\d)(\d\d)-(\d\d)-(\d{4})" + _TIME)
_ISO = re.compile(r"(?<!\d)(\d{4})[-/](\d\d)[-/](\d\d)" + _TIME)
_EPOCH = re.compile(r"(?<![\d.])([1-3]\d{9})(?:[.,](\d+)|((?:\d{3}){0,3}))(?![\d.])")
_1970 = datetime(1970, 1, 1, tzinfo=UTC)
_SECOND = 10**9
_PAUSE_STEPS = 10
"""So many usual steps without a line, and at least so many seconds, mean that tegrastats was not running."""


class Clock:
    def __init__(self, source: SourceFile) -> None:
        self._source = source
        self._stamps = array("q")
        self._first: datetime | None = None

    def add(self, prefix: str, line: int) -> None:
        if (moment := _moment(prefix)) is None:
            text = prefix.strip()[:40]
            found = f'"{text}" is no time like "12-31-2025 23:59:59"' if text else "the line has no time"
            advice = "give the lines a second with --rate, which is 1000 over tegrastats's --interval"
            raise self._source.refusal(line, f"{found}; {advice}")
        self._first = self._first or moment
        self._stamps.append((moment.replace(tzinfo=moment.tzinfo or UTC) - _1970) // timedelta(microseconds=1) * 1000)

    def times(self, measurement: Measurement) -> tuple[Times, Times]:
        """From 0, and the places of the lines that follow a pause. The measurement is told what was assumed."""
        measurement.started_at = self._first
        times = np.frombuffer(self._stamps, np.int64)
        firsts = np.flatnonzero(np.diff(times, prepend=times[0] - 1))
        if len(firsts) < len(times) and not (times % _SECOND).any():
            if len(firsts) == 1:
                raise self._source.refusal(None, "all lines are of one second; give the lines a second with --rate")
            times = times + _within_their_seconds(firsts, len(times))
            measurement.assumed.append("Lines of the same second are spread evenly over it; --rate overrides that.")
        steps = np.diff(times)
        usual = np.quantile(steps[steps > 0], 0.5, method="lower") if (steps > 0).any() else 0
        pauses = np.flatnonzero(steps > _PAUSE_STEPS * max(usual, _SECOND))
        if len(pauses):
            seconds = steps[pauses].sum(dtype=np.float64) / _SECOND
            measurement.notes.append(f"The log pauses for {seconds:,.0f} s in all, which counts as a gap.")
        return times - times[0], pauses + 1


def _moment(prefix: str) -> datetime | None:
    """A user's own stamp goes before that of tegrastats, as it is there to be finer."""
    if found := _EPOCH.search(prefix):
        return _1970 + timedelta(microseconds=int(Decimal(f"{found[1]}.{found[2] or found[3]}") * 10**6))
    if found := _ISO.search(prefix):
        year, month, day, time = found.groups()
    elif found := _OWN.search(prefix):
        month, day, year, time = found.groups()
    else:
        return None
    with suppress(ValueError):
        if "1969" <= year <= "2100":
            return datetime.fromisoformat(f"{year}-{month}-{day} {'0' * (time[1] == ':')}{time}")
    return None


def _within_their_seconds(firsts: Times, count: int) -> Times:
    """The log begins late in its first second and ends early in its last, so those take their neighbours' pace."""
    sizes = np.diff(firsts, append=count)
    slots = sizes.copy()
    slots[0], slots[-1] = sizes[:2].max(), sizes[-2:].max()
    places = np.arange(count) - np.repeat(firsts, sizes)
    places[: sizes[0]] += slots[0] - sizes[0]
    return np.asarray(places * _SECOND // np.repeat(slots, sizes))
