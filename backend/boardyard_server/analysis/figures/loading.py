"""The one fast way to an experiment's numbers."""

import json
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

import numpy as np
import psycopg
from numpy.typing import NDArray
from pydantic_core import from_json
from sqlalchemy.orm import Session

from boardyard.errors import NotFoundError
from boardyard.experiment.battery import Capacity, capacity_of
from boardyard.experiment.grid import BOARD
from boardyard.wire.base import ParamValue, State
from boardyard_server.analysis.figures import derived, tables  # noqa: F401  (the tables are read as SQL)
from boardyard_server.analysis.figures.columns import Coded, Column, Figures, Ints
from boardyard_server.analysis.figures.packing import CELL, HEAD, NO_CELL, VERSION, Cells, Part, board_type, heads_of
from boardyard_server.database.engine import binary_cursor

type Cursor = psycopg.Cursor[Any]

_PAGE_BYTES = 4 << 20
_STATES = list(State)
_LEGENDS = "(SELECT json_object_agg(key, legend::json)::text FROM figure_legends WHERE experiment_id = %(id)s)"
_ABOUT = f"""
    SELECT definition->>'battery', {_LEGENDS},
        (SELECT json_object_agg(number, label)::text FROM lanes WHERE experiment_id = %(id)s AND label IS NOT NULL),
        (SELECT max(number) FROM runs WHERE experiment_id = %(id)s)
    FROM experiments WHERE id = %(id)s"""
_PASSED = """
    SELECT string_agg(head, ''), string_agg(cells, '') FROM figures
    WHERE experiment_id = %(id)s AND number >= %(start)s AND number < %(stop)s"""
_CHOSEN = """
    SELECT string_agg(head, ''), string_agg(cells, '') FROM figures
    WHERE experiment_id = %(id)s AND number = ANY(CAST(%(numbers)s AS bigint[]))"""
_UNPASSED_HEAD = f"""string_agg(int2send({VERSION}::smallint) || uuid_send(run.id) || int8send(number)
    || int8send(point) || int8send(repeat) || int8send(lane) || int8send(0) || int8send(0), '')"""
# Each half has an index of its own.
_UNPASSED = f"""
    SELECT state::text, NULL, {_UNPASSED_HEAD} FROM runs AS run
    WHERE experiment_id = %(id)s AND state = 'queued' AND NOT warmup GROUP BY 1
    UNION ALL
    SELECT state::text, board, {_UNPASSED_HEAD} FROM runs AS run LEFT JOIN attempts ON attempts.id = attempt_id
    WHERE experiment_id = %(id)s AND state <> 'queued' AND state IN ('running', 'failed', 'broken', 'cancelled')
        AND NOT warmup GROUP BY 1, 2"""
_PARAMS = """
    SELECT json_object_agg(number, params)::text FROM runs
    WHERE experiment_id = %(id)s AND number = ANY(CAST(%(numbers)s AS bigint[]))"""


def load(
    db: Session,
    experiment_id: UUID,
    metrics: Sequence[str] | None = None,
    battery: Capacity | None = None,
    numbers: list[int] | None = None,
) -> Figures:
    """Only the named metrics are kept in memory. `battery` stands in place of the experiment's.

    With `numbers`, it has only the passed runs that have these.

    While runs are ending, `db` must be a snapshot or hold the experiment's lock.
    """
    cursor = binary_cursor(db)
    if (about := cursor.execute(_ABOUT, {"id": experiment_id}).fetchone()) is None:
        raise NotFoundError(f"there is no experiment {experiment_id}")
    own_battery, legend_text, lane_text, last = about
    legends: dict[int, list[Any]] = {int(key): legend for key, legend in from_json(legend_text or "{}").items()}
    lanes: dict[int, str] = {int(lane): label for lane, label in from_json(lane_text or "{}").items()}

    # A legend is a layout or a setting, and only a layout's entries have four parts.
    layouts = {key: legend for key, legend in legends.items() if all(len(entry) == 4 for entry in legend)}
    stored = list(dict.fromkeys(entry[0] for layout in layouts.values() for entry in layout))
    roles = list(dict.fromkeys(part[0] for key in legends.keys() - layouts for part in legends[key] if part[0]))
    recipes = derived.recipes(stored, roles, battery or (capacity_of(own_battery) if own_battery else None))
    wanted = None if metrics is None else derived.inputs(metrics, recipes)
    passed, cells, starts, kept = _read_passed(cursor, experiment_id, (last or 0) + 1, layouts, wanted, numbers)

    keys, setting = np.unique(passed["setting"].astype(np.int64), return_inverse=True)
    settings = [[Part(*part) for part in legends[key]] for key in keys.tolist()]
    keys, layout = np.unique(passed["layout"].astype(np.int64), return_inverse=True)
    rows: list[tuple[NDArray[Any], ...]] = [
        (passed, np.full(len(passed), _STATES.index(State.PASSED)), setting, layout + 1, starts)
    ]
    for state, board, data in cursor.execute(_UNPASSED, {"id": experiment_id}).fetchall() if numbers is None else ():
        heads = np.frombuffer(data, HEAD)
        rows.append((heads, *(np.full(len(heads), n) for n in (_STATES.index(State(state)), len(settings), 0, 0))))
        settings.append([Part("", board)])
    head, *columns = (np.concatenate(parts) for parts in zip(*rows, strict=True))
    order = np.argsort(head["number"].astype(np.int64), kind="stable")
    head, (state, setting, layout, starts) = head[order], (column[order] for column in columns)
    packed = Cells(cells, starts, layout, [[], *(kept[key] for key in keys.tolist())])

    def make(name: str) -> Column:
        return recipes[name].work_out(packed.column) if name in recipes else packed.column(name)

    return Figures(
        ids=head["id"],
        state=Coded(state, _STATES),
        repeat=head["repeat"].astype(np.int64),
        point=head["point"].astype(np.int64),
        points=_points(cursor, experiment_id, head, lanes),
        board_axis=bool(lanes),
        board=Coded.of(setting, (parts[0].board if parts else None for parts in settings)),
        board_type=Coded.of(setting, map(board_type, settings)),
        boards=Coded.of(setting, (tuple(part.board for part in parts if part.board) for parts in settings)),
        throttled=np.array([any(part.throttled for part in parts) for parts in settings], np.bool_)[setting],
        roles=roles,
        names=[*stored, *recipes],
        make=make,
    )


def _read_passed(
    cursor: Cursor,
    experiment_id: UUID,
    count: int,
    layouts: Mapping[int, list[Any]],
    wanted: set[str] | None,
    numbers: list[int] | None,
) -> tuple[NDArray[np.void], NDArray[np.void], Ints, dict[int, list[Any]]]:
    """Their heads, their cells of the wanted metrics, where each run's begin, and what is left of the layouts."""
    keys = np.array(sorted(layouts), np.int64)
    chosen = [np.array([wanted is None or one[0] in wanted for one in layouts[key]], np.bool_) for key in keys.tolist()]
    step = max(_PAGE_BYTES // (HEAD.itemsize + CELL.itemsize * max(map(len, chosen), default=0)), 1)
    heads, cells = [], []
    for start in range(0, (count if numbers is None else len(numbers)) if layouts else 0, step):
        page = {"start": start, "stop": start + step} if numbers is None else {"numbers": numbers[start : start + step]}
        head, data = cursor.execute(_PASSED if numbers is None else _CHOSEN, {"id": experiment_id} | page).fetchall()[0]
        if head is None:
            continue
        heads.append(head)
        if wanted is not None:
            which = np.searchsorted(keys, np.frombuffer(head, HEAD)["layout"]).tolist()
            data = np.frombuffer(data, f"V{CELL.itemsize}")[np.concatenate([chosen[one] for one in which])].tobytes()
        cells.append(data)
    passed = heads_of(b"".join(heads))
    widths = np.array([one.sum() for one in chosen], np.int64)[np.searchsorted(keys, passed["layout"])]
    kept = {key: [one for one in layout if wanted is None or one[0] in wanted] for key, layout in layouts.items()}
    return passed, np.frombuffer(b"".join([*cells, NO_CELL]), CELL), np.cumsum(widths) - widths, kept


def _points(
    cursor: Cursor, experiment_id: UUID, head: NDArray[np.void], lanes: Mapping[int, str]
) -> dict[int, dict[str, ParamValue]]:
    """From the first run of each."""
    first = head[np.unique(head["point"].astype(np.int64), return_index=True)[1]]
    numbers = "{" + json.dumps(first["number"].tolist())[1:-1] + "}"
    params = from_json(cursor.execute(_PARAMS, {"id": experiment_id, "numbers": numbers}).fetchall()[0][0] or "{}")
    return {
        point: ({BOARD: lanes[lane]} if lane in lanes else {}) | params[str(number)]
        for point, number, lane in zip(*(first[name].tolist() for name in ("point", "number", "lane")), strict=True)
    }
