"""Reading a crate that anyone may have made. Nothing is unpacked by name, and no read is larger than its bound."""

import hashlib
import json
import re
import struct
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from boardyard.documents.tree import quote
from boardyard.errors import InputError
from boardyard_server.crates import layout
from boardyard_server.crates.layout import refusal

MOST_DIRECTORY_BYTES = 32 << 20
"""About 300,000 logs and files. `ZipFile` takes up to ten times as much memory."""
LONGEST_LINE = 16 << 20
_MOST_VALUES = 1_000_000
_PIECE = 1 << 20
_CHECKSUM = re.compile(rb"([0-9a-f]{64}) [ *]([ -~]+)\n")
_ENCRYPTED = 1
_DAMAGE = (BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, UnicodeError, OverflowError)


class _Bounded:
    """`ZipFile` reads the whole directory at once, however long the zip says that it is."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.tell, self.seekable = file.tell, file.seekable

    def seek(self, offset: int, whence: int = 0) -> int:
        if whence == 0 and not 0 <= offset < 2**44:
            raise BadZipFile("an offset lies outside it")
        return self._file.seek(offset, whence)

    def read(self, size: int = -1) -> bytes:
        if size > MOST_DIRECTORY_BYTES:
            raise InputError(f"the crate's list of files is longer than the limit of {MOST_DIRECTORY_BYTES:,} bytes")
        return self._file.read(size)


class Archive:
    """Only what the list of checksums names is ever read."""

    def __init__(self, file: IO[bytes], most_bytes: int) -> None:
        try:
            self._zip = ZipFile(cast("IO[bytes]", _Bounded(file)))
        except _DAMAGE:
            raise InputError("this is not a crate, or not all of one: it is not a whole zip") from None
        self._listed = self._zip.NameToInfo
        if layout.HEAD not in self._listed:
            raise InputError(f"this zip is not a crate that Boardyard wrote: it has no {layout.HEAD} at its top")
        self.size = sum(info.file_size for info in self._zip.infolist())
        if self.size > most_bytes:
            raise InputError(f"the crate unpacks to {self.size:,} bytes, more than the limit of {most_bytes:,}")
        self.checksums = {layout.HEAD: "", layout.CHECKSUMS: ""}
        self.head = self._read_head()

    def _read_head(self) -> layout.Head:
        content = self.whole(layout.HEAD, 1 << 16)
        try:
            head = layout.Head.model_validate_json(content)
        except ValidationError as error:
            raise _malformed(layout.HEAD, error) from None
        if head.version != layout.VERSION:
            raise InputError(
                f"the crate has format {head.version}, from Boardyard {head.release}, and this lab reads format "
                f"{layout.VERSION}; upgrade the lab"
            )
        return head

    def verify(self) -> str:
        """Check every member against the list, before any is used. Returns the list's own SHA-256."""
        digest, checksums = self._sha256(layout.CHECKSUMS), {}
        with self.open(layout.CHECKSUMS) as lines:
            for number, line in enumerate(iter(partial(lines.readline, 1000), b""), 1):
                if not (parts := _CHECKSUM.fullmatch(line)):
                    raise refusal(f"line {number} of {layout.CHECKSUMS} is not a checksum")
                if (name := parts[2].decode()) not in self._listed:
                    raise refusal(f"it lacks {quote(name, 100)}")
                checksums[name] = parts[1].decode()
        self.checksums = checksums
        for name, expected in checksums.items():
            if self._sha256(name) != expected:
                raise refusal(f"the checksum of {quote(name, 100)} is wrong")
        return digest

    def _sha256(self, name: str) -> str:
        digest, size = hashlib.sha256(), 0
        try:
            for piece in self.pieces(name):
                digest.update(piece)
                size += len(piece)
        except _DAMAGE as error:
            raise refusal(f"{quote(name, 100)} cannot be unpacked ({error})") from None
        if size != self.size_of(name):
            raise refusal(f"{quote(name, 100)} is cut short")
        return digest.hexdigest()

    def __contains__(self, name: str) -> bool:
        return name in self.checksums and name in self._listed

    def size_of(self, name: str) -> int:
        if name not in self:
            raise refusal(f"it lacks {quote(name, 100)}")
        return self._listed[name].file_size

    def open(self, name: str) -> IO[bytes]:
        self.size_of(name)
        info = self._listed[name]
        # The other methods unpack without a bound on memory.
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or info.flag_bits & _ENCRYPTED:
            raise InputError(f"the crate's {quote(name, 100)} is encrypted, or packed by a method other than deflate")
        return self._zip.open(info)

    def pieces(self, name: str) -> Iterator[bytes]:
        with self.open(name) as member:
            yield from iter(partial(member.read, _PIECE), b"")

    def whole(self, name: str, most: int) -> bytes:
        if self.size_of(name) > most:
            raise InputError(f"the crate's {name} is larger than the limit of {most:,} bytes")
        self._sha256(name)
        return b"".join(self.pieces(name))

    def rows(self, name: str, shape: type[BaseModel]) -> Iterator[tuple[dict[str, Any], int]]:
        """Each as it was written, with the length of its line."""
        with self.open(name) as lines:
            for number, line in enumerate(iter(partial(lines.readline, LONGEST_LINE + 1), b""), 1):
                place = f"line {number} of {name}"
                checked(line, shape, place)
                yield json.loads(line), len(line)


def checked[T: BaseModel](line: bytes, shape: type[T], place: str) -> T:
    # A value costs far more memory than its text, so values are counted before any is made.
    if len(line) > LONGEST_LINE or sum(map(line.count, b",[{")) > _MOST_VALUES:
        raise InputError(f"{place} in the crate is past the limit of {LONGEST_LINE:,} bytes or {_MOST_VALUES:,} values")
    try:
        return shape.model_validate_json(line, strict=True, extra="forbid")
    except ValidationError as error:
        raise _malformed(place, error) from None


def _malformed(place: str, error: ValidationError) -> InputError:
    first = error.errors(include_input=False, include_url=False, include_context=False)[0]
    key = quote(".".join(map(str, first["loc"])), 100)
    if first["type"] == "extra_forbidden":
        return InputError(f"{place} in the crate has {key}, which this lab does not know; upgrade the lab")
    return refusal(f"in {place}, {key}: {first['msg'][:200]}")
