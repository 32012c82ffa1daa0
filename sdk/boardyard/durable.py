"""Writing files so that a power cut leaves the old content or the new, and never a mixture."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def sync_path(path: Path) -> None:
    """Flush a file's content, or a folder's list of names, to disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only if the block ends well. A pipe or a device is written as it is."""
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".boardyard-") as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            yield file
        sync_path(draft)
        draft.replace(path)


def write_private(path: Path, content: str) -> None:
    """Replace a file in one step. Only its owner can read it, from its first byte on."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        draft.write(content)
    sync_path(Path(draft.name))
    Path(draft.name).replace(path)
    sync_path(path.parent)
