"""The `.ppk2` files of Nordic's Power Profiler app.

One is a zip archive. `metadata.json` gives the rate, and `session.raw` holds a frame for each sample: the current in
microamperes, NaN where the sample was lost, and two bits for each digital input. Of those the lower says that the pin
was low during the sample and the upper that it was high. The file holds no voltage.
"""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from compression import zstd
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Annotated

import numpy as np
from pydantic import AliasPath, BaseModel, Field, ValidationError

from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.pins import Pin
from boardyard.readers.source import SourceFile
from boardyard.readers.supply import add_power
from boardyard.traces.chunk import MAX_SAMPLES, Chunk, Grid
from boardyard.wire.reports import TraceSpec

NAME = "ppk2"
OPTIONS = ("voltage",)

_VERSION = 2
_FRAME = np.dtype([("microamperes", "<f4"), ("inputs", ">u2")])
_PINS = 8
_WAS_LOW = 0x5555
_METADATA_BYTES = 1 << 16
_LATEST_MILLISECONDS = 2**42
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    EOFError,
    OSError,
    RuntimeError,
    UnicodeError,
)


class _Metadata(BaseModel):
    version: Annotated[int, Field(validation_alias="formatVersion")]
    rate: Annotated[float, Field(validation_alias=AliasPath("metadata", "samplesPerSecond"), ge=1e-3, le=1e9)]
    started: Annotated[float | None, Field(validation_alias=AliasPath("metadata", "startSystemTime"))] = None


def recognises(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04")


def read(source: SourceFile, options: Options) -> Measurement:
    with _archive(source) as archive:
        if not {"metadata.json", "session.raw"} <= set(archive.namelist()):
            advice = "unpack it, or save a spreadsheet as CSV"
            raise source.refusal(None, f"this zip archive is not a .ppk2 file; {advice}")
        with archive.open("metadata.json") as file:
            text = file.read(_METADATA_BYTES)
        source.check_size(size := archive.getinfo("session.raw").file_size)
    try:
        metadata = _Metadata.model_validate_json(text)
    except ValidationError as error:
        raise source.refusal(None, "its metadata.json gives no usable samplesPerSecond or formatVersion") from error
    if metadata.version != _VERSION:
        advice = "export it from the Power Profiler as CSV"
        raise source.refusal(None, f"it has .ppk2 format {metadata.version}, and only {_VERSION} can be read; {advice}")
    if size < _FRAME.itemsize:
        raise source.refusal(None, "it holds no samples")

    measurement = Measurement(
        [TraceSpec(name="current", unit="A", rate=metadata.rate, dtype="float32", scale=1e-6, scope="supply")],
        iter(()),
        ["The last sample is cut off, and is left out."] if size % _FRAME.itemsize else [],
        format="Nordic .ppk2",
        understood=[f"Current at {metadata.rate:,.10g} samples a second."],
        scope="the device that the PPK2 supplied or measured",
    )
    if metadata.started and 0 < metadata.started < _LATEST_MILLISECONDS:
        measurement.started_at = datetime.fromtimestamp(metadata.started / 1e3, UTC)
    measurement.chunks = _chunks(source, Grid(0, 1e9 / metadata.rate), measurement)
    add_power(measurement, options.voltage)
    return measurement


def _chunks(source: SourceFile, grid: Grid, measurement: Measurement) -> Iterator[tuple[str, Chunk]]:
    pins = [Pin(f"D{number}", grid) for number in range(_PINS)]
    mixed, known = False, 0
    with _archive(source) as archive, archive.open("session.raw") as file:
        while count := len(data := file.read(MAX_SAMPLES * _FRAME.itemsize)) // _FRAME.itemsize:
            frames = np.frombuffer(data, _FRAME, count)
            yield "current", Chunk(frames["microamperes"].copy(), grid)
            grid = grid.after(count)
            inputs = frames["inputs"].astype(np.uint16)
            if not inputs.all():  # a lost sample says nothing of the pins, which then keep their levels
                inputs = np.append(np.uint16(known), inputs)
                inputs = inputs[np.maximum.accumulate(np.where(inputs, np.arange(count + 1), 0))][1:]
            known = int(inputs[-1])
            mixed = mixed or bool((inputs & inputs >> 1 & _WAS_LOW).any())
            for number, pin in enumerate(pins):
                pin.add(inputs & (2 << 2 * number) != 0)
    if mixed:
        measurement.assumed.append("A pin that was both high and low during a sample counts as high.")
    for pin in pins:
        yield from pin.finish(measurement)


@contextmanager
def _archive(source: SourceFile) -> Iterator[zipfile.ZipFile]:
    try:
        with source.open() as file, zipfile.ZipFile(file) as archive:
            yield archive
    except _DAMAGE as error:
        raise source.refusal(None, f"the archive is damaged or cut off ({error})") from error
