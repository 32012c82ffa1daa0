"""What a tool's table means beyond what its headings say. Each is known by its headings."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import PurePath
from typing import Literal, NamedTuple

import numpy as np
lazy import polars as pl

from boardyard.readers.options import Options
from boardyard.readers.tables.dates import Calendar, is_moment
from boardyard.readers.tables.devices import Devices, told_apart
from boardyard.readers.tables.headings import Column, parse_headings
from boardyard.readers.tables.mistake import TableError


class Scope(NamedTuple):
    rails: str
    """A pattern. Several rails that match it are added up."""
    text: str
    kind: Literal["supply", "module", "package"] | None = None


@dataclass(frozen=True)
class Dialect:
    name: str
    columns: Sequence[Column]
    """Those to read, with what the tool leaves unsaid."""
    scopes: Sequence[Scope] = ()
    """The widest first."""
    devices: Devices | None = None
    assumed: Sequence[str] = field(default_factory=list)


class Clues(NamedTuple):
    columns: Sequence[Column]
    options: Options
    file: str

    def named(self, pattern: str) -> list[Column]:
        return [column for column in self.columns if re.fullmatch(pattern, column.name)]


_DEVICE_KEYS = r"(gpu|device|rail|channel|sensor|domain|socket|package|zone|node|host|board|meter)(_(id|index|name))?"
_MONSOON_PERIOD = 0.2
"""Milliseconds."""


def dialect_of(clues: Clues) -> Dialect:
    return next((found for dialect in _DIALECTS if (found := dialect(clues))), None) or _plain(clues)


def _plain(clues: Clues) -> Dialect:
    devices = None
    if any(column.unit in ("W", "A", "J") for column in clues.columns):
        devices = next(filter(None, (told_apart(key) for key in clues.named(_DEVICE_KEYS) if not key.unit)), None)
        if not devices and not clues.options.devices:
            devices = next(filter(None, (told_apart(key) for key in clues.columns if _cycles(key, clues))), None)
    return Dialect("", clues.columns, devices=devices or _taking_turns(clues.options.devices, "device"))


def _cycles(key: Column, clues: Clues) -> bool:
    """Whether a column of any name goes round the same values, at one time a round unless it is called an index."""
    count = len(set(key.cells))
    if key.unit or key.quantity or key.is_clock or not key.words or not 1 < count <= len(key.cells) // 2:
        return False
    if key.cells[count:] != key.cells[:-count]:
        return False
    clocks = [column.cells for column in clues.columns if column.is_clock and len(set(column.cells)) > 1]
    shared = [all(time == times[at - at % count] for at, time in enumerate(times)) for times in clocks]
    return key.name in ("index", "id") or (bool(shared) and all(shared))


def _powertool(clues: Clues) -> Dialect | None:
    if not (clues.named("time") and clues.named("(main|usb|aux)_avg_(current|power|voltage)")):
        return None
    return Dialect("Monsoon PowerTool", clues.columns, [Scope("main", "the Monsoon's main channel", "supply")])


def _pymonsoon(clues: Clues) -> Dialect | None:
    """Its heading says `Time(ms)` over seconds. Scripts around it write other units under the same heading."""
    time = next((column for column in clues.named("time") if column.factor == 1e-3), None)
    if not time or not any(column.unit == "A" for column in clues.named("main|usb|aux")):
        return None
    assumed = []
    times = [float(cell.replace(",", ".")) for cell in time.cells if re.fullmatch(r"\d+([.,]\d+)?([eE]-\d+)?", cell)]
    if len(times) > 1 and not clues.options.time_unit and times[0] < 1e11:
        step = (times[-1] - times[0]) / (len(times) - 1)
        if times[0] > 1e9 or 0 < step < _MONSOON_PERIOD / 2:
            time = time.in_unit("s")
            assumed = [f"{time.title} is in seconds, as PyMonsoon writes it (--time-unit)."]
        elif step > 1.5 * _MONSOON_PERIOD and any(len(cell) > 12 for cell in time.cells):
            raise TableError(f"PyMonsoon writes seconds under {time.title}; give --time-unit s or --time-unit ms")
    scopes = [Scope("main", "the Monsoon's main channel", "supply")]
    return Dialect("PyMonsoon", [time, *(c for c in clues.columns if c.index != time.index)], scopes, assumed=assumed)


def _ppk2(clues: Clues) -> Dialect | None:
    columns = [(column.name, column.factor) for column in clues.columns]
    if columns[:2] != [("timestamp", 1e-3), ("current", 1e-6)] or len(clues.named(r"d\d(_d7)?")) != len(columns) - 2:
        return None
    return Dialect("PPK2", clues.columns, [Scope("", "the PPK2's supply", "supply")])


def _joulescope(clues: Clues) -> Dialect | None:
    """Statistics as `#time,current,voltage,power,charge,energy`, or signals as `# time,JS220-001234.i`. All are SI."""
    time, *others = clues.columns
    units = {"current": "A", "voltage": "V", "power": "W", "charge": "C", "energy": "J"}
    short = {"i": "current", "v": "voltage", "p": "power"}
    statistics = [column.heading.lower() for column in others] == list(units)
    signals = [re.fullmatch(r"(js\d{3}\W?\w*)\.(\w+)", column.heading.lower()) for column in others]
    if not (time.is_clock and time.heading.startswith("#") and (statistics or any(signals))):
        return None
    several = len({signal[1] for signal in signals if signal}) > 1
    columns = [time if time.unit else time.in_unit("s")]
    for column, signal in zip(others, signals, strict=True):
        name = short.get(signal[2], signal[2]) if signal else column.name
        words = (re.sub(r"\W", "_", signal[1]), name) if signal and several else (name,)
        columns.append(replace(column, words=words).in_unit(units[name]) if name in units else column)
    return Dialect("Joulescope", columns, [Scope("", "what the Joulescope feeds", "supply")])


def _otii(clues: Clues) -> Dialect | None:
    """Otii 2 writes all channels to one file. Otii 3 writes one for each, in SI, and only its name says which."""
    scopes = [Scope(r"(.*_)?main(_.*)?", "the Otii's main channel", "supply")]
    if clues.named("timestamp") and clues.named(r"(arc|ace|file)\w*_main_(current|voltage|energy|power)"):
        return Dialect("Otii", [column for column in clues.columns if column.unit.upper() != "TXT"], scopes)
    if [column.heading.lower() for column in clues.columns] != ["timestamp", "value"]:
        return None
    name = PurePath(clues.file).name
    channel = re.search(r"(?i)(main|adc)[ _](current|voltage|power|energy)", name)
    time, value = clues.columns
    if channel is None:
        if clues.options.unit:
            return None
        raise TableError(
            '"Value" names no unit; give --unit and --time-unit, or for an Otii export keep a name such as '
            '"Main current - Arc.csv"'
        )
    (named,) = parse_headings([channel[0]])
    value = replace(value, words=named.words).in_unit(named.quantity)
    assumed = f'"Value" is the {channel[0].lower()} in {value.unit}, by the name of the file (--unit).'
    return Dialect("Otii", [time.in_unit("s"), value], scopes, assumed=[] if clues.options.unit else [assumed])


def _energibridge(clues: Clues) -> Dialect | None:
    rails = [column for column in clues.columns if column.unit in ("J", "W")]
    time = next((column for column in clues.named("time") if not column.unit), None)
    if not (time and rails and clues.named("delta")):
        return None
    scopes = [
        Scope("system", "the whole machine", "supply"),
        Scope("cpu|package", "the CPU package", "package"),
        Scope(r"gpu\d+", "the GPUs", "module"),
    ]
    return Dialect("EnergiBridge", [time.in_unit("ms"), *rails], scopes)


def _power_gadget(clues: Clues) -> Dialect | None:
    """The footer has one cell a row, and so neither a time nor a value."""
    if not (clues.named("system_time") and clues.named("rdtsc")):
        return None
    scopes = [
        Scope(r"(platform|psys)(_\d+)?", "the platform", "supply"),
        Scope(r"(processor|package)(_\d+)?", "the CPU packages", "package"),
    ]
    return Dialect("Intel Power Gadget", clues.columns, scopes)


def _nvidia_smi(clues: Clues) -> Dialect | None:
    draws = [
        column for column in clues.columns if re.match(r"(?i)(module\.)?power[._ ]draw(\.\w+)? \[", column.heading)
    ]
    if not draws:
        return None
    # `power.draw` is the average or the instant, by the GPU's model, so one of the three is the rail.
    plain = [column for column in draws if "module" not in column.words]
    module = [column for column in draws if "module" in column.words]
    rails = {
        min(group, key=lambda column: (not column.is_numeric, len(column.words), column.name)).index: words
        for group, words in ((plain, ("power",)), (module, ("module", "power")))
        if group
    }
    columns = [
        replace(column, words=rails[column.index]) if column.index in rails else column
        for column in clues.columns
        if column.index in rails or column not in draws
    ]
    keys = clues.named("index") + clues.named("(gpu_)?(uuid|serial)|(pci|gpu)_bus_id")
    keys = [key for key in keys if key.cells and not key.cells[0].startswith("[")]
    if keys:
        devices = told_apart(keys[0], "gpu")
    elif clues.options.devices:
        devices = _taking_turns(clues.options.devices, "gpu")
    else:
        devices = _refuse_bursts(clues)
    scopes = [Scope(r"(gpu\d+_)?module", "the GPU modules", "module"), Scope(r"(gpu\d+)?", "the GPUs", "module")]
    return Dialect("nvidia-smi", columns, scopes, devices)


def _taking_turns(count: int | None, prefix: str) -> Devices | None:
    return Devices([f"{prefix}{number}" for number in range(count)]) if count and count > 1 else None


def _refuse_bursts(clues: Clues) -> Devices | None:
    """Without a column to tell GPUs apart, several show in their names, or as rows in bursts of one length."""
    several = any(a != b for name in clues.named("(gpu_)?name") for a, b in pairwise(name.cells))
    for time in clues.named("timestamp"):
        if len(cells := pl.Series([cell for cell in time.cells[:200] if is_moment(cell)], dtype=pl.String)) > 3:
            try:
                steps = np.diff(Calendar(time.title, None).read(cells, pl.Series([0] * len(cells))))
            except TableError:  # reading the rows says where
                continue
            for count in range(2, min(16, len(cells) // 2) + 1):
                rounds = steps[: len(steps) // count * count].reshape(-1, count)
                pauses = rounds[:, -1]
                several |= bool(np.mean((pauses > 0) & (pauses > 2 * rounds[:, :-1].max(axis=1))) > 0.9)
    if several:
        raise TableError(
            'the rows look like those of several GPUs in turn, and no "index" column tells them apart; '
            "give their number with --devices"
        )
    return None


_DIALECTS: tuple[Callable[[Clues], Dialect | None], ...] = (
    _powertool,
    _pymonsoon,
    _ppk2,
    _joulescope,
    _otii,
    _energibridge,
    _power_gadget,
    _nvidia_smi,
)
