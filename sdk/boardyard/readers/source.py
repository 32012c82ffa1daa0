"""The file that a reader reads. Gzip, progress and the limit on size are dealt with here, and in no reader."""

import gzip
import hashlib
import io
import stat
import tempfile
import threading
import zlib
from collections.abc import Buffer, Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from boardyard.errors import InputError, Problem

HEAD_BYTES = 1 << 16
_BLOCK_BYTES = 4 << 20
_GZIP = b"\x1f\x8b"


@contextmanager
def scratch_copy(pieces: Iterable[bytes]) -> Iterator[Path]:
    """A file without a name, so that not even a kill leaves it behind. Its path ends in its descriptor."""
    with tempfile.TemporaryFile() as scratch:
        scratch.writelines(pieces)
        scratch.seek(0)
        yield Path(f"/dev/fd/{scratch.fileno()}")


class SourceFile:
    def __init__(
        self,
        path: Path,
        *,
        name: str | None = None,
        progress: Callable[[int], None] | None = None,
        most_bytes: int | None = None,
    ) -> None:
        """`progress` is told how many of the file's `size` bytes have been read. `most_bytes` bounds the content."""
        self._path, self._progress, self._most_bytes = path, progress, most_bytes
        self._furthest = 0
        self.name = name or str(path)
        """For messages."""
        with self._refusing():
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                kind = "a folder; name the files in it" if path.is_dir() else "a pipe or a device; save it as a file"
                raise self.refusal(None, f"it is {kind}")
            with path.open("rb") as file:
                self.zipped = file.read(len(_GZIP)) == _GZIP
        self.size = status.st_size
        """On disk, so before unzipping."""
        self.check_size(self.size)
        with self.open() as content:
            self.head = content.read(HEAD_BYTES)
            """The start of the content."""

    def refusal(self, line: int | None, message: str) -> InputError:
        return InputError([Problem(message, self.name, line)])

    def check_size(self, size: int) -> None:
        """For a format that packs its content itself."""
        if self._most_bytes is not None and size > self._most_bytes:
            raise self.refusal(None, f"its content is larger than the limit of {self._most_bytes:,} bytes")

    def advance(self, share: float) -> None:
        """For a reader that uses `on_disk`: it has read this share of the file, from 0 to 1."""
        self._reach(round(share * self.size))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        """The unzipped content from its start, as often as wanted. Seeking back in a zipped file is slow."""
        with self._refusing():
            file = self._path.open("rb", buffering=0)
        with file, io.BufferedReader(_Watched(file, self._reach, self._refusing), 1 << 16) as stored:
            if not self.zipped:
                yield stored
                return
            with gzip.GzipFile(fileobj=stored) as unzipped:
                yield io.BufferedReader(_Watched(unzipped, self.check_size, self._refusing), 1 << 16)

    @contextmanager
    def on_disk(self, *, copy: bool = False) -> Iterator[Path]:
        """The unzipped content as a file, for a library that takes a path. With `copy` it is never the user's own."""
        if not (self.zipped or copy):
            yield self._path
            return
        with (gzip.open if self.zipped else open)(self._path, "rb") as content:
            watched = _Watched(content, self.check_size, self._refusing)
            with scratch_copy(iter(partial(watched.read, _BLOCK_BYTES), b"")) as path:
                yield path

    @contextmanager
    def hashing(self) -> Iterator[Future[str]]:
        """The SHA-256 of the file as it is stored, worked out beside the reading."""
        over = threading.Event()

        def digest() -> str:
            hashed = hashlib.sha256()
            with self._refusing(), self._path.open("rb") as file:
                while not over.is_set() and (block := file.read(_BLOCK_BYTES)):
                    hashed.update(block)
            return hashed.hexdigest()

        with ThreadPoolExecutor(1, "boardyard-hash") as pool:
            try:
                yield pool.submit(digest)
            finally:
                over.set()

    def _reach(self, position: int) -> None:
        if self._progress and position > self._furthest:
            self._furthest = position
            self._progress(position)

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise self.refusal(None, f"the gzip file is damaged or cut off ({error})") from error
        except OSError as error:
            raise self.refusal(None, f"cannot be read: {error.strerror}") from error


class _Watched(io.RawIOBase):
    """Counts the bytes that are read from a file. A jump, as to a zip archive's directory, adds nothing."""

    def __init__(self, file: Any, tell: Callable[[int], None], guard: Callable[[], AbstractContextManager[None]]):
        self._file, self._tell, self._guard = file, tell, guard
        self._count = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        with self._guard():
            return int(self._file.seek(offset, whence))

    def readinto(self, buffer: Buffer) -> int:
        with self._guard():
            count: int = self._file.readinto(buffer)
        self._count += count
        self._tell(min(self._count, self._file.tell()))
        return count
