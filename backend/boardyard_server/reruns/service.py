"""A rerun is a submission of the stored definition, which holds the seed and the hashes of the files."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import insert, literal, select
from sqlalchemy.dialects import postgresql
from sqlalchemy.orm import Session

from boardyard.architectures import Architecture
from boardyard.documents.tree import quote
from boardyard.errors import InputError, NotFoundError
from boardyard.experiment import model
from boardyard.experiment.load import from_mapping
from boardyard.wire.base import State
from boardyard_server.audit.service import record
from boardyard_server.backend import Backend
from boardyard_server.builds.tables import Build, ExperimentBuild
from boardyard_server.chains.tables import Input
from boardyard_server.experiments.admission import Built
from boardyard_server.experiments.service import submit_within
from boardyard_server.experiments.tables import Experiment, Lane
from boardyard_server.files.tables import WorkloadFile
from boardyard_server.reruns.tables import Rerun
from boardyard_server.users.service import Caller
from boardyard_server.web.keys import made
lazy from boardyard.building import manifest


def rerun(backend: Backend, original_id: UUID, caller: Caller) -> UUID:
    with backend.transaction() as db:
        # The lock keeps the original, and with it its files and builds, until the rerun's own rows keep them.
        if (original := db.get(Experiment, original_id, with_for_update={"read": True, "key_share": True})) is None:
            raise NotFoundError(f"there is no experiment {original_id}")
        if original.definition is None:
            raise InputError(f"{quote(original.name)} was recorded or read from a file, so there is no workload to run")
        experiment = from_mapping(original.definition, backend.settings.limits)
        passed = select(Build).join(ExperimentBuild).where(Build.state == State.PASSED)
        builds = db.scalars(passed.where(ExperimentBuild.experiment_id == original_id)).all()
        built = {role: _built(db, original, role, builds) for role in _roles_with_built_ins(experiment)}
        has_inputs = db.scalar(select(Input.path).where(Input.experiment_id == original_id).limit(1)) is not None
        experiment_id = submit_within(
            backend, db, experiment, caller.id, built, has_inputs=has_inputs, original=original_id
        )
        db.add(Rerun(experiment_id=experiment_id, original_id=original_id))
        db.add_all(ExperimentBuild(experiment_id=experiment_id, build_id=build.id) for build in builds)
        if has_inputs:
            _share_inputs(db, original_id, experiment_id)
        record(db, caller, "experiment.rerun", experiment_id, name=experiment.name, original=original_id)
        made(f"/experiments/{experiment_id}/progress")
    return experiment_id


def _roles_with_built_ins(experiment: model.Experiment) -> list[str]:
    return [role for role, workload in experiment.workloads.items() if workload.use is not None]


def _built(db: Session, original: Experiment, role: str, builds: Sequence[Build]) -> Built:
    """Another architecture is built only if the lab's sources are still those of the original."""
    use = original.uses[role]
    targets = {Architecture(build.architecture) for build in builds if build.workload == use.workload}
    folder = manifest.workloads().get(use.workload)
    if folder is not None and manifest.content_hash(folder) == use.content_hash:
        targets |= set(manifest.load_manifest(folder).targets)
    if not targets:
        raise InputError(
            f"the original has no build of {quote(use.workload)}, and the lab does not have the sources that it was "
            "submitted with; submit it anew with `boardyard run`"
        )
    lanes = db.scalars(select(Lane).where(Lane.experiment_id == original.id))
    tags = {lane.number: lane.needs[role].tags for lane in lanes if role in lane.needs}
    return Built(use, frozenset(targets), tags)


def _share_inputs(db: Session, original_id: UUID, experiment_id: UUID) -> None:
    of_original, new = Input.experiment_id == original_id, literal(experiment_id)
    contents = select(new, Input.sha256).where(of_original)
    db.execute(
        postgresql.insert(WorkloadFile).from_select(["experiment_id", "sha256"], contents).on_conflict_do_nothing()
    )
    inputs = select(new, Input.path, Input.sha256, Input.size, Input.executable).where(of_original)
    db.execute(insert(Input).from_select(["experiment_id", "path", "sha256", "size", "executable"], inputs))
