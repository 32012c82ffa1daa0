"""Builds as the scheduler, the agents and the users see them."""

from datetime import timedelta
from uuid import UUID

from sqlalchemy import Select, delete, event, exists, func, or_, select, update
from sqlalchemy.orm import Session

from boardyard.architectures import Architecture
from boardyard.errors import NotFoundError
from boardyard.wire.base import File, State
from boardyard.wire.results import BuildStatus
from boardyard_server.backend import Backend
from boardyard_server.builds.tables import Build, BuiltFile, ExperimentBuild
from boardyard_server.changes import topics
from boardyard_server.database.engine import Lock, take_lock
from boardyard_server.database.logs import Piece, read_pieces
from boardyard_server.dispatch import Task
from boardyard_server.experiments.tables import Experiment
from boardyard_server.runs.service import end_queued
from boardyard_server.runs.tables import Run

_FAILED = Build.state.in_((State.FAILED, State.BROKEN))
_KEPT_UNUSED = timedelta(days=30)


def _of(experiment_id: UUID) -> Select[Build]:
    builds = select(Build).join(ExperimentBuild).where(ExperimentBuild.experiment_id == experiment_id)
    return builds.order_by(Build.architecture)


def statuses(db: Session, experiment_id: UUID) -> list[BuildStatus]:
    return [BuildStatus.model_validate(build, from_attributes=True) for build in db.scalars(_of(experiment_id))]


def _use(db: Session, experiment_id: UUID, role: str) -> dict[str, str]:
    uses = db.scalars(select(Experiment.uses).where(Experiment.id == experiment_id)).one()
    return uses[role].model_dump()


def states_for(db: Session, experiment_id: UUID, role: str = "") -> dict[Architecture, State]:
    """Of a role that is in `Experiment.uses`. Roles with the same workload share its builds."""
    builds = db.scalars(_of(experiment_id).where(Build.workload == _use(db, experiment_id, role)["workload"]))
    return {Architecture(build.architecture): build.state for build in builds}


def ask_for(backend: Backend, db: Session, experiment_id: UUID, architecture: Architecture, role: str = "") -> State:
    """Give the experiment the build that there is, or a new one."""
    if state := states_for(db, experiment_id, role).get(architecture):
        return state
    key = _use(db, experiment_id, role) | {"architecture": architecture.value}
    if (build := db.scalar(select(Build).filter_by(**key).where(Build.cached, ~_FAILED))) is None:
        db.add(build := Build(**key))
        event.listen(db, "after_commit", lambda _: backend.tasks.send(Task.BUILD))
    build.wanted_at = func.now()
    db.flush()
    db.add(ExperimentBuild(experiment_id=experiment_id, build_id=build.id))
    announce_change(db, build.id, experiment_id)
    return build.state


def announce_change(db: Session, build_id: UUID, *experiments: UUID) -> None:
    db.execute(update(Experiment).where(Experiment.id.in_(experiments)).values(version=Experiment.version + 1))
    topics.announce(db, topics.build(build_id), *map(topics.experiment, experiments))


def end_waiting_runs(db: Session, experiment_id: UUID) -> None:
    """As the failed build ended: `failed` if the sources are at fault, and `broken` if the lab is."""
    build = db.scalars(_of(experiment_id).where(_FAILED).limit(1)).one()
    reason = f"the workload could not be built: {build.reason}"
    end_queued(db, Run.experiment_id == experiment_id, build.state, reason)


def built_files(db: Session, experiment_id: UUID, architecture: str | None, role: str = "") -> list[File]:
    which = Build.architecture == architecture, Build.workload == _use(db, experiment_id, role)["workload"]
    build = _of(experiment_id).where(*which).with_only_columns(Build.id)
    made = db.scalars(select(BuiltFile).where(BuiltFile.build_id.in_(build)).order_by(BuiltFile.path))
    return [File.model_validate(file, from_attributes=True) for file in made]


def read_log(db: Session, build_id: UUID, offset: int, limit: int) -> Piece:
    """Up to `limit` bytes from `offset` on, and whether the log ends with them for good."""
    if (build := db.get(Build, build_id)) is None:
        raise NotFoundError(f"there is no build {build_id}")
    data = read_pieces(db, "build_logs", "build_id", build_id, offset, limit)
    return Piece(data, build.state.final and offset + len(data) >= build.log_bytes)


def unfinished(backend: Backend) -> list[UUID]:
    with backend.snapshot() as db:
        return list(db.scalars(select(Build.id).where(Build.finished_at.is_(None)).order_by(Build.wanted_at)))


def collect_builds(backend: Backend) -> None:
    """A build stays while an experiment has it. After that, one that passed is a cache for a while."""
    unused = ~exists().where(ExperimentBuild.build_id == Build.id)
    stale = or_(_FAILED, ~Build.cached, Build.wanted_at < func.now() - _KEPT_UNUSED)
    with backend.transaction() as db:
        take_lock(db, Lock.SCHEDULE)
        db.execute(delete(Build).where(Build.finished_at.is_not(None), stale, unused))
