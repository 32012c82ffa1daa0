"""What an experiment's adaptive repeats watch, and in what order their runs go. There is no I/O here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boardyard.experiment.model import Experiment
from boardyard.experiment.order import turns
from boardyard.experiment.repeats import Until

_USUAL = ("energy", "duration")
_GROWTH = 4


@dataclass(frozen=True)
class Plan:
    rule: Until
    of_checks: list[str]
    """The metrics whose medians are checked."""
    positions: NDArray[np.int64]
    """By repeat and point: the place that each run would have in the seeded order, if all points reached `max`."""

    @classmethod
    def of(cls, experiment: Experiment, rule: Until) -> Plan:
        points = experiment.grid.count
        numbers = np.fromiter(
            (one.number for one in turns(points, experiment.warmup, rule.max, experiment.seed or 0)), int
        )
        judged = [check for check in experiment.checks if not (check.skip or check.every_run)]
        metrics = list(dict.fromkeys(metric for check in judged for metric in check.metrics))
        return cls(rule, metrics, np.argsort(numbers).reshape(-1, points)[experiment.warmup :])

    @property
    def metrics(self) -> list[str]:
        """All that `watched` may choose."""
        return [self.rule.metric] if self.rule.metric else [*self.of_checks, *_USUAL]

    def watched(self, present: Sequence[str]) -> list[str]:
        """`present` are those of `metrics` that a point's runs have."""
        if self.rule.metric:
            return list(present)
        return [name for name in self.of_checks if name in present] or [name for name in _USUAL if name in present][:1]

    def next_repeats(self, done: int) -> range:
        """A quarter more at a time, so that several boards have work, and a long series is looked at seldom."""
        return range(done, min(done + max(done // _GROWTH, 1), self.rule.max))
