"""Values with counts, as the curves of a CDF and of a tail."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from boardyard.wire.plots import PlotAxis, PlotCurve, PlotKind
from boardyard_server.analysis.figures.columns import Floats, Ints

_STEPS = 200


class Distribution(NamedTuple):
    values: Floats
    """Distinct, and rising."""
    counts: Ints

    @classmethod
    def of(cls, values: Floats, counts: Ints | None = None) -> Self:
        distinct, places = np.unique(values, return_inverse=True)
        return cls(distinct, np.bincount(places, counts, len(distinct)).astype(np.int64))

    @classmethod
    def pooled(cls, parts: Sequence[Distribution]) -> Self:
        return cls.of(np.concatenate([one.values for one in parts]), np.concatenate([one.counts for one in parts]))

    def curve(self, kind: PlotKind) -> PlotCurve:
        """Every point of it is exact, and the least and the greatest value are among them."""
        upto = np.cumsum(self.counts)
        total, kept = int(upto[-1]), self._kept(upto)
        if kind == "cdf":
            return PlotCurve(x=self.values[kept].tolist(), y=(upto[kept] / total).tolist())
        below, values = (upto - self.counts)[kept], self.values[kept]
        if self.counts[-1] > 1:
            below, values = np.append(below, total - 1), np.append(values, values[-1])
        return PlotCurve(x=(below / total).tolist(), y=values.tolist())

    def _kept(self, upto: Ints) -> Ints:
        """Evenly by share, by nines and by value, so that no step is lost in either kind of plot."""
        if len(upto) <= 3 * _STEPS:
            return np.arange(len(upto))
        total, values = upto[-1], self.values
        ranks = np.concatenate((np.linspace(1, total, _STEPS), total + 1 - np.geomspace(1, total, _STEPS)))
        evenly = np.linspace(float(values[0]), float(values[-1]), _STEPS)
        places = np.concatenate((upto.searchsorted(ranks), values.searchsorted(evenly)))
        return np.unique(np.minimum(places, len(upto) - 1))


def axes_for(kind: PlotKind, values: PlotAxis, of: str) -> tuple[PlotAxis, PlotAxis]:
    return (values, PlotAxis(label=f"share of {of}")) if kind == "cdf" else (PlotAxis(label="percentile"), values)
