"""pyjls in a process of its own, which reads a copy: it is C that trusts its file, and mends a damaged one in place.

The process says what the file holds in one line of JSON, and then answers each line `SIGNAL START COUNT` with an
array in NumPy's format.
"""

import io
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np
from pydantic import BaseModel, ValidationError
lazy import pyjls

from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import Array

_SECONDS_A_CALL = 60
_SLOWEST_REPAIR = 10_000_000
"""Bytes a second."""


class Signal(BaseModel):
    id: int
    device: int
    name: str
    unit: str
    kind: str
    """Such as `f32` and `u1`."""
    rate: float
    length: int
    first: int
    """The number of its first sample on its device's clock."""
    utc: int | None
    """Of its first sample, in nanoseconds since 1970."""


class Contents(BaseModel):
    signals: list[Signal]
    devices: dict[int, str]


class JlsFile:
    def __init__(self, source: SourceFile, process: subprocess.Popen[bytes]) -> None:
        self._source = source
        self._requests, self._answers = cast("BinaryIO", process.stdin), cast("BinaryIO", process.stdout)
        with self._refusing():
            self.contents = Contents.model_validate_json(self._answers.readline())

    def samples(self, of: Signal, start: int, count: int) -> Array:
        """Bits come as booleans."""
        with self._refusing():
            self._requests.write(b"%d %d %d\n" % (of.id, start, count))
            self._requests.flush()
            samples: Array = np.load(io.BytesIO(self._answers.read(int(self._answers.readline()))))
        return np.unpackbits(samples, count=count, bitorder="little").view(bool) if of.kind == "u1" else samples

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except (ValidationError, ValueError, EOFError, BrokenPipeError) as error:
            advice = "`python -m pyjls copy FILE NEW` may save a part of it"
            raise self._source.refusal(None, f"the .jls file is damaged or cut off; {advice}") from error


@contextmanager
def open_jls(source: SourceFile) -> Iterator[JlsFile]:
    with source.on_disk(copy=True) as copy:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(copy)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=[int(copy.name)],
        )
        with suppress(BrokenPipeError), process:
            try:
                yield JlsFile(source, process)
            finally:
                process.kill()


def _describe(reader: pyjls.Reader) -> Contents:
    signals = []
    for found in reader.signals.values():
        if found.signal_type != pyjls.SignalType.FSR or found.sample_rate <= 0 or found.length <= 0:
            continue
        utc = None
        with suppress(RuntimeError, ValueError):  # a file need not have the time of day
            ticks = int(reader.sample_id_to_timestamp(found.signal_id, 0))
            utc = ticks * 10**9 // pyjls.time64.SECOND + round(pyjls.time64.EPOCH) * 10**9
        signals.append(
            Signal(
                id=found.signal_id,
                device=found.source_id,
                name=found.name or str(found.signal_id),
                unit=found.units or "",
                kind=pyjls.data_type_as_str(found.data_type),
                rate=found.sample_rate,
                length=found.length,
                first=found.sample_id_offset,
                utc=utc,
            )
        )
    return Contents(signals=signals, devices={key: one.name or str(key) for key, one in reader.sources.items()})


def _serve(path: Path, answers: BinaryIO) -> None:
    """The alarm ends a call that hangs."""
    signal.alarm(_SECONDS_A_CALL + path.stat().st_size // _SLOWEST_REPAIR)
    reader = pyjls.Reader(str(path))
    answer = _describe(reader).model_dump_json().encode() + b"\n"
    while True:
        signal.alarm(0)
        answers.write(answer)
        answers.flush()
        if not (request := sys.stdin.readline()):
            return
        signal.alarm(_SECONDS_A_CALL)
        np.save(array := io.BytesIO(), reader.fsr(*map(int, request.split())))
        answer = b"%d\n%b" % (array.tell(), array.getvalue())


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), sys.stdout.buffer)
