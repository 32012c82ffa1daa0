"""An experiment's verdicts: worked out when asked for while it runs, and stored once it is over."""

import logging
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard.errors import BoardyardError
from boardyard.experiment import model
from boardyard.experiment.cases import Case, Points, Side, cases_of
from boardyard.experiment.checks import Check
from boardyard.wire.base import State
from boardyard.wire.checks import CheckResult, SkippedCheck
from boardyard_server.analysis.checks.baselines import Baseline, copy_baselines
from boardyard_server.analysis.checks.readings import Sampler
from boardyard_server.analysis.checks.tables import FORMAT, Judgement
from boardyard_server.analysis.checks.verdicts import judge, without_figures
from boardyard_server.backend import Backend
from boardyard_server.changes import topics
from boardyard_server.database.engine import OUTAGES
from boardyard_server.events.service import publish
from boardyard_server.experiments.tables import Experiment
from boardyard_server.settings import Settings
from boardyard_server.users.tables import User

log = logging.getLogger(__name__)
_RESULTS = TypeAdapter(list[CheckResult])
_DUE = select(Judgement).join(Experiment).where(Judgement.passed.is_(None), Experiment.finished_at.is_not(None))
_IN_AN_EVENT = {"name", "verdict", "value", "interval", "unit", "source", "reason"}


def prepare(
    db: Session, experiment: model.Experiment, owner: UUID, coverage: float, original: UUID | None = None
) -> tuple[model.Experiment, Judgement | None]:
    """For a submission: the experiment with each baseline as an id, and the row to add once it has one itself.

    A rerun has the baselines of its `original`, whether or not the lab still has those experiments.
    """
    if all(check.skip for check in experiment.checks):
        return experiment, None
    earlier = db.get(Judgement, original) if original else None
    copies = _baselines(earlier) if earlier else copy_baselines(db, experiment, owner, coverage)
    checks = [
        check.model_copy(update={"baseline": str(copies[check.name].experiment.id)}) if check.name in copies else check
        for check in experiment.checks
    ]
    stored = {name: copy.model_dump(mode="json") for name, copy in copies.items()}
    row = Judgement(coverage=coverage, baselines=stored, regressed=bool(copies))
    return experiment.model_copy(update={"checks": checks}), row


def results_of(db: Session, experiment_id: UUID) -> list[CheckResult]:
    """Of the checks that are not skipped, in their order. While runs are ending, `db` must be a snapshot."""
    row = db.get(Judgement, experiment_id)
    if row and row.format != FORMAT:
        raise BoardyardError("a later release of Boardyard stored these checks; upgrade this server")
    if row and row.results is not None:
        return _RESULTS.validate_python(row.results)
    if not _written(db, experiment_id):
        return []
    return list(_work_out(db, db.get_one(Experiment, experiment_id), row))


def skipped_of(db: Session, experiment_id: UUID) -> list[SkippedCheck]:
    return [SkippedCheck(name=one["name"], reason=one["skip"]) for one in _written(db, experiment_id) if one["skip"]]


def not_passed(db: Session, experiment_id: UUID) -> CheckResult | None:
    """The first of them."""
    return next((one for one in results_of(db, experiment_id) if one.verdict != "passed"), None)


def conclude_due(backend: Backend) -> None:
    with backend.snapshot() as db:
        due = db.scalars(_DUE.with_only_columns(Judgement.experiment_id)).all()
    for experiment_id in due:
        try:
            with backend.transaction() as db:
                conclude(db, experiment_id)
        except OUTAGES:
            raise
        except Exception:
            log.exception("cannot judge the checks of %s now; the sweep will try again", experiment_id)


def conclude(db: Session, experiment_id: UUID) -> None:
    """If its runs are over and this has not been done: store its verdicts, and publish its last event."""
    if (row := db.scalar(_DUE.where(Judgement.experiment_id == experiment_id).with_for_update(of=Judgement))) is None:
        return
    results = results_of(db, experiment_id)
    row.results = [one.model_dump(mode="json") for one in results]
    row.passed = all(one.verdict == "passed" for one in results)
    row.regressed = any(one.baseline and one.verdict != "passed" for one in results)
    experiment = db.get_one(Experiment, experiment_id)
    ending = State.FAILED if experiment.state is State.PASSED and not row.passed else experiment.state
    publish(
        db,
        f"experiment.{ending}",
        experiment_id,
        name=experiment.name,
        owner=db.get_one(User, experiment.owner_id).name,
        counts={state.value: getattr(experiment, state.value) for state in State},
        checks=[one.model_dump(mode="json", include=_IN_AN_EVENT) for one in results],
        skipped_checks=[one.model_dump() for one in skipped_of(db, experiment_id)],
    )
    topics.announce(db, topics.EXPERIMENTS, topics.experiment(experiment_id))


def _written(db: Session, experiment_id: UUID) -> list[dict[str, Any]]:
    return db.scalar(select(Experiment.definition["checks"]).where(Experiment.id == experiment_id)) or []


def _baselines(row: Judgement) -> dict[str, Baseline]:
    return {name: Baseline.model_validate(copy) for name, copy in row.baselines.items()}


def _work_out(db: Session, stored: Experiment, row: Judgement | None) -> Iterator[CheckResult]:
    experiment = model.Experiment.model_validate(stored.definition)
    checks = [check for check in experiment.checks if not check.skip]
    baselines = _baselines(row) if row else {}
    if stored.state is State.QUEUED or not checks:
        for check in checks:
            baseline = baselines.get(check.name)
            yield without_figures(check, "unsure", "no run has started yet", baseline.experiment if baseline else None)
        return
    coverage = row.coverage if row else Settings.model_fields["least_coverage"].default
    sampler, points = Sampler(db, stored.id, checks, coverage), Points.of(experiment.grid)
    for check in checks:
        yield _judge(check, cases_of(check, points), sampler, baselines.get(check.name))


def _judge(check: Check, cases: list[Case], sampler: Sampler, baseline: Baseline | None) -> CheckResult:
    of, over = sampler.samples(check, [case.of for case in cases], [case.over for case in cases if case.over])
    if not check.baseline:
        return judge(check, cases, of, over, None)
    if baseline is None or not len(cases) == len(baseline.points) == len(baseline.samples):
        return without_figures(check, "unsure", "this lab does not have its baseline's figures; run it again here")
    cases = [Case(case.of, Side(values, [])) for case, values in zip(cases, baseline.points, strict=True)]
    return judge(check, cases, of, baseline.samples, baseline.experiment)
