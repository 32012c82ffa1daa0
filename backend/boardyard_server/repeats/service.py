"""Adding runs. When the last of a point's runs has passed, the same transaction queues more if they are needed.

So no run is made that is not needed, and an experiment is final only once. The rule sees all of a point's runs, never
just those that were the first to finish, which would favour the quick ones.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from threading import Lock as ThreadLock
from typing import cast
from uuid import UUID, uuid4

import numpy as np
from sqlalchemy import ARRAY, BigInteger, ColumnElement, any_, case, exists, func, insert, literal, select, update
from sqlalchemy.orm import Session

from boardyard.documents.tree import quote
from boardyard.experiment import model
from boardyard.experiment.repeats import Until
from boardyard.wire.base import State
from boardyard.wire.checks import PointAtMax
from boardyard_server.analysis.figures import load
from boardyard_server.analysis.statistics.groups import Floats
from boardyard_server.analysis.statistics.intervals import median
from boardyard_server.analysis.statistics.stopping import tight_enough
from boardyard_server.changes import topics
from boardyard_server.database.engine import Lock, take_lock
from boardyard_server.experiments.tables import Experiment
from boardyard_server.repeats.plans import Plan
from boardyard_server.repeats.tables import PointRepeats
from boardyard_server.runs.attempts import add_note
from boardyard_server.runs.tables import Attempt, Run
from boardyard_server.scheduler.tables import LaneQueue

_MOST_PLANS = 32
_plans: dict[UUID, Plan] = {}
_plans_lock = ThreadLock()


def begin(db: Session, experiment_id: UUID) -> None:
    """In the submission of an experiment with adaptive repeats, once its first runs are queued."""
    own = select(Run.experiment_id, Run.point, func.array_agg(Run.number)).filter_by(experiment_id=experiment_id)
    by_point = own.where(~Run.warmup).group_by(Run.experiment_id, Run.point)
    db.execute(insert(PointRepeats).from_select(["experiment_id", "point", "numbers"], by_point))


def at_max(db: Session, experiment_id: UUID) -> list[PointAtMax]:
    found = select(PointRepeats.at_max).filter_by(experiment_id=experiment_id).where(PointRepeats.at_max.is_not(None))
    return list(map(PointAtMax.model_validate, db.scalars(found.order_by(PointRepeats.point))))


def lock_if_adaptive(db: Session, run_id: UUID) -> bool:
    """The queue changes only under the scheduler's lock, which is taken before any attempt's."""
    own = exists().where(Run.id == run_id, PointRepeats.experiment_id == Run.experiment_id)
    if adaptive := bool(db.scalar(select(own))):
        take_lock(db, Lock.SCHEDULE)
    return adaptive


@contextmanager
def adding_runs(db: Session, runs: Collection[Run]) -> Iterator[None]:
    """Around the ending of these runs of one experiment. The caller has had `lock_if_adaptive`."""
    if not (open_runs := [run for run in runs if not run.state.final and not run.warmup]):
        yield
        return
    experiment_id = open_runs[0].experiment_id
    change = update(Experiment).where(Experiment.id == experiment_id).execution_options(synchronize_session=False)
    # One more in the count of those that run keeps it from ending, with all that follows from that, in between.
    total = db.scalars(change.values(running=Experiment.running + 1).returning(_total())).one() - 1
    yield
    db.flush()
    added = 0
    for run in {run.point: run for run in open_runs if run.state is State.PASSED}.values():
        added += _decide(db, run, total + added)
    left = Experiment.queued + added + Experiment.running - 1
    finished_at = case((left == 0, func.clock_timestamp()))
    db.execute(change.values(running=Experiment.running - 1, queued=Experiment.queued + added, finished_at=finished_at))


def _total() -> ColumnElement[int]:
    return func.coalesce(sum(getattr(Experiment, state.value) for state in State), 0)


def _decide(db: Session, last: Run, number: int) -> int:
    """Returns how many runs it has added to this one's point. `number` is that of the first."""
    point = db.get_one(PointRepeats, (last.experiment_id, last.point))
    own = select(Run.state, Run.stop_requested).filter_by(experiment_id=last.experiment_id)
    states = db.execute(own.where(Run.number == any_(literal(point.numbers, ARRAY(BigInteger))))).all()
    if any(state is not State.PASSED for state, _ in states):
        return 0
    plan, attempt = _plan(db, last.experiment_id), db.get_one(Attempt, last.attempt_id)
    figures = load(db, last.experiment_id, plan.metrics, numbers=point.numbers)
    values = {name: figures.column(name).values for name in plan.metrics}
    if not (watched := plan.watched([name for name, own in values.items() if np.isfinite(own).any()])):
        add_note(attempt, f"Its point got no more repeats, as its runs have no {quote(plan.metrics[0])} to watch.")
    if not (loose := [name for name in watched if not tight_enough(values[name], plan.rule.until)]):
        return 0
    if any(stopped for _, stopped in states):
        add_note(attempt, "Its point got no more repeats, as it was cancelled.")
        return 0
    if repeats := plan.next_repeats(len(states)):
        _queue(db, last, {repeat: int(plan.positions[repeat, last.point]) for repeat in repeats}, number)
        point.numbers = [*point.numbers, *range(number, number + len(repeats))]
        return len(repeats)
    reach = {name: _reach(values[name]) for name in loose}
    worst = max(loose, key=lambda name: np.inf if reach[name] is None else reach[name] or 0)
    found = PointAtMax(point=dict(figures.points[last.point]), metric=worst, runs=len(states), within=reach[worst])
    point.at_max = found.model_dump(mode="json")
    aim = f"{quote(worst)} was known to {plan.rule.until * 100:g}%"
    add_note(attempt, f'Its point reached the "max" of {plan.rule.max:,} repeats before {aim}.')
    return 0


def _reach(values: Floats) -> float | None:
    found = median(values)
    return max(abs(end / found.value - 1) for end in found.interval) if found.value and found.interval else None


def _queue(db: Session, like: Run, positions: Mapping[int, int], first: int) -> None:
    """`positions` are by repeat."""
    same = {name: getattr(like, name) for name in ("experiment_id", "lane", "point", "params")}
    rows = [
        same | {"id": uuid4(), "number": number, "repeat": repeat, "position": position, "state": State.QUEUED}
        for number, (repeat, position) in enumerate(positions.items(), first)
    ]
    db.execute(insert(Run), rows)
    db.execute(update(LaneQueue).filter_by(experiment_id=like.experiment_id, lane=like.lane).values(open=True))
    topics.announce(db, topics.SCHEDULE)


def _plan(db: Session, experiment_id: UUID) -> Plan:
    """A definition never changes, and a large one takes too long to read for each run."""
    with _plans_lock:
        if experiment_id not in _plans:
            experiment = model.Experiment.model_validate(db.get_one(Experiment, experiment_id).definition)
            if len(_plans) >= _MOST_PLANS:
                del _plans[next(iter(_plans))]
            _plans[experiment_id] = Plan.of(experiment, cast("Until", experiment.repeat))
        return _plans[experiment_id]
