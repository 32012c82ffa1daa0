"""Files by their hash: each content is stored once, for as long as an experiment or a run uses it."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from sqlalchemy import ARRAY, ColumnElement, Text, any_, delete, exists, func, literal, or_, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from boardyard.wire.base import File
from boardyard.wire.lab import Upload
from boardyard_server.backend import Backend
from boardyard_server.blobs.garbage import give_up, keep, new_blob
from boardyard_server.builds.tables import BuiltFile
from boardyard_server.files.tables import Artifact, StoredFile, WorkloadFile
from boardyard_server.schedules.tables import ScheduleFile

_HOLD = timedelta(days=1)
_USERS = (WorkloadFile, Artifact, BuiltFile, ScheduleFile)


def store(backend: Backend, pieces: Iterable[bytes]) -> Upload:
    digest, size = hashlib.sha256(), 0
    with new_blob(backend, "files/content") as (key, write):
        for piece in pieces:
            backend.need_room(len(piece), database=False)
            write(piece)
            digest.update(piece)
            size += len(piece)
    with backend.transaction() as db:
        enter(db, digest.hexdigest(), size, key)
    return Upload(sha256=digest.hexdigest(), size=size)


def enter(db: Session, sha256: str, size: int, key: str) -> None:
    """Make a new blob the file of that hash, unless there is one. Either way the file is held."""
    held = {"held_until": func.now() + _HOLD, "doubted": True}
    row = insert(StoredFile).values(sha256=sha256, size=size, blob=key, **held)
    if db.scalar(row.on_conflict_do_update(index_elements=["sha256"], set_=held).returning(StoredFile.blob)) == key:
        keep(db, key)
    else:
        give_up(db, key)


def store_missing(backend: Backend, local: Sequence[tuple[File, Path]]) -> None:
    """Of the server's own files. All are then held, as uploads are."""
    with backend.transaction() as db:
        held = hold(db, [file.sha256 for file, _ in local])
    for file, source in local:
        if file.sha256 not in held:
            with source.open("rb") as content:
                store(backend, iter(partial(content.read, 1 << 20), b""))


def hold(db: Session, hashes: Collection[str]) -> dict[str, int]:
    """The sizes of those that the lab has, which it then keeps for a day."""
    return _mark(db, hashes, func.now() + _HOLD)


def use(db: Session, hashes: Collection[str]) -> dict[str, int]:
    """The sizes of those that the lab has. The caller's rows are now what keeps them."""
    return _mark(db, hashes, None)


def _mark(db: Session, hashes: Collection[str], held_until: ColumnElement[datetime] | None) -> dict[str, int]:
    if not hashes:
        return {}
    wanted = select(StoredFile.sha256).where(StoredFile.sha256 == any_(literal(list(hashes), ARRAY(Text))))
    in_order = wanted.order_by(StoredFile.sha256).with_for_update(key_share=True)
    marked = update(StoredFile).where(StoredFile.sha256.in_(in_order)).values(held_until=held_until, doubted=True)
    returning = marked.returning(StoredFile.sha256, StoredFile.size).execution_options(synchronize_session=False)
    return {sha256: size for sha256, size in db.execute(returning)}  # noqa: C416 (rows are not typed as pairs)


def collect_files(db: Session) -> None:
    free = or_(StoredFile.held_until.is_(None), StoredFile.held_until < func.now())
    due = db.scalars(select(StoredFile.sha256).where(StoredFile.doubted, free).with_for_update(skip_locked=True))
    chosen = StoredFile.sha256 == any_(literal(due.all(), ARRAY(Text)))
    unused = [~exists().where(user.sha256 == StoredFile.sha256) for user in _USERS]
    quietly = {"synchronize_session": False}
    db.execute(delete(StoredFile).where(chosen, *unused), execution_options=quietly)
    db.execute(update(StoredFile).where(chosen).values(doubted=False), execution_options=quietly)
