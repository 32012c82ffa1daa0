"""Sending a crate to a lab."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
lazy from zipfile import BadZipFile, ZipFile

import httpx

from boardyard.client.transport import Transport
from boardyard.errors import InputError
from boardyard.wire.reproducing import ImportedCrate

_PIECE = 1 << 20
_FIRST_MEMBER = slice(30, 44)
_HEAD, _METADATA = "boardyard.json", "ro-crate-metadata.json"


def is_crate(path: Path) -> bool:
    """By its content. One that was cut short still counts, so that the lab says what is wrong with it."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        if not (start := file.read(_FIRST_MEMBER.stop)).startswith(b"PK\x03\x04"):
            return False
        if start[_FIRST_MEMBER] == _HEAD.encode():
            return True
        try:
            return not {_HEAD, _METADATA}.isdisjoint(ZipFile(file).namelist())
        except BadZipFile:
            return False


def send_crate(
    transport: Transport, path: Path, most_bytes: int, progress: Callable[[int, int], None] | None
) -> ImportedCrate:
    if (size := path.stat().st_size) > most_bytes:
        raise InputError(f"{path}: it has {size:,} bytes, more than the lab's limit of {most_bytes:,} for a crate")
    with path.open("rb") as file:

        def pieces() -> Iterator[bytes]:
            for piece in iter(partial(file.read, _PIECE), b""):
                yield piece
                if progress:
                    progress(file.tell(), size)

        patient = httpx.Timeout(120, connect=5, read=None)  # the answer comes when all of it is stored
        try:
            answer = transport.call(
                "POST", "/crates", content=pieces(), headers={"Content-Length": str(size)}, timeout=patient
            )
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return ImportedCrate.model_validate_json(answer.content)
