"""The log of NVIDIA's tegrastats. Each line has `RAIL now/average` in milliwatts for each of a Jetson's rails."""

import re
from array import array
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from boardyard.readers.lines import cut_off, read_lines
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.readers.tegrastats_times import Clock
from boardyard.traces.chunk import Array, Chunk, Grid
from boardyard.wire.reports import TraceSpec

NAME = "tegrastats"
OPTIONS = ("column", "rate")

_MEMORY = re.compile(r"RAM +\d+/\d+MB")
_RAIL = re.compile(r"(?<=\s)([A-Z][A-Z0-9_]{0,60}) +(\d{1,7})(?:MW|(?=/))(?:/\d+(?:MW)?){0,2}(?![^\s\",;])")
_TOTALS = {
    "VIN": "the module and its carrier board",  # Thor
    "VDD_IN": "the whole module",  # TX1, TX2, Xavier NX, Orin NX, Orin Nano
    "POM_5V_IN": "the whole module",  # Nano
}
_SEPARATE_SUPPLIES = (
    ("VDD_GPU_SOC", "VDD_CPU_CV", "VIN_SYS_5V0"),  # AGX Orin, whose VDDQ_VDD2_1V8AO is a part of the last
    ("VDD_GPU", "VDD_CPU_SOC_MSS", "VIN_SYS_5V0"),  # Thor
    ("GPU", "CPU", "SOC", "CV", "VDDRQ", "SYS5V"),  # AGX Xavier
)
"""Of modules without a total: rails of which none feeds another."""
_NOT_CONNECTED = "NC"
_MOST_RAILS = 64


@dataclass
class _Log:
    clock: Clock
    rails: dict[str, array[float]] = field(default_factory=dict)
    count: int = 0
    notes: list[str] = field(default_factory=list)


def recognises(head: bytes) -> bool:
    return bool(re.search(rb"RAM +\d+/\d+MB +\(lfb", head, re.IGNORECASE))


def read(source: SourceFile, options: Options) -> Measurement:
    log = _parse(source, timed=options.rate is None)
    parts, scope = _total(source, log.rails, options.column)
    values: dict[str, Array] = {name: np.frombuffer(column, np.float32) for name, column in log.rails.items()}
    columns = {"power": sum((values[name] for name in parts[1:]), values[parts[0]])}
    columns |= {f"power.{name}": column for name, column in values.items() if [name] != parts}
    measurement = Measurement(
        [TraceSpec(name=name, unit="W", rate=options.rate, dtype="float32", scale=1e-3) for name in columns],
        iter(()),
        log.notes,
        understood=["Each rail's present reading is used, and not its running average."],
        scope=scope,
    )
    if len(columns) > 1:
        measurement.understood.append('The other rails are the traces "power.RAIL". They are not added to "power".')
    if options.column is None and (len(parts) > 1 or parts[0] in _TOTALS):
        measurement.traces[0].scope = "supply" if parts == ["VIN"] else "module"
    if options.rate:
        measurement.understood.append(f"The lines come at the given {options.rate:g} Hz.")
        measurement.chunks = ((name, Chunk(codes, Grid(0, 1e9 / options.rate))) for name, codes in columns.items())
    else:
        measurement.chunks = _timed(columns, *log.clock.times(measurement))
    return measurement


def _timed(columns: dict[str, Array], times: Array, pauses: Array) -> Iterator[tuple[str, Chunk]]:
    times = np.insert(times, pauses, times[pauses - 1])
    return ((name, Chunk(np.insert(codes, pauses, np.nan), times)) for name, codes in columns.items())


def _parse(source: SourceFile, *, timed: bool) -> _Log:
    log, skipped, expected = _Log(Clock(source)), list[int](), 0
    for number, text, ended in read_lines(source):
        text = text.upper()
        memory = _MEMORY.search(text)
        rails = dict(_RAIL.findall(text, memory.end())) if memory else {}
        rails.pop(_NOT_CONNECTED, None)
        if not ended and len(rails) < expected and text.strip():
            log.notes.append(cut_off(number))
        elif not memory or _MEMORY.search(text, memory.end()):
            if text.strip(' \t,;"') and len(skipped) <= 5:
                skipped.append(number)
        else:
            if timed:
                log.clock.add(text[: memory.start()], number)
            log.rails |= {name: array("f", [np.nan]) * log.count for name in rails if name not in log.rails}
            if len(log.rails) > _MOST_RAILS:
                raise source.refusal(number, f"the log has more than {_MOST_RAILS} rails, which no Jetson has")
            for name, column in log.rails.items():
                column.append(float(rails.get(name, "nan")))
            log.count, expected = log.count + 1, len(rails)
    if not log.rails:
        raise source.refusal(None, "no line has a power rail; on some Jetsons tegrastats shows them only with sudo")
    if skipped:
        listed = ", ".join(map(str, skipped[:5])) + (" and more" if len(skipped) > 5 else "")
        log.notes.append(f"Lines that are not one reading are left out: {listed}.")
    return log


def _total(source: SourceFile, rails: Collection[str], wanted: str | None) -> tuple[list[str], str]:
    """The rails whose sum is the run's power, and what that is the power of."""
    if wanted is not None:
        parts = list(dict.fromkeys(part.strip() for part in wanted.upper().split("+")))
        if set(parts).issubset(rails):
            return parts, " + ".join(parts)
    else:
        for name, scope in _TOTALS.items():
            if name in rails:
                return [name], f"{scope} ({name})"
        for supplies in _SEPARATE_SUPPLIES:
            if set(supplies).issubset(rails):
                return list(supplies), f"the module's separate supplies ({' + '.join(supplies)}), as it has no total"
        if len(rails) == 1:
            return list(rails), f"the only rail, {next(iter(rails))}"
    problem = "no rail is known to be the whole board's" if wanted is None else f'there is no rail "{wanted}"'
    raise source.refusal(None, f"{problem}; --column names one of {', '.join(rails)}, or several as A+B")
