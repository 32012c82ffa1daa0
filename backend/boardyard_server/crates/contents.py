"""A crate's files and logs, on their way into the lab."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy.orm import Session

from boardyard.errors import InputError
from boardyard_server.backend import Backend
from boardyard_server.blobs.garbage import new_blob
from boardyard_server.crates import layout
from boardyard_server.crates.archive import Archive
from boardyard_server.crates.rows import Row
from boardyard_server.database.engine import binary_cursor
from boardyard_server.files import service as files

_MARK_OF_A_CUT = 1000


def load_files(backend: Backend, db: Session, archive: Archive, rows: Sequence[Row], drafts: str) -> None:
    """Those that the rows name and the lab lacks. The keys of their blobs start with `drafts`."""
    sizes = {}
    for row in rows:
        sizes[row["sha256"]] = size = archive.size_of(name := layout.content_of(row["sha256"]))
        if (archive.checksums[name], size) != (row["sha256"], row.get("size", size)):
            raise layout.refusal(f"{name} is not the content that its name and its size say")
    for sha256 in sorted(sizes.keys() - files.hold(db, sizes).keys()):
        with new_blob(backend, drafts) as (key, write):
            for piece in archive.pieces(layout.content_of(sha256)):
                backend.need_room(len(piece), database=False)
                write(piece)
        files.enter(db, sha256, sizes[sha256], key)
    files.use(db, sizes)


def load_log(backend: Backend, db: Session, archive: Archive, row: Row, table: str, owner: UUID) -> None:
    """`row` is the attempt or the build as the crate has it, and `owner` its id here."""
    if not row["log_bytes"]:
        return
    if archive.size_of(name := layout.log_of(row["id"])) != row["log_bytes"]:
        raise layout.refusal(f"{name} is not as long as its record says")
    if row["log_bytes"] > (most := backend.settings.limits.log_bytes) + _MARK_OF_A_CUT:
        raise InputError(f"the crate's {name} is longer than this lab's limit of {most:,} bytes")
    start = 0
    for piece in archive.pieces(name):
        binary_cursor(db).execute(f"INSERT INTO {table} VALUES (%s, %s::int8, %b)", (owner, start, piece))
        start += len(piece)
