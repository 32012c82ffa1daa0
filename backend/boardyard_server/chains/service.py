"""`after`: a follower is held from its submission until the first experiment is over."""

import logging
from uuid import UUID

from sqlalchemy import select, update
from sqlalchemy.orm import Session, aliased

from boardyard.documents.tree import quote
from boardyard.errors import DiskFullError, InputError, Problem
from boardyard.experiment import model
from boardyard.wire.base import State
from boardyard_server.analysis.checks.service import not_passed
from boardyard_server.backend import Backend
from boardyard_server.chains.inputs import FOLDER, hand_over
from boardyard_server.chains.tables import Link
from boardyard_server.changes import topics
from boardyard_server.database.engine import OUTAGES, Lock, take_lock
from boardyard_server.experiments.tables import Experiment
from boardyard_server.runs.service import end_queued
from boardyard_server.runs.tables import Run

log = logging.getLogger(__name__)
_FIRST = aliased(Experiment)
_DUE = (
    select(Link.follower_id)
    .outerjoin(_FIRST, _FIRST.id == Link.first_id)
    .where(_FIRST.id.is_(None) | (_FIRST.queued + _FIRST.running == 0))
)


def check_room_for_inputs(experiment: model.Experiment) -> None:
    paths = (file.path for workload in experiment.workloads.values() for file in workload.stored)
    if experiment.after and any(path.partition("/")[0] == FOLDER for path in paths):
        raise _refusal(f'with "after", "{FOLDER}" is the folder for the other experiment\'s artifacts; rename yours')


def hold(db: Session, follower_id: UUID, after: str, owner: UUID) -> None:
    """In the follower's submission. Its event wakes the relay, which releases it if the first has passed already."""
    first = to_follow(db, after, owner, follower_id)
    db.add(Link(follower_id=follower_id, first_id=first.id))
    held = f"it waits for {_called(first)} to pass"
    db.execute(update(Experiment).where(Experiment.id == follower_id).values(held=held))


def to_follow(db: Session, after: str, owner: UUID, follower_id: UUID | None = None) -> Experiment:
    try:
        which = Experiment.id == UUID(after)
    except ValueError:
        # Only among one's own, or anyone could feed files to a workload by choosing a name.
        which = (Experiment.name == after) & (Experiment.owner_id == owner) & (Experiment.id != follower_id)
    newest = select(Experiment).where(which).order_by(Experiment.submitted_at.desc(), Experiment.number.desc())
    if (first := db.scalar(newest.limit(1))) is None:
        raise _refusal(f"there is no experiment {quote(after, 200)}; give the name of one of yours, or the id of any")
    if first.state.final and (mishap := _mishap(db, first)):
        raise _refusal(f"{_called(first)} {mishap}, so this one would never start")
    return first


def _mishap(db: Session, first: Experiment) -> str | None:
    """Of one that is over."""
    if first.state is not State.PASSED:
        return f"ended as {first.state}"
    check = not_passed(db, first.id)
    return f"did not pass its check {quote(check.name)}" if check else None


def _called(experiment: Experiment) -> str:
    return f"the experiment {quote(experiment.name)} ({experiment.id})"


def _refusal(message: str) -> InputError:
    return InputError([Problem(message, key="after")])


def release_due(backend: Backend) -> None:
    """A follower that ends here publishes an event, whose pass of the relay ends its own followers."""
    with backend.snapshot() as db:
        due = db.scalars(_DUE).all()
    for follower_id in due:
        try:
            with backend.transaction() as db:
                _release(backend, db, follower_id)
        except OUTAGES:
            raise
        except Exception:
            log.exception("cannot release the experiment %s now; the sweep will try again", follower_id)


def _release(backend: Backend, db: Session, follower_id: UUID) -> None:
    if (link := db.get(Link, follower_id, with_for_update={"skip_locked": True})) is None:
        return
    first = db.get(Experiment, link.first_id, with_for_update={"read": True, "key_share": True})
    ending = None
    if first is None:
        ending = State.CANCELLED, f"the experiment that it waited for ({link.first_id}) was deleted"
    elif mishap := _mishap(db, first):
        ending = State.CANCELLED, f"it waited for {_called(first)}, which {mishap}"
    elif not db.get_one(Experiment, follower_id).state.final:
        try:
            hand_over(backend, db, first.id, follower_id)
        except (InputError, DiskFullError) as error:
            state = State.FAILED if isinstance(error, InputError) else State.BROKEN
            ending = state, f"it cannot have the artifacts of {_called(first)}: {error}"
    take_lock(db, Lock.SCHEDULE)
    if ending:
        end_queued(db, Run.experiment_id == follower_id, *ending)
    db.execute(update(Experiment).where(Experiment.id == follower_id).values(held=None, version=Experiment.version + 1))
    db.delete(link)
    topics.announce(db, topics.SCHEDULE, topics.EXPERIMENTS, topics.experiment(follower_id))
