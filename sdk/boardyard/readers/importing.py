"""From a file to the reports of a run. The client and the lab's worker both import through this."""

import re
from collections.abc import Sequence
from typing import Protocol

from boardyard.readers.formats import read
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import Chunk
from boardyard.traces.cutter import Cutter
from boardyard.wire.imports import ImportedFile
from boardyard.wire.reports import Condition, Samples, TraceSpec

_MOST_NOTES = 80
"""A run keeps 100, and the lab adds its own."""


class Sink(Protocol):
    def open(self, traces: Sequence[TraceSpec]) -> None: ...

    def put(self, chunks: list[tuple[Samples, Chunk]]) -> None:
        """It may keep the arrays."""


def as_name(text: str) -> str:
    """A file's name, which may be any bytes, as the name of a run or an experiment. A long one keeps its end."""
    return re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)[-200:]


def import_file(source: SourceFile, name: str, options: Options, sink: Sink) -> ImportedFile:
    """Whatever the sink got is void if this raises."""
    with source.hashing() as digest:
        measurement = read(source, options)
        if not _pour(measurement, sink):
            raise source.refusal(None, "the file holds no samples")
        sha256 = digest.result()
    facts: dict[str, Condition] = {"file": name, "file.sha256": sha256, "file.format": measurement.format}
    facts |= {f"import.{option}": value for option, value in options.model_dump(exclude_defaults=True).items()}
    if started := measurement.started_at:
        facts["file.started_at"] = started.isoformat()
    if scope := _scope(measurement):
        facts["energy.scope"] = scope
    notes = [
        f"Read as {measurement.format}.",
        *measurement.understood,
        *([f"The energy is that of {scope}."] if scope else []),
        *(f"Assumed: {assumption}" for assumption in measurement.assumed),
        *measurement.notes,
    ]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES:,} more notes are left out."]
    return ImportedFile(
        name=name,
        notes=notes,
        conditions=measurement.conditions | facts,
        metrics=measurement.metrics,
        started_at=started if started and started.tzinfo else None,
    )


def _pour(measurement: Measurement, sink: Sink) -> bool:
    """Whether there was any sample."""
    cutters: dict[str, Cutter] = {}
    sampled = False
    for name, block in measurement.chunks:
        if name not in cutters:
            fresh = [spec for spec in measurement.traces if spec.name not in cutters]
            sink.open(fresh)
            cutters |= {spec.name: Cutter(spec) for spec in fresh}
        sampled = sampled or len(block.present()) > 0
        sink.put(cutters[name].add(block))
    for cutter in cutters.values():
        sink.put(cutter.flush())
    return sampled


def _scope(measurement: Measurement) -> str | None:
    if not any(spec.name == "power" or (spec.name == "current" and spec.voltage) for spec in measurement.traces):
        return None
    return measurement.scope or "whatever the meter supplied, which the file does not name"
