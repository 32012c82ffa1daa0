"""What every reader gives."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import Chunk
from boardyard.wire.reports import Condition, Measured, TraceSpec


@dataclass
class Measurement:
    """Its fields may grow until `chunks` has ended, and a trace is listed before its first chunk.

    Texts are whole sentences.
    """

    traces: Sequence[TraceSpec]
    """The whole device's, or the widest scope's, are `power`, `current` and `voltage`; other rails' `power.RAIL`."""
    chunks: Iterator[tuple[str, Chunk]]
    """By the trace's name, in the file's order, read as they are asked for. The first sample is at time 0.

    They may be of any length, and the reader does not touch their arrays again. A mistake further down the file raises
    `InputError` from here, so trust no chunk before the last has come.
    """
    notes: list[str] = field(default_factory=list)
    """What was left out or is odd."""
    format: str = ""
    """Such as "Monsoon PowerTool CSV". By default the format's `NAME`."""
    understood: list[str] = field(default_factory=list)
    """What the file says, such as which column is what."""
    assumed: list[str] = field(default_factory=list)
    """What the file does not say, each with the option that would."""
    scope: str | None = None
    """What the run's `energy` is of, such as 'the CPU package ("CPU_ENERGY")'. See also `TraceSpec.scope`."""
    started_at: datetime | None = None
    """Of the first sample. Without a zone if the file names none."""
    metrics: list[Measured] = field(default_factory=list)
    """The file's own figures, such as packets lost."""
    conditions: dict[str, Condition] = field(default_factory=dict)
    """Such as the meter's model and serial number."""


class Format(Protocol):
    """A module."""

    @property
    def NAME(self) -> str:
        """What `--format` takes."""

    @property
    def OPTIONS(self) -> Collection[str]:
        """The fields of `Options` that it acts on."""

    def recognises(self, head: bytes) -> bool:
        """Whether a file whose unzipped content starts with these bytes is this format's to read or to refuse."""

    def read(self, source: SourceFile, options: Options) -> Measurement: ...
