"""The types of an experiment's boards, by which summaries keep runs apart. The next lab does not have the boards."""

import json
from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from boardyard.errors import InputError
from boardyard.wire.base import Name
from boardyard_server.analysis.figures.packing import Part
from boardyard_server.backend import Backend
from boardyard_server.crates.archive import Archive
from boardyard_server.crates.layout import records_of
from boardyard_server.database.engine import binary_cursor

NAME = records_of("boards")
_MOST_BYTES = 4 << 20
_SETTINGS = f"experiment_id = %(experiment)s AND json_array_length(legend::json->0) = {len(Part._fields)}"
QUERY = f"""SELECT DISTINCT ON ((part->>1) COLLATE "C") jsonb_build_object(
        'board', part->1, 'architecture', part->3, 'kind', part->4, 'meter', part->5, 'tags', part->6)::text
    FROM figure_legends, json_array_elements(legend::json) AS part
    WHERE {_SETTINGS} AND part->>4 IS NOT NULL ORDER BY (part->>1) COLLATE "C", key"""
_ONE = "experiment_id = %(experiment)s AND key = %(key)s::int8"


class _Board(BaseModel):
    board: Name
    architecture: Name | None
    kind: Name
    meter: Name | None
    tags: Annotated[list[Name], Field(max_length=1000)]


def load_boards(backend: Backend, db: Session, archive: Archive, experiment_id: UUID) -> None:
    """Complete the legends that triggers made of the runs."""
    if archive.size_of(NAME) > _MOST_BYTES:
        raise InputError(f"the crate's {NAME} is larger than the limit of {_MOST_BYTES:,} bytes")
    boards = {row["board"]: row for row, _ in archive.rows(NAME, _Board)}
    cursor, given = binary_cursor(db), {"experiment": experiment_id}
    for (key,) in cursor.execute(f"SELECT key FROM figure_legends WHERE {_SETTINGS}", given).fetchall():
        one = given | {"key": key}
        ((parts,),) = cursor.execute(f"SELECT legend::json FROM figure_legends WHERE {_ONE}", one).fetchall()
        legend = json.dumps([Part(*part)._replace(**boards.get(part[1], {})) for part in parts])
        backend.need_room(len(legend), blobs=False)
        cursor.execute(f"UPDATE figure_legends SET legend = %(legend)s WHERE {_ONE}", one | {"legend": legend})
