"""Files that come whole. The API only stores one; a worker reads it, since a parser may crash or take minutes."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import UUID, uuid4

from sqlalchemy import select

from boardyard.errors import BoardyardError, InputError, NotFoundError, Problem
from boardyard.readers.options import parse_options
from boardyard.readers.source import SourceFile, scratch_copy
from boardyard.traces.chunk import Chunk, Habit, encode
from boardyard.wire.imports import ImportCommit
from boardyard.wire.reports import Frame, Opened, Samples, TraceSpec
from boardyard_server.backend import Backend
from boardyard_server.blobs.garbage import collect_blobs, keep, new_blob
from boardyard_server.changes import topics
from boardyard_server.database.engine import OUTAGES, Lock, try_lock, try_locks
from boardyard_server.dispatch import Task
from boardyard_server.imports import staging
from boardyard_server.imports.tables import Import, Upload
from boardyard_server.runs.settling import settle
lazy from boardyard.readers.importing import import_file

log = logging.getLogger(__name__)
_KEPT = timedelta(days=1)
_READERS = 2
"""At a time, so that workers are left to settle runs."""
_MOST_TRIES = 2
_UNREAD = select(Import.id).where(Import.blob.is_not(None)).order_by(Import.expires_at)


def receive(backend: Backend, owner_id: UUID, upload: Upload, pieces: Iterable[bytes]) -> UUID:
    import_id, size = uuid4(), 0
    with new_blob(backend, "imports/upload") as (key, write):
        for piece in pieces:
            backend.need_room(len(piece), database=False)
            write(piece)
            size += len(piece)
        if not size:
            raise InputError("the body is empty; send the file in it, as `curl --data-binary @FILE` does")
    with backend.transaction() as db:
        keep(db, key)
        db.add(Import(id=import_id, owner_id=owner_id, expires_at=datetime.now(UTC) + _KEPT, blob=key, upload=upload))
    backend.tasks.send(Task.IMPORT)
    return import_id


def any_unread(backend: Backend) -> bool:
    with backend.snapshot() as db:
        return db.scalar(_UNREAD.limit(1)) is not None


def read_uploads(backend: Backend) -> None:
    while _read_next(backend):
        collect_blobs(backend)


def _read_next(backend: Backend) -> bool:
    # The locks go with a worker that dies, and the sweep then has the file read again.
    with backend.transaction() as guard:
        if any(try_lock(guard, Lock.IMPORT, f"reader {number}") for number in range(_READERS)):
            for import_id in guard.scalars(_UNREAD).all():
                if try_locks(guard, Lock.IMPORT, [import_id]):
                    with suppress(NotFoundError):  # its sender has given it up
                        _read_or_refuse(backend, import_id)
                    return True
    return False


def _read_or_refuse(backend: Backend, import_id: UUID) -> None:
    with backend.transaction() as db:
        staged = staging.lock(db, import_id)
        if staged.blob is None or (upload := staged.upload) is None:
            return
        staged.tries += 1
        staging.restart(db, staged, 1)
    try:
        if staged.tries > _MOST_TRIES:
            raise BoardyardError(f"the lab's worker stopped {_MOST_TRIES} times while it read the file")
        _read(backend, import_id, staged.attempts[0], staged.blob, upload)
    except (NotFoundError, *OUTAGES):
        raise
    except Exception as error:
        if not isinstance(error, BoardyardError):
            log.exception("cannot read the file of import %s", import_id)
        why = str(error) if isinstance(error, BoardyardError) else "the lab could not read it; its log says why"
        problems = error.problems if isinstance(error, InputError) else [Problem(why, upload.file)]
        with backend.transaction() as db:
            staging.restart(db, refused := staging.lock(db, import_id), 0)
            refused.blob, refused.problems = None, [asdict(problem) for problem in problems]
            topics.announce(db, topics.experiment(import_id))
    else:
        settle(backend, *staged.attempts)


def _read(backend: Backend, import_id: UUID, attempt: UUID, blob: str, upload: Upload) -> None:
    with _on_disk(backend, blob) as path:
        source = SourceFile(path, name=upload.file, most_bytes=backend.settings.limits.import_bytes)
        file = import_file(source, upload.file, parse_options(upload.options), _Store(backend, import_id, attempt))
    with backend.transaction() as db:
        staging.commit(backend, db, staging.lock(db, import_id), ImportCommit(files=[file], **upload.about), upload)


@contextmanager
def _on_disk(backend: Backend, blob: str) -> Iterator[Path]:
    if backend.blobs.folder:
        yield backend.blobs.folder / blob
        return
    with scratch_copy(backend.blobs.stream(blob)) as path:
        yield path


class _Store:
    def __init__(self, backend: Backend, import_id: UUID, attempt: UUID) -> None:
        self._backend, self._import_id, self._attempt = backend, import_id, attempt
        self._habits: defaultdict[str, Habit] = defaultdict(Habit)

    def open(self, traces: Sequence[TraceSpec]) -> None:
        frames = [Frame(self._attempt, Opened(trace=spec), b"") for spec in traces]
        staging.stage(self._backend, self._import_id, frames)

    def put(self, chunks: list[tuple[Samples, Chunk]]) -> None:
        if frames := [
            Frame(self._attempt, report, encode(chunk, quick=True, habit=self._habits[report.trace]))
            for report, chunk in chunks
        ]:
            staging.stage(self._backend, self._import_id, frames)
