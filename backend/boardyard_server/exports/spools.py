"""Setting an export's content aside on disk, where its head depends on all of it or making it holds much."""

from collections.abc import Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

_PIECE_BYTES = 1 << 20


def spool() -> SpooledTemporaryFile[bytes]:
    return SpooledTemporaryFile(_PIECE_BYTES)


def pieces_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, _PIECE_BYTES), b"")
