"""Exporting an experiment as a crate."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from itertools import batched
from typing import IO, Any
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard.errors import BoardyardError, InputError
from boardyard_server.analysis.checks.service import conclude
from boardyard_server.backend import Backend
from boardyard_server.crates import boards, layout, records
from boardyard_server.crates.description import describe
from boardyard_server.crates.scratch import scratch_file
from boardyard_server.crates.tables import Crate
from boardyard_server.crates.traces import packed_traces
from boardyard_server.crates.zipping import Zipper
from boardyard_server.database.engine import binary_cursor
from boardyard_server.database.logs import read_pieces
from boardyard_server.experiments.service import progress, results
from boardyard_server.experiments.tables import Experiment

_PIECE = 1 << 20
_SHORT_LOG, _LOGS_AT_ONCE = 1 << 16, 200
_TRACES = f"SELECT it.id::text FROM traces AS it WHERE {records.OF_AN_ATTEMPT.among} ORDER BY it.id"
_HASHES = " UNION ".join(f"SELECT sha256 FROM {one.name} AS it WHERE {one.parent.among}" for one in records.OF_FILES)
_CONTENTS = f"SELECT json_build_array(sha256, blob)::text FROM files WHERE sha256 IN ({_HASHES}) ORDER BY sha256"
_LOGS = ((records.ATTEMPTS, "logs", "attempt_id"), (records.BUILDS, "build_logs", "build_id"))


def lines_of(db: Session, query: str, experiment_id: UUID) -> Iterator[bytes]:
    for (line,) in binary_cursor(db).stream(query, {"experiment": experiment_id}, size=100):
        yield f"{line}\n".encode()


class _Copy:
    """What queries gave in one snapshot, set aside so that a slow client holds no connection."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._spans: dict[str, tuple[int, int]] = {}

    def take(self, db: Session, query: str, experiment_id: UUID) -> None:
        start = self._file.tell()
        self._file.writelines(lines_of(db, query, experiment_id))
        self._spans[query] = start, self._file.tell()

    def pieces(self, query: str) -> Iterator[bytes]:
        return self._read(query, lambda left: self._file.read(min(left, _PIECE)))

    def values(self, query: str) -> Iterator[Any]:
        return map(json.loads, self._read(query, self._file.readline))

    def _read(self, query: str, read: Callable[[int], bytes]) -> Iterator[bytes]:
        start, stop = self._spans[query]
        self._file.seek(start)
        while piece := read(stop - self._file.tell()):
            yield piece


def crate(backend: Backend, experiment_id: UUID) -> Iterator[bytes]:
    """The same experiment gives the same bytes each time."""
    with backend.transaction() as db:
        if not progress(db, experiment_id).state.final:
            raise InputError("a crate holds an experiment that is over; wait for its end, or cancel it")
        conclude(db, experiment_id)
    with scratch_file(backend) as file:
        copy = _Copy(file)
        with backend.snapshot() as db:
            experiment = progress(db, experiment_id)
            definition = db.scalar(select(Experiment.definition).where(Experiment.id == experiment_id))
            author = db.scalar(select(Crate.author).where(Crate.experiment_id == experiment_id)) or experiment.owner
            for query in (*(table.query for table in records.CARRIED), boards.QUERY, _TRACES, _CONTENTS):
                copy.take(db, query, experiment_id)
        head = layout.Head(
            version=layout.VERSION, release=version("boardyard"), experiment_id=experiment_id, author=author
        )
        zipper = Zipper(experiment.finished_at or experiment.submitted_at)
        yield from zipper.add(layout.HEAD, [head.model_dump_json(indent=2).encode()])
        if definition is not None:
            yield from zipper.add(layout.DEFINITION, [json.dumps(definition, indent=2).encode()])
        yield from zipper.add(layout.RESULTS, map(str.encode, results(backend, experiment_id)))
        yield from _payload(backend, zipper, copy)
    yield from zipper.add(layout.CHECKSUMS, zipper.checksums())
    yield from zipper.add(layout.METADATA, [describe(head, experiment, zipper.members)])
    yield zipper.close()


def _payload(backend: Backend, zipper: Zipper, copy: _Copy) -> Iterator[bytes]:
    for table in records.CARRIED:
        yield from zipper.add(layout.records_of(table.name), copy.pieces(table.query))
    yield from zipper.add(boards.NAME, copy.pieces(boards.QUERY))
    for table, pieces, owner in _LOGS:
        sizes = ((UUID(row["id"]), row["log_bytes"]) for row in copy.values(table.query) if row["log_bytes"])
        for some in batched(sizes, _LOGS_AT_ONCE, strict=False):
            short = _short_logs(backend, pieces, owner, [one for one, size in some if size <= _SHORT_LOG])
            for one, size in some:
                read = partial(read_pieces, table=pieces, column=owner, owner=one)
                log = [short[one][:size]] if one in short else _log(backend, read, size)
                yield from zipper.add(layout.log_of(one), log)
    yield from zipper.add(layout.TRACES, packed_traces(backend, copy.values(_TRACES)), compress=False)
    for sha256, blob in copy.values(_CONTENTS):
        yield from zipper.add(name := layout.content_of(sha256), backend.blobs.stream(blob), compress=False)
        if zipper.members[name].sha256 != sha256:
            raise BoardyardError(f"the lab's copy of the file {sha256} is damaged")


def _short_logs(backend: Backend, table: str, owner: str, ids: list[UUID]) -> dict[UUID, bytes]:
    query = f"SELECT {owner}, string_agg(data, '' ORDER BY start) FROM {table} WHERE {owner} = ANY (%s) GROUP BY 1"
    with backend.snapshot() as db:
        return dict(binary_cursor(db).execute(query, (ids,)).fetchall()) if ids else {}


def _log(backend: Backend, read: Callable[..., bytes], size: int) -> Iterator[bytes]:
    for offset in range(0, size, _PIECE):
        with backend.snapshot() as db:
            piece = read(db, offset=offset, limit=min(_PIECE, size - offset))
        if not piece:
            raise BoardyardError("the experiment was deleted while it was being exported")
        yield piece
