"""What a column's heading says: its words, and its unit."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from boardyard.units import to_si

QUANTITIES = {
    **dict.fromkeys(("power", "pwr"), "W"),
    **dict.fromkeys(("current", "curr"), "A"),
    **dict.fromkeys(("voltage", "volt"), "V"),
    "energy": "J",
    **dict.fromkeys(("latency", "lat", "rtt"), "s"),
}
_CLOCK = frozenset({"time", "timestamp", "timestamps", "t", "ts", "elapsed", "epoch", "date", "datetime", "uptime"})
_BESIDE_CLOCK = frozenset(
    {"stamp", "unix", "utc", "local", "system", "wall", "clock", "monotonic", "sample", "host", "log", "of", "day"}
    | {"relative", "rel", "absolute", "abs", "since", "start", "iso", "and", "in"}
)
_NO_RAIL = frozenset(
    {*QUANTITIES, "i", "u", "v", "p", "e", "avg", "average", "mean", "draw", "cumulative", "counter", "consumption"}
)

_BRACKETED = re.compile(r"(.*)[(\[{]([^()\[\]{}]*)[)\]}]")
_SUFFIXED = re.compile(r"(?:(.*?)(?: in |[ _/.-]))??((?:(?:[munk]|milli|micro|nano)[ _])?[^ _/.-]+)", re.IGNORECASE)
_CAMEL_UNIT = re.compile(r"(?<=[a-z]{4})(?=(?:[MUN][savwj]|[SAVWJ])$)")
_PREFIXES = {"": "", "m": "m", "u": "u", "n": "n", "milli": "m", "micro": "u", "nano": "n"}
_BASES = {
    "s": ("s", "sec", "secs", "second", "seconds"),
    "W": ("w", "watt", "watts"),
    "A": ("a", "amp", "amps", "ampere", "amperes"),
    "V": ("v", "volt", "volts"),
    "J": ("j", "joule", "joules"),
    "Wh": ("wh",),
    "Ah": ("ah",),
}
# In lower case, since headers get typed again.
_UNITS = (
    {
        written + spelling: prefix + base
        for base, spellings in _BASES.items()
        for spelling in spellings
        for written, prefix in _PREFIXES.items()
    }
    | {unit.lower(): unit for unit in ("kW", "kJ", "kWh", "kV", "Hz", "kHz", "MHz", "GHz", "KiB", "MiB", "GiB", "%")}
    | {"millis": "ms", "micros": "us", "nanos": "ns", "minutes": "min", "hours": "h", "days": "day"}
    | {"min": "min", "h": "h", "d": "day"}
)
_MEGA = {"MW", "MJ", "MWh"}
_NUMERIC = re.compile(r"[-+\N{MINUS SIGN}]?[.,]?\d[\d.,'\s]*?(?:[eE][-+]?\d+)?(\s*(?:[^\W\d_]+|%|°[CF]))?")


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    words: tuple[str, ...]
    """Of the heading without its unit, in lower case."""
    written: str = ""
    """The unit as the file spells it."""
    factor: float = 1.0
    unit: str = ""
    """In SI base form."""
    cells: tuple[str, ...] = ()
    """The first few that are not empty."""
    decimals: int = 0
    """How many places the numbers are shifted to give codes. `factor` is that of the codes."""
    device: str = ""
    """Whose rows these are, where the rows of several devices alternate."""

    def in_unit(self, unit: str) -> Self:
        """With a unit that a user or a dialect gives, whose letter case counts."""
        factor, base = to_si(unit if unit in _MEGA else _spelled(unit) or unit)
        return replace(self, written="", factor=factor, unit=base)

    @property
    def key(self) -> tuple[int, str]:
        return self.index, self.device

    @property
    def title(self) -> str:
        return f'"{self.heading}" of {self.device}' if self.device else f'"{self.heading}"'

    @property
    def name(self) -> str:
        return "_".join(filter(None, (self.device, *self.words))) or f"column_{self.index + 1}"

    @property
    def rail(self) -> str:
        """What the heading says besides the quantity."""
        # On the mains this is the power, which current times voltage is not.
        words = self.words[1:] if self.words[:2] in (("active", "power"), ("real", "power")) else self.words
        return "_".join(word for word in (self.device, *words) if word and word not in _NO_RAIL)

    @property
    def quantity(self) -> str:
        """The unit that the heading's words call for, if any."""
        return next((QUANTITIES[word] for word in reversed(self.words) if word in QUANTITIES), "")

    @property
    def is_clock(self) -> bool:
        if not self.words:
            return self.unit == "s"
        return not _CLOCK.isdisjoint(self.words) and (_CLOCK | _BESIDE_CLOCK).issuperset(self.words)

    @property
    def is_numeric(self) -> bool:
        return any(map(is_number, self.cells))

    @property
    def suffix(self) -> str:
        """The unit in the cells, as in `22.89 W`."""
        return next(((number[1] or "").strip() for cell in self.cells if (number := _NUMERIC.fullmatch(cell))), "")

    @property
    def may_be_mega(self) -> bool:
        return self.written.upper() in ("MW", "MJ", "MWH") and self.written[0] == "M"

    @property
    def says_mega(self) -> bool:
        return self.written in _MEGA


def is_number(cell: str) -> bool:
    return len(cell) < 100 and _NUMERIC.fullmatch(cell) is not None


def is_unit(cell: str) -> bool:
    return _spelled(cell.strip("()[] ")) is not None


def parse_headings(headings: Sequence[str], rows: Sequence[Sequence[str]] = ()) -> list[Column]:
    columns = []
    for index, heading in enumerate(headings):
        column = _parse(index, " ".join(heading[:150].split()))
        column = replace(column, cells=tuple(row[index] for row in rows if row[index]))
        if not column.written and (suffix := column.suffix):
            column = _with_written(column, suffix)
        columns.append(column)
    return columns


def unit_of(written: str) -> tuple[float, str]:
    return to_si(_spelled(written) or written)


def _parse(index: int, heading: str) -> Column:
    text = unicodedata.normalize("NFKC", heading).lstrip("# ")
    if bracketed := _BRACKETED.fullmatch(text):
        column = Column(index, heading, _words(bracketed[1]))
        written = bracketed[2].strip()[:40]
        # A clock's brackets also hold formats and zones.
        return column if column.is_clock and not _spelled(written) else _with_written(column, written)
    if (suffixed := _SUFFIXED.fullmatch(_CAMEL_UNIT.sub("_", text))) and (spelled := _spelled(suffixed[2])):
        column = _with_written(Column(index, heading, _words(suffixed[1] or "")), suffixed[2])
        # `phase_a` is not in amperes, nor `latency_min` in minutes.
        if spelled in ("min", "h", "day"):
            fits = column.is_clock and bool(column.words)
        elif suffixed[2].lower() == "a":
            fits = column.quantity == "A" or "i" in column.words
        else:
            fits = column.quantity in ("", column.unit)
        if fits:
            return column
    return Column(index, heading, _words(text))


def _with_written(column: Column, written: str) -> Column:
    factor, unit = unit_of(written)
    return replace(column, written=written, factor=factor, unit=unit)


def _spelled(written: str) -> str | None:
    plain = unicodedata.normalize("NFKC", written).lower().replace("\N{GREEK SMALL LETTER MU}", "u")
    return _UNITS.get(re.sub("[ _]", "", plain))


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text).lower()))
