"""The `.jls` files of Joulescopes: signals at fixed rates, from one device or several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.util import find_spec
from itertools import chain, islice

import numpy as np

from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.pins import Pin
from boardyard.readers.source import SourceFile
from boardyard.readers.supply import add_power
from boardyard.traces.chunk import MAX_SAMPLES, Chunk, Grid
from boardyard.wire.reports import SampleType, TraceSpec
lazy from boardyard.readers.jls_process import Contents, JlsFile, Signal, open_jls

NAME = "jls"
OPTIONS = ("column", "voltage")

_MAGIC, _FIRST_VERSION = b"jlsfmt\r\n", b"\xd3tagfmt"
_QUANTITIES = {"W": "power", "A": "current", "V": "voltage"}
_TYPES: dict[str, SampleType] = {"f32": "float32", "f64": "float64"}
_LENGTH_AT = slice(16, 24)
"""In the file's header. It is 0 until the writer closes the file."""


@dataclass(frozen=True)
class _Stream:
    """The product of stretches of one or two signals, each with the number of its first sample."""

    name: str
    factors: Sequence[tuple[Signal, int]]
    length: int
    grid: Grid


def recognises(head: bytes) -> bool:
    return head.startswith((_MAGIC, _FIRST_VERSION))


def read(source: SourceFile, options: Options) -> Measurement:
    if source.head.startswith(_FIRST_VERSION):
        raise source.refusal(None, "it is a .jls file of version 1; export it again from the Joulescope UI")
    if not find_spec("pyjls"):
        raise source.refusal(None, "reading a .jls file needs pyjls: pip install 'boardyard[joulescope]'")
    measurement = Measurement([], iter(()), format="Joulescope .jls")
    stated = int.from_bytes(source.head[_LENGTH_AT], "little")
    if not stated or (stated > source.size and not source.zipped):
        measurement.notes.append("The file is cut off or was not closed. It is read as far as it is whole.")
    chunks = _chunks(source, options, measurement)
    measurement.chunks = chain(list(islice(chunks, 1)), chunks)  # which fills in the traces
    names = {spec.name for spec in measurement.traces}
    if "current" in names and "power" not in names:
        add_power(measurement, options.voltage)
    elif options.voltage:
        raise source.refusal(None, "--voltage is for a file with current and no power, unlike this one")
    return measurement


def _chunks(source: SourceFile, options: Options, measurement: Measurement) -> Iterator[tuple[str, Chunk]]:
    with open_jls(source) as file:
        streams = _lay_out(source, file.contents, options, measurement)
        source.check_size(sum(stream.length for stream in streams) // 8)
        pins = {stream.name: Pin(stream.name, stream.grid) for stream in streams if stream.factors[0][0].kind == "u1"}
        longest = max(stream.length for stream in streams)
        for start in range(0, longest, MAX_SAMPLES):
            for stream in streams:
                if start < stream.length:
                    chunk = _chunk(file, stream, start)
                    if stream.name in pins:
                        pins[stream.name].add(chunk.codes)
                    else:
                        yield stream.name, chunk
            source.advance(min((start + MAX_SAMPLES) / longest, 1))
    for pin in pins.values():
        yield from pin.finish(measurement)


def _chunk(file: JlsFile, stream: _Stream, start: int) -> Chunk:
    count = min(MAX_SAMPLES, stream.length - start)
    first, *others = (file.samples(signal, skipped + start, count) for signal, skipped in stream.factors)
    return Chunk(np.multiply(first, others[0], dtype=first.dtype) if others else first, stream.grid.after(start))


def _lay_out(source: SourceFile, contents: Contents, options: Options, measurement: Measurement) -> list[_Stream]:
    levels = [one for one in contents.signals if one.unit in _QUANTITIES and one.kind in _TYPES]
    if not levels:
        raise source.refusal(None, "it holds no samples of power, current or voltage")
    devices = {one.device: _plain(contents.devices.get(one.device, str(one.device))) for one in levels}
    main = _main_device(source, devices, options.column)
    used = levels + [one for one in contents.signals if one.kind == "u1" and one.device == main]
    grids = _grids(used)

    streams: dict[str, _Stream] = {}
    specs = []
    for signal in used:
        suffix = "" if signal.device == main else f".{devices[signal.device]}"
        name = _QUANTITIES[signal.unit] + suffix if signal in levels else _plain(signal.name)
        if name in streams:
            raise source.refusal(None, f'two of its signals could be "{name}"; export only one of them')
        streams[name] = _Stream(name, [(signal, 0)], signal.length, grids[signal.id])
        if signal in levels:
            specs.append(_spec(name, signal.unit, signal))
            measurement.understood.append(f'"{name}" is the signal "{signal.name}", at {signal.rate:,.10g} Hz.')
    if "power" not in streams and (product := _product(streams.get("current"), streams.get("voltage"))):
        streams["power"] = product
        specs.insert(0, _spec("power", "W", product.factors[0][0]))
        measurement.understood.append("Power is current times voltage.")
    if unused := [one.name for one in contents.signals if one not in used]:
        measurement.notes.append(f"These signals are left out: {', '.join(unused)}.")
    measurement.traces = specs
    measurement.scope = f'the device that the meter "{devices[main]}" measured'
    if 0 < (earliest := min(one.utc or 0 for one in used)) < 2**62:
        measurement.started_at = datetime.fromtimestamp(earliest / 1e9, UTC)
    return list(streams.values())


def _main_device(source: SourceFile, devices: dict[int, str], wanted: str | None) -> int:
    found = [key for key, name in devices.items() if wanted is None or wanted.lower() == name.lower()]
    if len(found) != 1:
        names = ", ".join(f'"{name}"' for name in devices.values())
        raise source.refusal(None, f"its meters are {names}; --column names the one that measured the whole device")
    return found[0]


def _grids(signals: Sequence[Signal]) -> dict[int, Grid]:
    """One device's signals at one rate share a count of samples. Others share only the time of day."""
    counted = len({(one.device, one.rate) for one in signals}) == 1 or any(one.utc is None for one in signals)
    starts = [one.first * 10**9 // round(one.rate) if counted else one.utc or 0 for one in signals]
    return {one.id: Grid(start - min(starts), 1e9 / one.rate) for one, start in zip(signals, starts, strict=True)}


def _product(current: _Stream | None, voltage: _Stream | None) -> _Stream | None:
    if not (current and voltage) or current.grid.period != voltage.grid.period:
        return None
    lead = round((voltage.grid.origin - current.grid.origin) / current.grid.period)
    early, late = max(lead, 0), max(-lead, 0)
    length = min(current.length - early, voltage.length - late)
    factors = [(current.factors[0][0], early), (voltage.factors[0][0], late)]
    return _Stream("power", factors, length, current.grid.after(early)) if length > 0 else None


def _spec(name: str, unit: str, signal: Signal) -> TraceSpec:
    return TraceSpec(name=name, unit=unit, rate=min(signal.rate, 1e9), dtype=_TYPES[signal.kind], scope="supply")


def _plain(name: str) -> str:
    """As a part of a metric's name: `gpi[0]` is `gpi0`."""
    return re.sub(r"[^\w-]", "", name)[:100] or "unnamed"
