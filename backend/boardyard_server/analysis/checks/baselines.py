"""A check's `baseline`, which is found at the submission. Its figures are copied then, and never read again."""

from collections.abc import Sequence
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from boardyard.documents.tree import quote
from boardyard.errors import InputError, NotFoundError, Problem
from boardyard.experiment import model
from boardyard.experiment.cases import CheckError, Points, Side, Values, cases_of, named
from boardyard.experiment.checks import Check
from boardyard.wire.base import State
from boardyard.wire.checks import BaselineName
from boardyard_server.analysis.checks.readings import Sampler
from boardyard_server.analysis.checks.samples import Sample
from boardyard_server.analysis.checks.tables import Judgement
from boardyard_server.experiments.finding import find
from boardyard_server.experiments.tables import Experiment, Lane

_MAY_HAVE_REGRESSED = exists().where(Judgement.experiment_id == Experiment.id, Judgement.regressed)


class Baseline(BaseModel):
    """Both lists have an entry for each of the check's cases."""

    experiment: BaselineName
    points: list[Values]
    samples: list[Sample]


def copy_baselines(db: Session, experiment: model.Experiment, owner: UUID, coverage: float) -> dict[str, Baseline]:
    """By the name of their check. Refuses one with which its check could never pass."""
    wanted = [
        (n, check, check.baseline) for n, check in enumerate(experiment.checks) if check.baseline and not check.skip
    ]
    if not wanted:
        return {}
    own, checks, copies = Points.of(experiment.grid), [check for _, check, _ in wanted], {}
    opened: dict[str, tuple[BaselineName, Sampler, Points, Sequence[int]]] = {}
    for number, check, name in wanted:
        try:
            if name not in opened:
                opened[name] = _open(db, _find(db, name, owner), checks, coverage)
            copies[check.name] = _copy(check, own, *opened[name])
        except CheckError as error:
            message = f"the check {quote(check.name)}: {error}"
            raise InputError([Problem(message, key=f"checks.{number}.baseline")]) from None
    return copies


def _find(db: Session, name: str, owner: UUID) -> Experiment:
    """By name only among one's own, or anyone could make a check pass by choosing a name.

    One that fell behind its own baseline is passed over, or a regression would pass at its second try.
    """
    try:
        found = find(db, name, Experiment.owner_id == owner, Experiment.state == State.PASSED, ~_MAY_HAVE_REGRESSED)
    except NotFoundError:
        advice = "give the name of one of yours that has passed, or the id of any"
        raise CheckError([], f"there is no experiment {quote(name, 200)} to compare with; {advice}") from None
    if not found.state.final:
        raise CheckError([], f"its baseline is not over; wait with `boardyard results {found.id} --wait`")
    return found


def _open(
    db: Session, found: Experiment, checks: Sequence[Check], coverage: float
) -> tuple[BaselineName, Sampler, Points, Sequence[int]]:
    """Its points come from its runs, as a recording or an import has no grid."""
    sampler = Sampler(db, found.id, checks, coverage)
    labels = db.scalars(select(Lane.label).where(Lane.experiment_id == found.id))
    tags = {label: label.partition("@")[0].split("+") for label in labels if label}
    points = Points([dict(values) for values in sampler.figures.points.values()], tags)
    return BaselineName(id=found.id, name=found.name), sampler, points, [*sampler.figures.points]


def _copy(
    check: Check, own: Points, name: BaselineName, sampler: Sampler, points: Points, numbers: Sequence[int]
) -> Baseline:
    found = [case.over for case in cases_of(check, own, points) if case.over]
    sides = [Side(side.values, [numbers[place] for place in side.points]) for side in found]
    (samples,) = sampler.samples(check, sides)
    for side, sample in zip(sides, samples, strict=True):
        if sample.fault:
            at = f" at {named(side.values)}" if side.values else ""
            raise CheckError([], f"its baseline ({name.id}) has no figure{at}: {sample.fault}")
    return Baseline(experiment=name, points=[side.values for side in sides], samples=samples)
