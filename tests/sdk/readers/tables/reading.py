"""A table read whole, for assertions."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from boardyard.readers.formats import read
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import parse_options
from boardyard.traces.chunk import Array


@dataclass
class Read:
    measurement: Measurement
    times: dict[str, Array]
    values: dict[str, Array]
    """In SI."""

    def seconds(self, name: str = "power") -> list[float]:
        return list((self.times[name] / 1e9).tolist())

    def energy(self, name: str = "power") -> float:
        steps, watts = np.diff(self.times[name]) / 1e9, self.values[name]
        return float(np.nansum((steps * (watts[1:] + watts[:-1]) / 2)[steps > 0]))

    @property
    def said(self) -> str:
        return " ".join((*self.measurement.understood, *self.measurement.assumed, *self.measurement.notes))


def read_whole(path: Path, **options: object) -> Read:
    measurement = read(path, parse_options(options))
    chunks = list(measurement.chunks)
    times, values = {}, {}
    for spec in measurement.traces:
        own = [chunk for name, chunk in chunks if name == spec.name]
        times[spec.name] = np.concatenate([chunk.times() for chunk in own])
        values[spec.name] = np.concatenate([chunk.codes for chunk in own]) * spec.scale
    return Read(measurement, times, values)
