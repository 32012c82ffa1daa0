"""Dates and times of day, however they are spelled."""

import re
from datetime import UTC, datetime, timedelta

import numpy as np
lazy import polars as pl

from boardyard.readers.tables.mistake import TableError
from boardyard.traces.chunk import Times

_SECOND = 10**9
_DAY = 86_400 * _SECOND
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"(?:{'|'.join(_MONTHS)})[a-z]*"
_SPELLING = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
    rf"(?:(?P<a>[0-9]{{1,4}}|{_MONTH})(?:st|nd|rd|th)?[-/. ]+(?P<b>[0-9]{{1,2}}|{_MONTH})(?:st|nd|rd|th)?[-/., ]+"
    r"(?P<c>[0-9]{1,4})(?:[t ,_-]+|$))?"
    r"(?:(?P<hour>[0-9]{1,4}):(?P<minute>[0-5]?[0-9])(?::(?P<second>[0-6]?[0-9]))?"
    r"(?:[.,](?P<fraction>[0-9]+)|:(?P<millis>[0-9]{1,3}))?\s*(?P<half>[ap]m)?\s*"
    r"(?P<zone>z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hour>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?)?$"
)
_YEAR_FIRST = re.compile(r"(?:19|20)\d\d([-/])\d\d\1\d\d([T ])\d\d:\d\d:\d\d(?:\.(\d+))?(Z|[-+]\d\d:?\d\d)?")
_YEAR_LAST = re.compile(r"\d\d?([-/.])\d\d?\1(?:19|20)\d\d \d\d?:\d\d:\d\d(?:\.(\d+))?")
_ORDERS = {"ymd": "abc", "dmy": "cba", "mdy": "cab"}
"""Which parts of a date are its year, month and day."""


def is_moment(cell: str) -> bool:
    return bool(cell) and re.fullmatch(_SPELLING, cell[:100].lower()) is not None


def _fractions(digits: str | None) -> list[str]:
    """Polars is faster where the fraction has a fixed width."""
    return [*{0: [""], 3: [".%3f"], 6: [".%6f"], 9: [".%9f"]}.get(len(digits or ""), []), "%.f"]


class Calendar:
    """Gives nanoseconds since the first row. Every order of day and month that fits all rows is followed."""

    def __init__(self, title: str, order: str | None) -> None:
        self._title = title
        self._origins: dict[str, int | None] = dict.fromkeys([order] if order else _ORDERS)
        self._dated: bool | None = None
        self._zoned = False
        self._latest: int | None = None
        """The last time of day, with the days that have passed."""
        self.midnights = 0

    def started_at(self) -> datetime | None:
        origins = set(self._origins.values())
        if not self._dated or len(origins) != 1 or (origin := origins.pop()) is None:
            return None
        start = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=origin // 1000)
        return start if self._zoned else start.replace(tzinfo=None)

    def read(self, cells: pl.Series, lines: pl.Series) -> Times:
        """No cell is null."""
        moments = cells if isinstance(cells.dtype, pl.Datetime) else self._year_first(cells)
        if moments is not None and isinstance(moments.dtype, pl.Datetime):
            self._check(moments.dt.year().is_between(1900, 2200), cells, lines, "is not a date from 1900 to 2200")
            self._dated, self._zoned = True, moments.dtype.time_zone is not None
            readings = {"ymd": moments.dt.epoch("ns").to_numpy()}
        else:
            readings = self._year_last(cells) or self._any_spelling(cells, lines)
        origins = {order: self._origins.get(order) for order in readings}
        origins = {order: int(readings[order][0]) if at is None else at for order, at in origins.items()}
        self._origins = dict(origins)
        times, *others = (readings[order] - origin for order, origin in origins.items())
        for other in others:
            self._check(
                pl.Series(other == times),
                cells,
                lines,
                "can be read with the day or the month first, which changes the times; give "
                + " or ".join(f"--date-order {order}" for order in origins),
            )
        return times

    def _year_first(self, cells: pl.Series) -> pl.Series | None:
        """The usual spelling, read several times faster."""
        if self._dated is False or not (like := _YEAR_FIRST.fullmatch(cells[0])):
            return None
        for fraction in _fractions(like[3]):
            spelling = f"%Y{like[1]}%m{like[1]}%d{like[2]}%H:%M:%S{fraction}{'%#z' if like[4] else ''}"
            moments = cells.str.to_datetime(spelling, time_unit="ns", strict=False, cache=False)
            if not moments.has_nulls():
                return moments
        return None

    def _year_last(self, cells: pl.Series) -> dict[str, Times]:
        """The next most usual. If one order reads every cell, an order that does not is ruled out."""
        if self._dated is False or not (like := _YEAR_LAST.fullmatch(cells[0])):
            return {}
        found: dict[str, Times] = {}
        for order, start in {"dmy": f"%d{like[1]}%m", "mdy": f"%m{like[1]}%d"}.items():
            if order in self._origins and not (like[1] == "." and found):
                spelling = f"{start}{like[1]}%Y %H:%M:%S{_fractions(like[2])[0]}"
                moments = cells.str.to_datetime(spelling, time_unit="ns", strict=False, cache=False)
                if not moments.has_nulls() and moments.dt.year().is_between(1900, 2200).all():
                    found[order] = moments.dt.epoch("ns").to_numpy()
        self._dated = True if found else self._dated
        return found

    def _any_spelling(self, cells: pl.Series, lines: pl.Series) -> dict[str, Times]:
        parts = cells.str.to_lowercase().str.extract_groups(_SPELLING).struct.unnest()
        dated, timed = parts["a"].is_not_null(), parts["hour"].is_not_null()
        self._check(dated | timed, cells, lines, "is not a date or a time, such as 2024-10-30 18:42:33.189")
        self._dated = bool(dated[0]) if self._dated is None else self._dated
        self._check(dated == self._dated, cells, lines, "differs from the first row in having a date")
        self._zoned |= parts["zone"][0] is not None or parts["sign"][0] is not None

        def number(name: str) -> pl.Expr:
            return pl.col(name).cast(pl.Int64).fill_null(0)

        hour = pl.when(pl.col("half").is_null()).then(number("hour")).otherwise(number("hour") % 12)
        hour += 12 * (pl.col("half") == "pm").fill_null(False)
        zone = (number("zone_hour") * 60 + number("zone_minute")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
        minutes = hour * 60 + number("minute") - zone
        # A spreadsheet shows 18:42:33.2 as 42:33.2.
        hourless = pl.col("second").is_null() & pl.col("fraction").is_not_null()
        seconds = pl.when(hourless).then(minutes).otherwise(minutes * 60 + number("second"))
        fraction = pl.col("fraction").str.slice(0, 9).str.pad_end(9, "0").cast(pl.Int64).fill_null(0)
        of_day = parts.select(seconds * _SECOND + fraction + number("millis") * 10**6).to_series().to_numpy()
        if self._dated:
            return {order: days + of_day for order, days in self._days(parts, cells, lines).items()}
        plain = parts["second"].is_not_null() | parts["fraction"].is_not_null() | parts["half"].is_not_null()
        self._check(plain, cells, lines, "could be hours and minutes, or minutes and seconds; save it with seconds")
        return {"ymd": self._unwrapped(of_day, _DAY // 24 if parts["second"][0] is None else _DAY)}

    def _unwrapped(self, of_day: Times, period: int) -> Times:
        """A clock that falls by over half its range has started again."""
        before = int(of_day[0]) if self._latest is None else self._latest
        self._latest = int(of_day[-1])
        turns = self.midnights + np.cumsum(np.diff(of_day, prepend=before) < -period // 2)
        self.midnights = int(turns[-1])
        return np.asarray(of_day + turns * period)

    def _days(self, parts: pl.DataFrame, cells: pl.Series, lines: pl.Series) -> dict[str, Times]:
        found, furthest = {}, 0
        for order in self._origins:
            year, month, day = map(pl.col, _ORDERS[order])
            years = year.cast(pl.Int32, strict=False)
            named = month.str.slice(0, 3).replace_strict(_MONTHS, range(1, 13), default=None, return_dtype=pl.Int32)
            text = pl.format(
                "{}-{}-{}",
                pl.when(year.str.len_bytes() == 2).then(years + 2000).when(years.is_between(1900, 2200)).then(years),
                pl.coalesce(month.cast(pl.Int32, strict=False), named),
                pl.when(day.str.len_bytes() <= 2).then(day),
            )
            days = parts.select(text.str.to_date("%Y-%m-%d", strict=False).dt.epoch("ns")).to_series()
            if days.has_nulls():
                furthest = max(furthest, days.is_null().arg_true()[0])
            else:
                found[order] = days.to_numpy()
        if not found:
            raise TableError(
                f"{cells[furthest]!r} under {self._title} is no date in the order of the others", lines[furthest]
            )
        if "dmy" in found and re.match(r"\d+\.\d+\.", cells[0]):  # nobody puts the month first between points
            return {"dmy": found["dmy"]}
        return found

    def _check(self, right: pl.Series, cells: pl.Series, lines: pl.Series, otherwise: str) -> None:
        if not right.all():
            at = (~right).arg_true()[0]
            raise TableError(f"{str(cells[at])[:40]!r} under {self._title} {otherwise}", lines[at])
