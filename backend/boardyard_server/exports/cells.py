"""A page of runs for a table. Metrics come packed, as their JSON would take most of an export's time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
import polars as pl
from pydantic_core import from_json
from sqlalchemy.orm import Session

from boardyard_server.analysis.figures.packing import CELL, NO_CELL, Cells, heads_of, pack
from boardyard_server.database.engine import binary_cursor
from boardyard_server.runs.documents import RUNS_AS_RESULTS

_FIELDS = "id, state, board, params, repeat, submitted_at, started_at, finished_at, reason, conditions, lane, warmup"
_PAGE = f"""
    SELECT string_agg(row_to_json(slim)::text, ',' ORDER BY run.number),
        string_agg(figures.head, '' ORDER BY run.number), string_agg(figures.cells, '' ORDER BY run.number)
    FROM {RUNS_AS_RESULTS}
        LEFT JOIN figures ON (figures.experiment_id, figures.number) = (%(id)s, run.number)
            AND figures.number >= %(start)s AND figures.number < %(stop)s
        CROSS JOIN LATERAL (
            SELECT {", ".join(f"columns.{name}" for name in _FIELDS.split(", "))},
                CASE WHEN figures.head IS NULL THEN run.metrics END AS metrics
        ) AS slim
    WHERE run.experiment_id = %(id)s AND run.number >= %(start)s AND run.number < %(stop)s
        AND (%(warmup)s OR NOT run.warmup)"""
_LAYOUTS = "SELECT key, legend FROM figure_legends WHERE experiment_id = %s AND key = ANY (%s::int8[])"
_GROWTH = 5
"""A cell takes about so many times its packed size in a frame."""


@dataclass(frozen=True)
class Metrics:
    cells: Cells

    def remarks(self) -> Iterator[tuple[str, set[str]]]:
        """Each name, with those of its fields that are worth a remark in some run."""
        for name, places in self.cells.places.items():
            column = self.cells.column(name)
            found = {
                "scope": any(kind.scope is not None for *_, kind in places),
                "coverage": (column.coverage < 1).any(),
                "clipped": column.clipped.any(),
                "unresolved": column.unresolved.any(),
            }
            yield name, {field for field, some in found.items() if some}

    def fields(self, name: str, wanted: set[str]) -> Iterator[tuple[str, pl.Series]]:
        """All are null in a run that lacks the metric."""
        column = self.cells.column(name)
        kinds, absent = column.kind, np.flatnonzero(column.kind.where(lambda kind: kind is None))
        for field in wanted:
            if field == "value":
                yield field, pl.Series(column.values, nan_to_null=True)
            elif field in ("unit", "source", "scope"):
                words = [None if kind is None else getattr(kind, field) for kind in kinds.values]
                yield field, pl.Series([word and str(word) for word in words], dtype=pl.String).gather(kinds.codes)
            else:
                yield field, pl.Series(getattr(column, field)).scatter(absent, None)


def read_page(
    db: Session, start: int, stop: int, *, experiment_id: UUID, warmup: bool
) -> tuple[tuple[list[dict[str, Any]], Metrics], int]:
    """The runs without their metrics, the metrics, and the size of both."""
    cursor, span = binary_cursor(db), {"id": experiment_id, "start": start, "stop": stop, "warmup": warmup}
    ((text, heads, packed),) = cursor.execute(_PAGE, span).fetchall()
    runs, keys = from_json(f"[{text or ''}]"), heads_of(heads or b"")["layout"].tolist()
    stored = cursor.execute(_LAYOUTS, (experiment_id, list(set(keys)))).fetchall()
    layouts = {key: tuple(map(tuple, from_json(legend))) for key, legend in stored}

    numbers: dict[object, int] = {}
    in_order: list[Any] = []
    starts, layout, pieces = [], [], [packed or b""]
    next_key, next_packed, next_loose = iter(keys), 0, len(pieces[0]) // CELL.itemsize
    for run in runs:
        key: object
        if (metrics := run["metrics"]) is None:
            entries = layouts[key := next(next_key)]
            starts.append(next_packed)
            next_packed += len(entries)
        else:
            loose, cells = pack(metrics)
            key = entries = tuple(loose)
            pieces.append(cells)
            starts.append(next_loose)
            next_loose += len(entries)
        if key not in numbers:
            numbers[key] = len(in_order)
            in_order.append(entries)
        layout.append(numbers[key])
        run["metrics"] = {}
    data = np.frombuffer(b"".join([*pieces, NO_CELL]), CELL)
    found = Cells(data, np.array(starts, np.int64), np.array(layout, np.int64), in_order)
    return (runs, Metrics(found)), len(text or "") + _GROWTH * CELL.itemsize * len(runs) * len(found.places)
