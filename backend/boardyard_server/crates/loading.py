"""Importing a crate, in one transaction. Its experiment keeps its ids, and belongs to whoever brings it."""

import hashlib
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import IO
from uuid import UUID, uuid4, uuid5

import psycopg
import sqlalchemy
from sqlalchemy import update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from boardyard.errors import InputError
from boardyard.experiment import model
from boardyard.experiment.load import from_json, max_json_bytes
from boardyard.wire.base import State
from boardyard.wire.reproducing import ImportedCrate
from boardyard_server.audit.service import record
from boardyard_server.backend import Backend
from boardyard_server.blobs.garbage import collect_blobs, give_up
from boardyard_server.boards.tables import Agent
from boardyard_server.builds.tables import ExperimentBuild
from boardyard_server.changes import topics
from boardyard_server.crates import layout, records
from boardyard_server.crates.archive import Archive
from boardyard_server.crates.boards import load_boards
from boardyard_server.crates.coherence import check_rows
from boardyard_server.crates.contents import load_files, load_log
from boardyard_server.crates.rows import Row, in_batches, insert_rows
from boardyard_server.crates.tables import Crate
from boardyard_server.crates.traces import load_traces
from boardyard_server.crates.writing import lines_of
from boardyard_server.database.engine import Lock, wait_for_lock
from boardyard_server.experiments.service import progress
from boardyard_server.experiments.tables import Experiment
from boardyard_server.scheduler.tables import LaneQueue
from boardyard_server.users.service import Caller

_STAND_INS = UUID("b0a2d7a2-c2a7-4e00-8a6e-0f5e1ce5a6e7")
"""The namespace of the ids of forgotten agents that stand in for those of other labs."""
_MOST_BUILDS = 1000
_CLOCKS_DIFFER = timedelta(minutes=10)
_UNSTORABLE = (psycopg.DataError, psycopg.IntegrityError, sqlalchemy.exc.DataError, sqlalchemy.exc.IntegrityError)


def import_crate(backend: Backend, file: IO[bytes], caller: Caller) -> ImportedCrate:
    archive = Archive(file, backend.settings.limits.crate_bytes)
    backend.need_room(archive.size)
    digest, head = archive.verify(), archive.head
    with backend.transaction() as guard:
        wait_for_lock(guard, Lock.CRATE, str(head.experiment_id))
        if created := not _is_here(guard, archive, digest):
            _Loading(backend, archive, caller).atomically(digest)
    with backend.snapshot() as db:
        return ImportedCrate(experiment=progress(db, head.experiment_id), created=created, author=head.author)


def _is_here(db: Session, archive: Archive, digest: str) -> bool:
    """It is if this very crate came before, or if the lab's experiment of that id has the very same runs."""
    experiment_id = archive.head.experiment_id
    if db.get(Experiment, experiment_id) is None:
        return False
    if (earlier := db.get(Crate, experiment_id)) and earlier.digest == digest:
        return True
    runs = hashlib.sha256()
    for line in lines_of(db, records.RUNS.query, experiment_id):
        runs.update(line)
    if runs.hexdigest() != archive.checksums.get(layout.records_of(records.RUNS.name)):
        raise InputError(
            f"the lab has an experiment {experiment_id}, and its runs are not those of this crate; "
            "to have the crate's, delete that one first"
        )
    return True


class _Loading:
    def __init__(self, backend: Backend, archive: Archive, caller: Caller) -> None:
        self._backend, self._archive, self._caller = backend, archive, caller
        self._id, self._limits = archive.head.experiment_id, backend.settings.limits
        self._now, mark = datetime.now(UTC), uuid4().hex
        self._file_drafts, self._trace_drafts = f"files/crate{mark}", f"traces/crate{mark}"
        self._builds: dict[str, str] = {}
        """From a build's id in the crate to its id here. The lab may have the original, which others use."""

    def atomically(self, digest: str) -> None:
        try:
            with self._backend.transaction() as db:
                self._load(db, digest)
        except Exception as error:
            with self._backend.transaction() as db:
                give_up(db, self._file_drafts)
                give_up(db, self._trace_drafts)
            collect_blobs(self._backend)
            if isinstance(error, _UNSTORABLE):
                raise layout.refusal("a value is repeated, missing, or one that the lab cannot store") from error
            raise

    def _load(self, db: Session, digest: str) -> None:
        definition, author = self._definition(), self._archive.head.author
        experiment = self._experiment(definition)
        insert_rows(db, records.EXPERIMENT, [experiment], self._id)
        for table in records.OF_RUNS:
            self._table(db, table)
        db.execute(update(LaneQueue).where(LaneQueue.experiment_id == self._id).values(open=False))
        load_boards(self._backend, db, self._archive, self._id)
        load_traces(self._backend, db, self._archive, self._id, self._trace_drafts)
        # Files come last, as others wait for the rows of those that the lab has already.
        for table in (records.BUILDS, *records.OF_FILES):
            self._table(db, table)
        check_rows(db, self._id, definition, self._limits)
        db.add(Crate(experiment_id=self._id, digest=digest, author=author))
        record(db, self._caller, "experiment.import", self._id, name=experiment["name"], author=author, crate=digest)
        topics.announce(db, topics.EXPERIMENTS)

    def _definition(self) -> model.Experiment | None:
        if layout.DEFINITION not in self._archive:
            return None
        try:
            return from_json(self._archive.whole(layout.DEFINITION, max_json_bytes(self._limits)), self._limits)
        except InputError as error:
            raise InputError(f"this lab does not take the crate's {layout.DEFINITION}: {error}") from None

    def _experiment(self, definition: model.Experiment | None) -> Row:
        name = layout.records_of(records.EXPERIMENT.name)
        if len(rows := [row for row, _ in islice(self._archive.rows(name, records.EXPERIMENT.shape), 2)]) != 1:
            raise layout.refusal(f"{name} does not hold one experiment")
        row = rows[0]
        if (runs := sum(row[state.value] for state in State)) > self._limits.runs:
            raise InputError(f"the crate has {runs:,} runs, more than this lab's limit of {self._limits.runs:,}")
        dated = records.EXPERIMENT.shape.model_validate(row).model_dump(include={"submitted_at", "finished_at"})
        if (latest := max(dated.values())) > self._now + _CLOCKS_DIFFER:
            raise InputError(f"the crate's experiment is dated {latest}, which is yet to come; check the labs' clocks")
        return row | {"owner_id": str(self._caller.id), "definition": definition and definition.model_dump(mode="json")}

    def _table(self, db: Session, table: records.Carried) -> None:
        for rows in in_batches(self._archive.rows(layout.records_of(table.name), table.shape)):
            self._backend.need_room(blobs=False)
            if table in records.OF_FILES:
                load_files(self._backend, db, self._archive, rows, self._file_drafts)
            if table is records.ATTEMPTS:
                self._attempts(db, rows)
            elif table is records.BUILDS:
                self._private_builds(db, rows)
            elif table is records.BUILT_FILES:
                here = [row | {"build_id": self._builds.get(row["build_id"])} for row in rows]
                insert_rows(db, table, here, self._id)
            else:
                insert_rows(db, table, rows, self._id)

    def _attempts(self, db: Session, rows: list[Row]) -> None:
        agents = {number: str(uuid5(_STAND_INS, str(number))) for row in rows if (number := row["agent"])}
        for agent_id in sorted(agents.values()):
            if db.get(Agent, UUID(agent_id)) is None:
                stand_in = insert(Agent).values(id=UUID(agent_id), name=agent_id, forgotten=True)
                db.execute(stand_in.on_conflict_do_nothing())
        for row in rows:
            row |= {"agent_id": agents.get(row.pop("agent")), "lease_until": row["ended_at"], "revision": 0}
        insert_rows(db, records.ATTEMPTS, rows, self._id)
        for row in rows:
            load_log(self._backend, db, self._archive, row, "logs", UUID(row["id"]))

    def _private_builds(self, db: Session, rows: list[Row]) -> None:
        for row in rows:
            if row["id"] in self._builds or len(self._builds) >= _MOST_BUILDS:
                raise layout.refusal(f"it has a build twice, or more than {_MOST_BUILDS:,} of them")
            self._builds[row["id"]] = str(build_id := uuid4())
            local = {"id": str(build_id), "cached": False, "tries": 0, "wanted_at": self._now.isoformat()}
            insert_rows(db, records.BUILDS, [row | local], self._id)
            db.add(ExperimentBuild(experiment_id=self._id, build_id=build_id))
            load_log(self._backend, db, self._archive, row, "build_logs", build_id)
