"""From an experiment's stored figures to samples."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from sqlalchemy.orm import Session

from boardyard.experiment.cases import Side
from boardyard.experiment.checks import Check
from boardyard_server.analysis.checks.samples import Reading, Sample, sample_of
from boardyard_server.analysis.figures import load

_NO_KIND = (None, None, None)


class Sampler:
    """Of one experiment, for these checks. Figures that cover less of their span than `coverage` are doubted."""

    def __init__(self, db: Session, experiment_id: UUID, checks: Sequence[Check], coverage: float) -> None:
        self.figures = figures = load(db, experiment_id, [metric for check in checks for metric in check.metrics])
        self._coverage = coverage
        self._runs = list(
            zip(figures.run_ids(slice(None)), figures.state.tolist(), figures.board_type.tolist(), strict=True)
        )

    def samples(self, check: Check, *sides: Sequence[Side]) -> list[list[Sample]]:
        readings, names = {metric: self._by_point(metric) for metric in check.metrics}, tuple(self.figures.names)
        made: dict[tuple[int, ...], Sample] = {}

        def sample(side: Side) -> Sample:
            if (key := tuple(side.points)) not in made:
                made[key] = sample_of(check, key, readings, names, self._coverage)
            return made[key]

        return [list(map(sample, some)) for some in sides]

    def _by_point(self, metric: str) -> dict[int, list[Reading]]:
        column, found = self.figures.column(metric), defaultdict(list)
        arrays = (
            self.figures.point,
            column.values,
            column.kind.codes,
            column.coverage,
            column.clipped,
            column.unresolved,
        )
        for run, point, value, kind, *flags in zip(self._runs, *(array.tolist() for array in arrays), strict=True):
            found[point].append(Reading._make((*run, value, *(column.kind.values[kind] or _NO_KIND), *flags)))
        return found
