"""The `.ppk2` files of Nordic's Power Profiler app.

One is a zip archive. `metadata.json` gives the rate, and `session.raw` holds a frame for each sample: the
current in microamperes, NaN where the sample was lost, and the digital inputs. It holds no voltage.
"""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import numpy as np
from pydantic import AliasPath, BaseModel, Field, ValidationError

from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import MAX_SAMPLES, Chunk, Grid
from boardyard.wire.reports import TraceSpec

NAME = "ppk2"
OPTIONS = ()

_VERSION = 2
_FRAME = np.dtype([("microamperes", "<f4"), ("inputs", "<u2")])
_METADATA_BYTES = 1 << 16


class _Metadata(BaseModel):
    version: Annotated[int, Field(validation_alias="formatVersion")]
    rate: Annotated[float, Field(validation_alias=AliasPath("metadata", "samplesPerSecond"), ge=1e-3, le=1e9)]


def recognises(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04")


def read(path: SourceFile, options: Options) -> Measurement:
    with _archive(path) as archive:
        if not {"metadata.json", "session.raw"} <= set(archive.namelist()):
            raise path.refusal(None, "this zip archive is not a .ppk2 file; save a spreadsheet as CSV")
        with archive.open("metadata.json") as file:
            text = file.read(_METADATA_BYTES)
        size = archive.getinfo("session.raw").file_size
    try:
        metadata = _Metadata.model_validate_json(text)
    except ValidationError as error:
        raise path.refusal(None, "its metadata.json gives no usable samplesPerSecond or formatVersion") from error
    if metadata.version != _VERSION:
        raise path.refusal(None, f"it has .ppk2 format {metadata.version}, and only {_VERSION} can be read")
    if size < _FRAME.itemsize:
        raise path.refusal(None, "it holds no samples")
    spec = TraceSpec(name="current", unit="A", rate=metadata.rate, dtype="float32", scale=1e-6)
    notes = ["The last sample is cut off, and is left out."] if size % _FRAME.itemsize else []
    return Measurement([spec], _chunks(path, Grid(0, 1e9 / metadata.rate)), notes)


def _chunks(path: SourceFile, grid: Grid) -> Iterator[tuple[str, Chunk]]:
    with _archive(path) as archive, archive.open("session.raw") as file:
        while count := len(data := file.read(MAX_SAMPLES * _FRAME.itemsize)) // _FRAME.itemsize:
            yield "current", Chunk(np.frombuffer(data, _FRAME, count)["microamperes"].copy(), grid)
            grid = grid.after(count)


@contextmanager
def _archive(path: SourceFile) -> Iterator[zipfile.ZipFile]:
    try:
        with path.open() as file, zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise path.refusal(None, f"the archive is damaged or cut off ({error})") from error
