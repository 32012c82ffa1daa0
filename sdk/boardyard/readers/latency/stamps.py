"""The times that people put before ping's lines: by `-D`, `--apple-time`, `date`, `ts` or PowerShell."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone

_DAY = 86400
_EPOCH = re.compile(r"[\s\[\"]*([0-9]{9,10}(?:[.,][0-9]+)?)[\]\s:,;|]")
_CLOCK = re.compile(
    r"(?<![0-9:])([01]?[0-9]|2[0-3]):([0-5][0-9]):([0-6][0-9](?:[.,][0-9]+)?)"
    r"(?: ?(?P<half>[AP])M\b)?(?: ?(?P<zone>Z|UTC|[-+](?:0[0-9]|1[0-4]):?[0-5][0-9])\b)?",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"([12][0-9]{3})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAMED = re.compile(rf"({'|'.join(_MONTHS)}) +([0-9]{{1,2}}) .*\b([12][0-9]{{3}})\b", re.IGNORECASE)
_BODY = re.compile(r"[0-9]+ bytes|from\b|reply", re.IGNORECASE)
_LONGEST = 48


class Stamps:
    """Where a date is missing, or its day and month could be swapped, days are counted by the clock's turning over."""

    def __init__(self) -> None:
        self.first: datetime | None = None
        """If it is known in full."""
        self._last: float | None = None

    def of(self, line: str) -> float | None:
        """Seconds since any one moment."""
        moment = None
        if epoch := _EPOCH.match(line):
            moment = datetime.fromtimestamp(seconds := float(epoch[1].replace(",", ".")), UTC)
        elif clock := _CLOCK.search(prefix := _BODY.split(line, 1)[0][:_LONGEST]):
            hour = int(clock[1]) % 12 + 12 * (clock["half"] in "Pp") if clock["half"] else int(clock[1])
            seconds = hour * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
            if day := _date(prefix):
                moment = datetime(day.year, day.month, day.day, tzinfo=_zone(clock["zone"])) + timedelta(0, seconds)
                seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
            elif self._last is not None:
                seconds = self._last + (seconds - self._last + _DAY / 8) % _DAY - _DAY / 8
        else:
            return None
        if self._last is None:
            self.first = moment
        self._last = seconds
        return seconds


def _date(prefix: str) -> date | None:
    with suppress(ValueError):
        if found := _YEAR_FIRST.search(prefix):
            return date(*map(int, found.groups()))
        if found := _NAMED.search(prefix):
            return date(int(found[3]), _MONTHS.index(found[1].lower()) + 1, int(found[2]))
    return None


def _zone(text: str | None) -> timezone | None:
    if text is None or text[0] not in "+-":
        return None if text is None else UTC
    return timezone(timedelta(hours=int(text[1:3]), minutes=int(text[-2:])) * (-1 if text[0] == "-" else 1))
