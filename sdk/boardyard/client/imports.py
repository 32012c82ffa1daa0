"""`lab.import_files`: files are read here, and their samples are sent while the reading goes on."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import accumulate
from pathlib import Path
from uuid import UUID, uuid4

from pydantic import BaseModel, ValidationError

from boardyard.client.sender import Sender
from boardyard.client.submission import Submission
from boardyard.client.transport import RESTART_SECONDS, Transport, patiently
from boardyard.errors import BoardyardError, InputError
from boardyard.readers.importing import as_name, import_file
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import Chunk
from boardyard.wire.imports import MOST_FILES, ImportCommit, Staging, StagingRequest
from boardyard.wire.reports import Opened, Samples, TraceSpec

Progress = Callable[[int, int], None]
"""Is told the bytes that have been read, and those of all the files."""
_DISCARD_SECONDS = 5


def import_files(
    transport: Transport,
    paths: Sequence[Path],
    options: Options,
    about: dict[str, object],
    most_bytes: int,
    progress: Progress | None,
) -> Submission:
    """`about` has fields of `ImportCommit`."""
    names = _names(paths)
    sizes = [SourceFile(path, most_bytes=most_bytes).size for path in paths]
    commit = _commit({"name": as_name(_title(names)), "files": []} | about)
    import_id = uuid4()
    address = f"/imports/{import_id}"
    try:
        begun = _post(transport, "/imports/staged", StagingRequest(id=import_id, files=len(paths)))
        staging = Staging.model_validate_json(begun)
        starts = accumulate(sizes, initial=0)
        for path, name, attempt, start in zip(paths, names, staging.attempts, starts, strict=False):
            with closing(_Stream(transport, address, attempt, staging.lease)) as stream:

                def advance(read: int, start: int = start, stream: _Stream = stream) -> None:
                    stream.keep_lease()
                    if progress:
                        progress(start + read, sum(sizes))

                source = SourceFile(path, progress=advance, most_bytes=most_bytes)
                commit.files.append(import_file(source, name, options, stream))
                stream.drain()
                advance(source.size)
        _post(transport, f"{address}/commit", commit)
    except BaseException:
        with suppress(BoardyardError):  # the lab also drops it when its lease ends
            transport.call("DELETE", address, timeout=_DISCARD_SECONDS)
        raise
    return Submission(transport, import_id)


def _names(paths: Sequence[Path]) -> list[str]:
    """Each file's own name, or its path where that is not enough to tell them apart."""
    if not 0 < len(paths) <= MOST_FILES:
        raise InputError(f"an import takes 1 to {MOST_FILES:,} files, not {len(paths):,}")
    ((commonest, times),) = Counter(path.resolve() for path in paths).most_common(1)
    if times > 1:
        raise InputError(f"{commonest} is given more than once")
    distinct = len({path.name for path in paths}) == len(paths)
    return [as_name(path.name if distinct and path.name else str(path)) for path in paths]


def _title(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} and {len(names) - 1} more"


def _commit(fields: dict[str, object]) -> ImportCommit:
    try:
        return ImportCommit.model_validate(fields)
    except ValidationError as error:
        raise InputError("; ".join(f"{one['loc'][0]}: {one['msg']}" for one in error.errors())) from None


def _post(transport: Transport, path: str, body: BaseModel) -> bytes:
    post = partial(transport.call, "POST", path, json=body.model_dump(mode="json"))
    return patiently(post, RESTART_SECONDS).content


class _Stream:
    """The reports of one file."""

    def __init__(self, transport: Transport, address: str, attempt: UUID, lease: float) -> None:
        self._sender = Sender(transport, attempt, f"{address}/reports", RESTART_SECONDS)
        self._lease, self._renewed = lease, time.monotonic()

    def open(self, traces: Sequence[TraceSpec]) -> None:
        self._sender.send(*(Opened(trace=spec) for spec in traces))

    def put(self, chunks: list[tuple[Samples, Chunk]]) -> None:
        self._sender.wait(drained=False)
        self._sender.put(chunks)

    def keep_lease(self) -> None:
        """Some readers give nothing until the file's end."""
        if time.monotonic() - self._renewed > self._lease / 10:
            self._renewed = time.monotonic()
            self._sender.send()

    def drain(self) -> None:
        self._sender.wait(drained=True)

    def close(self) -> None:
        self._sender.close()
