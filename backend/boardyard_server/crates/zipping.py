"""Writing a zip as a stream, with a checksum of each member."""

import hashlib
import stat
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_PIECE = 1 << 18
_EARLIEST, _LATEST = (1980, 1, 1, 0, 0, 0), (2107, 1, 1, 0, 0, 0)


class Member(NamedTuple):
    sha256: str
    size: int


class _Pending(bytearray):
    """It cannot seek, so `ZipFile` writes each member's size after its content."""

    def write(self, data: bytes) -> int:
        self.extend(data)
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        taken = bytes(self)
        self.clear()
        return taken


class Zipper:
    def __init__(self, dated: datetime) -> None:
        self.members: dict[str, Member] = {}
        self._pending = _Pending()
        self._zip = ZipFile(cast("IO[bytes]", self._pending), "w")
        self._dated = min(max(dated.timetuple()[:6], _EARLIEST), _LATEST)

    def add(self, name: str, pieces: Iterable[bytes], *, compress: bool = True) -> Iterator[bytes]:
        info, digest = ZipInfo(name, self._dated), hashlib.sha256()
        # Level 0 and not "stored", whose end a reader that streams could not find.
        info.compress_type, info.compress_level = ZIP_DEFLATED, int(compress)
        info.external_attr = (stat.S_IFREG | 0o644) << 16
        with self._zip.open(info, "w", force_zip64=True) as member:
            for piece in pieces:
                member.write(piece)
                digest.update(piece)
                if len(self._pending) >= _PIECE:
                    yield self._pending.take()
        self.members[name] = Member(digest.hexdigest(), info.file_size)
        if len(self._pending) >= _PIECE or len(self.members) == 1:
            yield self._pending.take()

    def checksums(self) -> Iterator[bytes]:
        return (f"{member.sha256}  {name}\n".encode() for name, member in self.members.items())

    def close(self) -> bytes:
        self._zip.close()
        return self._pending.take()
