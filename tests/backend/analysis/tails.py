"""Simulated traces whose return levels are known."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy import stats

from boardyard.wire.tail import TailQuestion
from boardyard_server.analysis.tail.prediction import predict
from boardyard_server.analysis.tail.samples import Samples


def samples_of(values, piece=1 << 18, clipped=None, **more):
    flags = np.zeros(len(values), bool) if clipped is None else clipped
    pieces = [(values[at : at + piece], flags[at : at + piece]) for at in range(0, len(values), piece)]
    return Samples(lambda: pieces, len(values), float(values.max(initial=0)), **more)


def ask(values, period, **question):
    samples = values if isinstance(values, Samples) else samples_of(values)
    texts = {name: str(value) if isinstance(value, float | int) else value for name, value in question.items()}
    return predict(samples, TailQuestion(return_period=str(period), **texts))


@dataclass(frozen=True)
class Case:
    law: object
    samples: int
    period: float
    share: float | None = None
    """Of the samples, above the threshold that is given."""
    question: dict = field(default_factory=dict)
    record: Callable = lambda values: values
    """What the trace makes of independent draws."""
    spread: int = 1
    """Samples for each draw."""

    def coverage(self, trials, seed=0):
        random, truth = np.random.default_rng(seed), self.law.isf(self.spread / self.period)
        question = self.question | ({} if self.share is None else {"threshold": float(self.law.isf(self.share))})
        covered = 0
        for _ in range(trials):
            values = self.record(self.law.rvs(size=self.samples // self.spread, random_state=random))
            low, high = ask(values, self.period, **question).interval
            covered += low <= truth <= (high or np.inf)
        return covered / trials


def pareto(shape, scale=28.0):
    return stats.genpareto(shape, scale=scale)


CASES = {
    "the paper's size: 42 of 1,264, shape -0.064": Case(pareto(-0.064), 1264, 1e4, 42 / 1264),
    "a heavy tail: 500 of 10,000, shape 0.3": Case(pareto(0.3), 10_000, 1e6, 0.05),
    "a bounded tail: 100 of 2,000, shape -0.3": Case(pareto(-0.3), 2000, 1e4, 0.05),
    "a short period: 200 of 10,000, once in 300": Case(pareto(0.1), 10_000, 300, 0.02),
    "whole steps of half the scale": Case(pareto(0.1, 2.0), 20_000, 1e5, 0.05, record=np.round),
    "bursts of 4": Case(pareto(0.1), 40_000, 1e6, 0.02, record=lambda values: np.repeat(values, 4), spread=4),
    "automatic threshold, exponential": Case(pareto(0), 10_000, 1e5),
    "automatic threshold, lognormal": Case(stats.lognorm(0.5), 10_000, 1e5),
    "automatic threshold, gamma": Case(stats.gamma(3), 10_000, 1e5),
    "automatic threshold, normal": Case(stats.norm(10), 10_000, 1e5),
    "35 blocks, exponential": Case(pareto(0), 1264, 1e4, question={"method": "blocks"}),
    "100 blocks, shape 0.2": Case(pareto(0.2), 10_000, 1e5, question={"method": "blocks"}),
}
