"""Runs as the results document shows them. PostgreSQL writes the JSON, as an experiment may have 100,000."""

from uuid import UUID

from sqlalchemy import text
from sqlalchemy.orm import Session

from boardyard.errors import NotFoundError
from boardyard.wire.queue import Waiting
from boardyard.wire.results import THROTTLED

_ROLES = "FROM attempts AS mate WHERE mate.crew = attempt.id"
_IN_ORDER = "ORDER BY mate.id <> mate.crew, mate.role"
_STARTED = f"(SELECT min(mate.started_at) {_ROLES})"
_NOTES = f"array(SELECT mate.role || ': ' || unnest(mate.notes) {_ROLES} {_IN_ORDER})"
_CONDITIONS = f"""(SELECT json_object_agg(key, value) FROM (
    SELECT mate.role || '/' || (json_each(mate.conditions)).key AS key, (json_each(mate.conditions)).value {_ROLES}
    UNION ALL
    SELECT '{THROTTLED}', to_json(bool_or(mate.conditions->>'{THROTTLED}' = 'true')) {_ROLES}
    HAVING count(mate.conditions->>'{THROTTLED}') > 0
) AS condition)"""
_EACH_ROLE = f"""(SELECT json_object_agg(mate.role, json_build_object(
    'board', mate.board, 'state', coalesce(mate.outcome, 'running'), 'reason', mate.reason,
    'started_at', mate.started_at, 'log_bytes', mate.log_bytes) {_IN_ORDER}) {_ROLES})"""


def _either(with_roles: str, plain: str) -> str:
    return f"CASE WHEN attempt.role <> '' THEN {with_roles} ELSE {plain} END"


_COLUMNS = f"""run.id, run.state, attempt.board, run.params, run.repeat, experiment.submitted_at,
    {_either(_STARTED, "attempt.started_at")} AS started_at,
    run.finished_at, run.reason, run.metrics, run.traces, run.time_error,
    coalesce({_either(_NOTES, "attempt.notes")}, '{{}}') AS notes,
    {_either(_EACH_ROLE, "'{}'")} AS roles,
    coalesce({_either(_CONDITIONS, "attempt.conditions")}, '{{}}') AS conditions,
    lane.label AS lane, run.warmup, run.position"""
_TABLES = """runs AS run JOIN experiments AS experiment ON experiment.id = run.experiment_id
    LEFT JOIN lanes AS lane ON lane.experiment_id = run.experiment_id AND lane.number = run.lane
    LEFT JOIN attempts AS attempt ON attempt.id = run.attempt_id"""
RUNS_AS_RESULTS = f"{_TABLES} CROSS JOIN LATERAL (SELECT {_COLUMNS}) AS columns"
"""For a FROM clause. `columns` has the fields of a `RunResult`, and those that a query leaves out cost nothing."""

_RESULTS = f"""
    SELECT string_agg(document::text, ',' ORDER BY run.number)
    FROM {RUNS_AS_RESULTS}, row_to_json(columns) AS document"""
_PAGE = text(f"{_RESULTS} WHERE run.experiment_id = :experiment AND run.number >= :start AND run.number < :stop")
_CHOSEN = text(f"{_RESULTS} WHERE run.id = ANY(:runs)")
_LATEST = text(f"""
    SELECT string_agg(document::text, ',' ORDER BY run.finished_at DESC, run.position DESC)
    FROM {_TABLES}, LATERAL (SELECT {_COLUMNS}) AS columns, row_to_json(columns) AS document
    WHERE run.id IN (
        SELECT id FROM runs WHERE experiment_id = :experiment AND attempt_id IS NOT NULL
        ORDER BY finished_at DESC, position DESC LIMIT :limit)""")
_DETAIL = text(f"""
    SELECT row_to_json(columns)::text FROM {_TABLES}, LATERAL (
        SELECT {_COLUMNS}, run.experiment_id, experiment.name AS experiment_name,
            coalesce(attempt.log_bytes, 0) AS log_bytes,
            array(SELECT file FROM (
                SELECT concat_ws('/', nullif(mate.role, ''), path) AS path, sha256, size, executable
                FROM artifacts JOIN attempts AS mate ON mate.id = attempt_id WHERE mate.crew = attempt.id ORDER BY 1
            ) AS file) AS artifacts,
            array(SELECT try FROM (
                SELECT id, board, role, outcome AS state, reason, started_at, ended_at FROM attempts
                WHERE run_id = run.id AND crew IS DISTINCT FROM run.attempt_id ORDER BY ended_at
            ) AS try) AS earlier_attempts,
            CAST(:waiting AS json) AS waiting
    ) AS columns WHERE run.id = :run""")


def run_results(db: Session, experiment_id: UUID, start: int, stop: int) -> str:
    """The `RunResult` of each run with these numbers, with commas between them."""
    return db.scalar(_PAGE, {"experiment": experiment_id, "start": start, "stop": stop}) or ""


def latest_results(db: Session, experiment_id: UUID, limit: int) -> str:
    """Likewise, of the runs that have had a board: those that still run, then the last to finish."""
    return db.scalar(_LATEST, {"experiment": experiment_id, "limit": limit}) or ""


def chosen_results(db: Session, run_ids: list[UUID]) -> str:
    """As `run_results`, of these runs of one experiment."""
    return db.scalar(_CHOSEN, {"runs": run_ids}) or ""


def run_detail(db: Session, run_id: UUID, waiting: Waiting | None) -> str:
    """A `RunDetail`."""
    if (document := db.scalar(_DETAIL, {"run": run_id, "waiting": waiting and waiting.model_dump_json()})) is None:
        raise NotFoundError(f"there is no run {run_id}")
    return str(document)
