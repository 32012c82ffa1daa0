"""Figures about a whole trace, from its index."""

import math
from collections.abc import Sequence

import numpy as np

from boardyard.traces.chunk import Array
from boardyard.units import to_si
from boardyard.wire.results import TraceSummary
from boardyard_server.traces import histograms, trapezoids
from boardyard_server.traces.distribution import distribution
from boardyard_server.traces.view import TraceView

_LEVELS = ("W", "A", "V")
"""Units of what has a value at every instant, so that its mean is over time and not over samples."""
_RATE_TOLERANCE = 1e-3


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def quantiles(trace: TraceView, shares: Sequence[float]) -> Array:
    """By nearest rank, in the trace's unit. Exact for a short trace, and within 0.05% for any."""
    if not trace.entries["count"].any():
        return np.full(len(shares), np.nan)
    return histograms.quantiles(*distribution(trace), shares)


def duration(trace: TraceView) -> float:
    """Seconds from the first sample to the end of the last. A step back in time adds nothing."""
    entries = trace.entries
    if trace.spec.rate is None:
        between = entries["end_times"][1:, 0] - entries["end_times"][:-1, 1]
    else:
        between = entries["start"][1:] - entries["stop"][:-1]
    return float(entries["elapsed"].sum() + between[between > 0].sum(dtype=np.float64)) / 1e9


def summarise(trace: TraceView) -> TraceSummary:
    spec, entries = trace.spec, trace.entries
    if spec.histogram:
        return _summarise_bins(trace)
    factor, unit = to_si(spec.unit)
    scale = spec.scale * factor
    count = int(entries["count"].sum())
    integral, covered = float(entries["integral"].sum()), float(entries["covered"].sum())
    if spec.rate is None:
        areas, lengths = trapezoids.segments(*trace.bridges())
        integral, covered = integral + areas.sum(), covered + lengths.sum()
    mean = float(entries["sum"].sum()) / count if count else math.nan
    if covered and (spec.rate is not None or unit in _LEVELS):
        mean = integral / covered
    p50, p99 = quantiles(trace, (0.5, 0.99)) * factor
    return TraceSummary(
        name=spec.name,
        unit=unit,
        source=spec.source,
        count=count,
        duration=duration(trace),
        mean=finite(mean * scale),
        min=finite(np.fmin.reduce(entries["min"], initial=np.nan) * scale),
        max=finite(np.fmax.reduce(entries["max"], initial=np.nan) * scale),
        p50=finite(p50),
        p99=finite(p99),
        integral=finite(integral * scale / 1e9) if count else None,
        gaps=_gaps(trace),
    )


def _summarise_bins(trace: TraceView) -> TraceSummary:
    (values, counts), (factor, unit) = histograms.bins(trace), to_si(trace.spec.unit)
    count = int(counts.sum())
    low, p50, p99, high = map(finite, histograms.quantiles(values, counts, (0, 0.5, 0.99, 1)) * factor)
    return TraceSummary(
        name=trace.spec.name,
        unit=unit,
        source=trace.spec.source,
        count=count,
        duration=0,
        mean=finite(values @ counts / count * factor) if count else None,
        min=low,
        max=high,
        p50=p50,
        p99=p99,
        integral=None,
        gaps=0,
        histogram=True,
    )


def _gaps(trace: TraceView) -> int:
    """Missing samples that meet at a chunk's end, with or without a hole there, are one gap."""
    lost = np.isnan(trace.entries["end_values"])
    before, after = lost[:-1, 1], lost[1:, 0]
    hole = np.zeros(len(before), bool)
    hole[trace.holes() - 1] = True
    return int(trace.entries["gaps"].sum()) - int((before & after).sum()) + int((hole & ~before & ~after).sum())


def oddities(trace: TraceView) -> list[str]:
    """What a reader of the results should know about the trace's chunks and times."""
    spec, entries, notes = trace.spec, trace.entries, []
    if len(stranded := trace.stranded()):
        notes.append(
            f'Trace "{spec.name}" lacks one or more chunks before number {entries["sequence"][stranded[0]]}, '
            "which never reached the lab. Nothing is assumed of their samples."
        )
    back = int(entries["steps_back"].sum()) + int((entries["end_times"][1:, 0] < entries["end_times"][:-1, 1]).sum())
    if back:
        notes.append(
            f'Time steps back {"once" if back == 1 else f"{back} times"} in trace "{spec.name}". '
            "The samples are kept in their order, and such a step adds nothing to durations and integrals."
        )
    if spec.rate is not None and len(entries):
        rate = 1e9 * (int(entries["count"].sum()) + int(entries["missing"].sum())) / entries["elapsed"].sum()
        if abs(rate / spec.rate - 1) > _RATE_TOLERANCE:
            notes.append(
                f'Trace "{spec.name}" declared {spec.rate:g} samples a second and delivered {rate:.6g}. '
                "Its figures use the true times."
            )
    return notes
