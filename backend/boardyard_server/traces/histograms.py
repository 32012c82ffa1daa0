"""Figures of a histogram trace, which has values with counts and no times."""

from collections.abc import Sequence

import numpy as np

from boardyard.errors import InputError
from boardyard.traces.chunk import Array, Times
from boardyard.traces.histogram import bins_of
from boardyard.wire.reports import TraceSpec
from boardyard_server.traces import sketch
from boardyard_server.traces.view import TraceView


def bins(view: TraceView) -> tuple[Array, Times]:
    """Distinct values in rising order, in the trace's unit, and how often each occurred."""
    return bins_of(view.chunks(np.arange(len(view.entries))), view.spec.scale)


def quantiles(values: Array, counts: Times, shares: Sequence[float]) -> Array:
    """By nearest rank, and exact."""
    if not len(values):
        return np.full(len(shares), np.nan)
    totals = np.cumsum(counts)
    ranks = [sketch.rank(share, int(totals[-1])) for share in shares]
    return np.asarray(values[totals.searchsorted(ranks, side="right")])


def need_times(spec: TraceSpec) -> None:
    if spec.histogram:
        raise InputError(f'the trace "{spec.name}" is a histogram and has no times; ask for its bins or its quantiles')
