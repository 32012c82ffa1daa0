"""Writing a crate's rows, each of which must be new and be part of the crate's own experiment."""

import json
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from sqlalchemy.orm import Session

from boardyard.errors import InputError
from boardyard_server.crates.layout import records_of, refusal
from boardyard_server.crates.records import Carried
from boardyard_server.database.engine import binary_cursor

type Row = dict[str, Any]
_BATCH_BYTES = 1 << 20


def in_batches(rows: Iterable[tuple[Row, int]]) -> Iterator[list[Row]]:
    """Each row comes with its size. Those of a batch have the same columns."""
    batch: list[Row] = []
    held = 0
    for row, size in rows:
        if batch and (held + size > _BATCH_BYTES or row.keys() != batch[0].keys()):
            yield batch
            batch, held = [], 0
        batch.append(row)
        held += size
    if batch:
        yield batch


def insert_rows(db: Session, table: Carried, rows: list[Row], experiment_id: UUID) -> None:
    """Their keys have been checked to be names of the table's columns."""
    names = ", ".join(f'"{name}"' for name in rows[0])
    new = f"json_populate_recordset(NULL::{table.name}, %(rows)s::text::json) AS it"
    statement = f"""WITH own AS (SELECT {names} FROM {new} WHERE {table.parent.owned}),
        added AS (INSERT INTO {table.name} ({names}) SELECT * FROM own ON CONFLICT DO NOTHING RETURNING 1)
        SELECT (SELECT count(*) FROM own), (SELECT count(*) FROM added)"""
    try:
        given = {"rows": json.dumps(rows, allow_nan=False), "experiment": experiment_id}
    except ValueError:
        raise refusal(f"{records_of(table.name)} has a number that is not finite") from None
    ((own, added),) = binary_cursor(db).execute(statement, given).fetchall()
    if own < len(rows):
        raise refusal(f"{records_of(table.name)} has a row that is not part of its experiment")
    if added < own:
        raise InputError(f"{records_of(table.name)} in the crate repeats an id, or has one that is in use in this lab")
