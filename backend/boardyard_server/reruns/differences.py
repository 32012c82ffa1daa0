"""Reading the conditions of two experiments, counted by PostgreSQL."""

from collections import defaultdict
from uuid import UUID

from sqlalchemy import text
from sqlalchemy.orm import Session

from boardyard.errors import InputError, NotFoundError
from boardyard.wire.reproducing import Differences
from boardyard_server.experiments.service import progress
from boardyard_server.experiments.tables import Experiment
from boardyard_server.reruns.comparing import ALWAYS_VARYING, ByLane, Conditions, compare
from boardyard_server.reruns.tables import Rerun

_BOARD = "board"
# A run that is under way, or that was cut short, has recorded only some of its conditions.
_COUNTED = text(f"""
    SELECT lane.label, attempt.role, condition.key, condition.value, count(*)
    FROM runs AS run
        JOIN attempts AS attempt ON attempt.crew = run.attempt_id
        LEFT JOIN lanes AS lane ON lane.experiment_id = run.experiment_id AND lane.number = run.lane,
        LATERAL (
            SELECT key, value::text FROM json_each(attempt.conditions) WHERE key !~ :varying AND key <> '{_BOARD}'
            UNION ALL SELECT '{_BOARD}', coalesce(to_json(attempt.board)::text, 'null')
        ) AS condition
    WHERE run.experiment_id = :experiment AND run.state IN ('passed', 'failed') AND NOT run.warmup
    GROUP BY 1, 2, 3, 4""")


def differences(db: Session, experiment_id: UUID, original_id: UUID | None = None) -> Differences:
    """From the experiment that it is a rerun of, unless another is given."""
    progress(db, experiment_id)
    if original_id is None:
        if (link := db.get(Rerun, experiment_id)) is None:
            raise InputError(f"the experiment {experiment_id} is not a rerun; say which one to compare it against")
        original_id = link.original_id
    if db.get(Experiment, original_id) is None:
        raise NotFoundError(f"there is no experiment {original_id} to compare it against")
    before, after = _conditions(db, original_id), _conditions(db, experiment_id)
    runs = {lane: conditions.runs for (lane, role), conditions in after.items() if (lane, role) in before}
    return Differences(original_id=original_id, compared=sum(runs.values()), differences=compare(before, after))


def _conditions(db: Session, experiment_id: UUID) -> ByLane:
    found: defaultdict[tuple[str | None, str], Conditions] = defaultdict(Conditions)
    asked = {"experiment": experiment_id, "varying": ALWAYS_VARYING}
    for lane, role, name, value, runs in db.execute(_COUNTED, asked):
        found[lane, role].values[name][value] = runs
        found[lane, role].runs += runs if name == _BOARD else 0
    return found
