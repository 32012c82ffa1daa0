"""A file with current alone, and the voltage that its user gives."""

from collections.abc import Iterator

from boardyard.readers.measurement import Measurement
from boardyard.traces.chunk import Chunk


def add_power(measurement: Measurement, voltage: float | None) -> None:
    """The trace `power` has the codes of `current`, with another scale."""
    if voltage is None:
        measurement.notes.append("The file holds no voltage, so there is no power or energy; --voltage gives it.")
        return
    current = next(spec for spec in measurement.traces if spec.name == "current")
    power = current.model_copy(update={"name": "power", "unit": "W", "scale": current.scale * voltage})
    measurement.traces = [power, *measurement.traces]
    measurement.understood.append(f"Power is the current times the given {voltage:g} V.")
    measurement.chunks = _twice(measurement.chunks)


def _twice(chunks: Iterator[tuple[str, Chunk]]) -> Iterator[tuple[str, Chunk]]:
    for name, chunk in chunks:
        if name == "current":
            yield "power", chunk
        yield name, chunk
