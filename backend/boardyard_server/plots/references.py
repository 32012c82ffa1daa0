"""Checks' published figures, on the plots that show the same thing."""

from collections.abc import Iterator, Sequence

import numpy as np

from boardyard.experiment.cases import named
from boardyard.experiment.checks import Check
from boardyard.prefixes import with_prefix
from boardyard.wire.plots import PlotReference
from boardyard_server.analysis.figures import Figures, matching
from boardyard_server.analysis.figures.columns import Flags, Ints

_MOST = 8
_SHARES = {"p50": 0.5, "p95": 0.95, "p99": 0.99}


class References:
    def __init__(self, checks: Sequence[Check], figures: Figures) -> None:
        """The reference of a ratio or of a sum is no value of the metric itself."""
        plain = [one for one in checks if one.reference and not (one.is_ratio or one.per or one.total or one.skip)]
        self._checks = [(check, matching(figures, check.of)) for check in plain]

    def of_metric(self, name: str, unit: str, runs: Ints) -> Iterator[tuple[PlotReference, Flags]]:
        """Each with the flags of those of `runs` that its check is about."""
        for check, matches in [pair for pair in self._checks if pair[0].metric == name][:_MOST]:
            figure, about = check.quantities["reference"], matches[runs]
            if check.reference and figure.fits(unit) and about.any():
                chosen = {key: values[0] for key, values in check.of.items() if len(values) == 1}
                which = f" ({named(chosen)})" if chosen and not np.all(about) else ""
                label = f"{check.reference.label[:60]}{which}: {with_prefix(figure.value, unit)}"
                yield PlotReference(label=label, value=figure.value, at=[]), about

    def of_trace(self, name: str, unit: str, runs: Ints) -> Iterator[PlotReference]:
        for ending, share in _SHARES.items():
            for reference, _ in self.of_metric(f"{name}.{ending}", unit, runs):
                yield reference.model_copy(update={"at": [share]})
