"""The data of the three plots by which a person judges a threshold and a fit."""

import numpy as np

from boardyard.traces.chunk import Array
from boardyard.wire.tail import MeanResidualLife, ProbabilityPlot, ReturnLevelPlot
from boardyard_server.analysis.tail.models import Model
from boardyard_server.analysis.tail.thresholds import LEAST_RATIO, Top

_POINTS = 200
_PERIODS = 16
_FEWEST_FOR_A_MEAN = 5


def mean_residual_life(top: Top) -> MeanResidualLife:
    order = np.argsort(top.found.values)
    values, counts = top.found.values[order] - top.floor, top.found.counts[order].astype(np.float64)
    above, sums, squares = (np.cumsum((counts * values**power)[::-1])[::-1] for power in range(3))
    last = values[above >= _FEWEST_FOR_A_MEAN].max(initial=0)
    ranks = np.geomspace(max(above.max(initial=0), _FEWEST_FOR_A_MEAN), _FEWEST_FOR_A_MEAN, _POINTS)
    cuts = np.unique(np.append(0, values[np.minimum((-above).searchsorted(-ranks), len(values) - 1)]))
    cuts = cuts[cuts < last]
    firsts = values.searchsorted(cuts, "right")
    number, mean = above[firsts], sums[firsts] / above[firsts]
    margin = 1.96 * np.sqrt(np.maximum(squares[firsts] / number - mean**2, 0) / (number - 1))
    return MeanResidualLife(
        thresholds=(cuts + top.floor).tolist(),
        exceedances=number.astype(np.int64).tolist(),
        mean=(mean - cuts).tolist(),
        low=(mean - cuts - margin).tolist(),
        high=(mean - cuts + margin).tolist(),
    )


def probability(model: Model) -> ProbabilityPlot:
    values, shares = _observed(model, np.linspace(0, model.count - 1, _POINTS))
    return ProbabilityPlot(observed=shares.tolist(), model=model.below(values).tolist())


def return_levels(model: Model, spacing: float, period: float) -> ReturnLevelPlot:
    """`spacing` is the mean number of samples between extremes."""
    ratios = np.geomspace(LEAST_RATIO, 10 * max(period / spacing, model.count), _PERIODS).tolist()
    lows, highs = zip(*map(model.interval, ratios), strict=True)
    values, shares = _observed(model, model.count - np.geomspace(1, model.count, _POINTS))
    return ReturnLevelPlot(
        periods=[ratio * spacing for ratio in ratios],
        levels=list(map(model.level, ratios)),
        low=list(lows),
        high=list(highs),
        observed_periods=(model.ratios(shares) * spacing).tolist(),
        observed_levels=values.tolist(),
    )


def _observed(model: Model, ranks: Array) -> tuple[Array, Array]:
    """The extremes at these ranks from 0, each with the share of extremes up to it. A step counts by its upper edge."""
    extremes = model.extremes
    totals = np.cumsum(extremes.counts)
    places = np.unique(totals.searchsorted(ranks.round(), "right"))
    places = places[~extremes.clipped[places]]
    return extremes.upper[places], totals[places] / (model.count + 1)
