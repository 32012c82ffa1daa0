"""What an agent, or `lab.record`, tells the lab about an attempt.

Reports travel in batches. A batch is stored in one transaction, and storing a report twice changes nothing,
so a sender repeats whatever was not acknowledged.

    batch = "BYR" version:u8 frame*
    frame = attempt:uuid[16] report_bytes:u32 payload_bytes:u32 report:json payload     (little-endian)
"""

import struct
from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple
from uuid import UUID

from pydantic import AwareDatetime, Field, TypeAdapter, ValidationError

from boardyard.errors import InputError
from boardyard.sources import Source
from boardyard.wire.base import Clock, File, Name, State, Text, Unit, Wire
from boardyard.wire.crews import Standing

BATCH_HEAD = b"BYR\x01"
MAX_BATCH_BYTES = 16 << 20
_FRAME = struct.Struct("<16sII")

SampleType = Literal["float32", "float64", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Sequence = Annotated[int, Field(ge=0, lt=2**62)]
Condition = bool | int | Annotated[float, Field(allow_inf_nan=False)] | Text

OF_THE_BOARD = "board:"
"""Begins the names of the traces of a run's conditions, such as its temperature. They are counted apart."""
REGION_BEGIN = -1.0
"""In a region's marks. Any other value ends the region, and is its number of items, or 0 for none."""


class TraceSpec(Wire):
    """What does not change over a trace.

    `power` and `current` name the board's total rail; `power.RAIL` and `current.RAIL` its other rails.
    """

    name: Name
    unit: Unit = ""
    source: Source = Source.MEASURED
    rate: Annotated[Positive, Field(ge=1e-6, le=1e9)] | None = None
    """Samples a second, as declared. An events trace has none."""
    dtype: SampleType = "float64"
    scale: Positive = 1.0
    """A stored sample times `scale` is a value in `unit`."""
    region: bool = False
    """The trace is the marks of the region `name`: float64 events, see `REGION_BEGIN`."""
    update_period: Positive | None = None
    """Seconds between two updates of the sensor, where that is longer than between two samples."""
    voltage: Positive | None = None
    """The rail's fixed supply, by which its current follows from its power, and the reverse."""
    scope: Literal["supply", "module", "package"] | None = None
    """How much of the board the rail feeds."""
    histogram: bool = False
    """The trace has values with counts and no times: float64 events at time 0, each value followed by its count."""


class Accepted(Wire):
    """An agent's first report. It anchors the agent's clock to the server's."""

    type: Literal["accepted"] = "accepted"
    clock: Clock
    """When the assignment arrived."""
    at: AwareDatetime
    """The assignment's `sent_at`."""


class Started(Wire):
    """The workload's `run` command began. This is time zero of the run."""

    type: Literal["started"] = "started"
    clock: Clock
    source: Source = Source.MEASURED
    """Of the command's duration."""


class Stopped(Wire):
    """The workload's `run` command ended."""

    type: Literal["stopped"] = "stopped"
    clock: Clock


class Opened(Wire):
    """Comes before a trace's first chunk."""

    type: Literal["opened"] = "opened"
    trace: TraceSpec


class Samples(Wire):
    """The payload is one encoded chunk. A trace's chunks are numbered from 0 without holes."""

    type: Literal["samples"] = "samples"
    trace: Name
    region: bool = False
    sequence: Sequence


class Logged(Wire):
    """The payload is the log's bytes from `offset` on."""

    type: Literal["logged"] = "logged"
    offset: Sequence


class Measured(Wire):
    """One of the workload's own metrics. The last value of a name stands."""

    type: Literal["measured"] = "measured"
    name: Name
    value: float | None
    unit: Unit = ""
    source: Source = Source.MEASURED


class Kept(Wire):
    """An artifact, reported once its content is uploaded."""

    type: Literal["kept"] = "kept"
    file: File


class Noted(Wire):
    """Something that whoever reads the results should know."""

    type: Literal["noted"] = "noted"
    text: Text


class Observed(Wire):
    """Conditions of the run, such as its kernel. The last value of a name stands."""

    type: Literal["observed"] = "observed"
    conditions: Annotated[dict[Text, Condition], Field(max_length=1000)]


class Stood(Wire):
    """For the roles of the run that other agents drive."""

    type: Literal["stood"] = "stood"
    standing: Standing


class Timed(Wire):
    """The agent's clock against the lab's, in a run whose roles have several agents. The last one stands."""

    type: Literal["timed"] = "timed"
    offset: Clock
    """Added to the agent's clock, it gives that of a `Pong`."""
    error: Sequence
    """Nanoseconds by which it may be off."""


class Finished(Wire):
    """The last report of an attempt."""

    type: Literal["finished"] = "finished"
    state: Literal[State.PASSED, State.FAILED, State.BROKEN, State.CANCELLED]
    reason: Text | None = None
    board_fault: bool = False
    """It is broken because of the board, its meter, its switch or its hooks."""


_Results = Opened | Samples | Logged | Measured | Kept | Noted | Observed
Report = Accepted | Started | Stopped | _Results | Stood | Timed | Finished
_REPORT: TypeAdapter[Report] = TypeAdapter(Annotated[Report, Field(discriminator="type")])


class Frame(NamedTuple):
    attempt: UUID
    report: Report
    payload: bytes


def pack_frame(attempt: UUID, report: Report, payload: bytes = b"") -> bytes:
    text = report.model_dump_json().encode()
    return b"".join((_FRAME.pack(attempt.bytes, len(text), len(payload)), text, payload))


def pack_batch(frames: Iterable[bytes]) -> bytes:
    return b"".join((BATCH_HEAD, *frames))


def unpack_batch(batch: bytes) -> list[Frame]:
    if not batch.startswith(BATCH_HEAD):
        raise InputError("this is not a batch of reports in a version that the lab knows")
    frames, offset = [], len(BATCH_HEAD)
    try:
        while offset < len(batch):
            attempt, text_bytes, payload_bytes = _FRAME.unpack_from(batch, offset)
            text_at = offset + _FRAME.size
            payload_at = text_at + text_bytes
            offset = payload_at + payload_bytes
            if offset > len(batch):
                raise InputError("the batch of reports is cut short")
            report = _REPORT.validate_json(batch[text_at:payload_at])
            frames.append(Frame(UUID(bytes=attempt), report, batch[payload_at:offset]))
    except (struct.error, ValidationError) as error:
        raise InputError(f"report {len(frames)} of the batch is malformed: {error}") from error
    return frames
