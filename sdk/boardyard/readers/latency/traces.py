"""What the readers of latency tools share: units, and making traces."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from boardyard.documents.tree import quote
from boardyard.readers.measurement import Measurement
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import CLIPPED, Array, Chunk
from boardyard.traces.histogram import MOST_BINS, MOST_COUNT, histogram_chunks, histogram_spec
from boardyard.units import to_si

LATENCY = "latency"
MOST_PARTS = 999
"""Threads or tags, each of which is a trace."""


@dataclass
class Bins:
    counts: Counter[float] = field(default_factory=Counter)
    overflows: Counter[float] = field(default_factory=Counter)
    """Samples that are only known to be at least the value."""


def seconds(source: SourceFile, values: Array, unit: str) -> Array:
    factor, base = to_si(unit)
    if base != "s":
        raise source.refusal(None, f"--unit takes a unit of time, such as us, and not {quote(unit)}")
    return values / round(1 / factor) if factor < 1 else values * factor  # so that 36 ms is just 0.036


def assumed_unit(unit: str, why: str) -> str:
    return f"Latencies are in {unit}, {why}; --unit names another unit."


def pick(source: SourceFile, wanted: str, names: Collection[str], kind: str) -> str:
    if wanted not in names:
        choices = ", ".join(map(quote, list(names)[:20]))
        raise source.refusal(None, f"there is no {kind} {quote(wanted)}; --column takes {choices}")
    return wanted


def histograms(source: SourceFile, parts: Mapping[str, Bins], unit: str) -> Measurement:
    """A trace of each name. Overflows are marked as clipped."""
    if not any(part.counts.total() or part.overflows for part in parts.values()):
        raise source.refusal(None, "the histogram is empty")
    for part in parts.values():
        if len(part.counts) > MOST_BINS or part.counts.total() + part.overflows.total() > MOST_COUNT:
            raise source.refusal(None, f"a histogram holds at most {MOST_BINS:,} values and {MOST_COUNT:,} samples")

    def chunks_of(name: str, counts: Counter[float]) -> Iterator[tuple[str, Chunk]]:
        return histogram_chunks(name, seconds(source, np.array(list(counts), float), unit), list(counts.values()))

    def chunks() -> Iterator[tuple[str, Chunk]]:
        for name, part in parts.items():
            yield from chunks_of(name, part.counts)
            for _, chunk in chunks_of(name, part.overflows):
                yield name, replace(chunk, flags=np.full(len(chunk), CLIPPED, np.uint8))

    return Measurement(list(map(histogram_spec, parts)), chunks())
