"""The metrics that the lab works out from a run's traces and regions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from boardyard.sources import Source, weakest
from boardyard.traces.chunk import Times
from boardyard.units import to_si
from boardyard.wire.results import DerivedMetric, Metric
from boardyard_server.traces.measure import measure
from boardyard_server.traces.regions import Calls
from boardyard_server.traces.summary import duration, finite, quantiles
from boardyard_server.traces.view import TraceView

_UNITS = {"power": "W", "current": "A"}
_LEAST_UPDATES = 10
_QUANTILES = {"p50": 0.5, "p95": 0.95, "p99": 0.99, "max": 1.0}


@dataclass(frozen=True)
class Rail:
    """A rail's power or current: a trace, and what turns its values into watts or amps."""

    trace: TraceView
    factor: float


Rails = Mapping[tuple[str, str], Rail]
"""By quantity and by what follows the metric's name: "" for the total rail, ".NAME" for the others."""


def rails_of(traces: Sequence[TraceView]) -> Rails:
    rails = {}
    for trace in traces:
        quantity, dot, name = trace.spec.name.partition(".")
        factor, unit = to_si(trace.spec.unit)
        if _UNITS.get(quantity) == unit and not trace.spec.histogram:
            rails[quantity, dot + name] = Rail(trace, factor)
    for (quantity, suffix), rail in list(rails.items()):
        if voltage := rail.trace.spec.voltage:
            other, factor = ("current", 1 / voltage) if quantity == "power" else ("power", voltage)
            rails.setdefault((other, suffix), Rail(rail.trace, rail.factor * factor))
    return rails


def command_metrics(rails: Rails, start: int, stop: int, source: Source) -> dict[str, Metric]:
    return _span_metrics(rails, np.array([start]), np.array([stop]), source)


def recording_metrics(rails: Rails, traces: Sequence[TraceView]) -> dict[str, Metric]:
    """A recording has no command, so each rail counts from its first sample to its last."""
    if not (traces := [trace for trace in traces if not trace.spec.histogram]):
        return {}
    longest = max(traces, key=duration)
    metrics = {"duration": Metric(value=duration(longest), unit="s", source=longest.spec.source)}
    for key, rail in rails.items():
        span, seconds = (np.array([rail.trace.start]), np.array([rail.trace.stop])), duration(rail.trace)
        metrics |= _rail_metrics({key: rail}, *span, seconds, seconds, Source.MEASURED)
    return metrics


def region_metrics(name: str, calls: Calls, source: Source, rails: Rails) -> dict[str, Metric]:
    count = len(calls.begins)
    closed = 0 < count == len(calls.ends)
    begins, ends = (calls.begins, calls.ends) if closed else (calls.ends[:0], calls.ends[:0])
    metrics = _span_metrics(rails, begins, ends, source)
    metrics["count"] = Metric(value=count, unit="", source=source)
    if energy := metrics.get("energy"):
        for per, number in (("call", count), ("item", calls.items)):
            if number:
                value = None if energy.value is None else finite(energy.value / number)
                metrics[f"energy_per_{per}"] = energy.model_copy(update={"value": value})
    return {f"{name}.{key}": metric for key, metric in metrics.items()}


def event_metrics(trace: TraceView) -> dict[str, Metric]:
    factor, unit = to_si(trace.spec.unit)
    values = quantiles(trace, list(_QUANTILES.values())) * factor
    return {
        f"{trace.spec.name}.{key}": Metric(value=finite(value), unit=unit, source=trace.spec.source)
        for key, value in zip(_QUANTILES, values, strict=True)
    }


def _span_metrics(rails: Rails, begins: Times, ends: Times, source: Source) -> dict[str, Metric]:
    """Without spans, every value is null."""
    lengths = ends - begins
    seconds = float(lengths.sum(dtype=np.float64)) / 1e9 if len(lengths) else math.nan
    shortest = float(lengths.min()) / 1e9 if len(lengths) else math.nan
    metrics = {"duration": Metric(value=finite(seconds), unit="s", source=source)}
    return metrics | _rail_metrics(rails, begins, ends, seconds, shortest, source)


def _rail_metrics(
    rails: Rails, begins: Times, ends: Times, seconds: float, shortest: float, source: Source
) -> dict[str, Metric]:
    metrics: dict[str, Metric] = {}
    measured = {trace: measure(trace, begins, ends) for trace in {rail.trace for rail in rails.values()}}
    for (quantity, suffix), rail in rails.items():
        totals, spec = measured[rail.trace], rail.trace.spec
        total = totals.integral if totals.covered > 0 else math.nan
        mean = total / (totals.covered or 1)
        figures = (
            {"energy": (total, "J"), "power": (mean, "W")}
            if quantity == "power"
            else {"current": (mean, "A"), "peak_current": (totals.peak, "A"), "charge": (total, "C")}
        )
        for name, (value, unit) in figures.items():
            metrics[name + suffix] = DerivedMetric(
                value=finite(value * rail.factor),
                unit=unit,
                source=weakest(source, spec.source),
                coverage=round(min(totals.covered / seconds, 1), 9) if seconds > 0 else 0,
                clipped=totals.clipped,
                unresolved=shortest < _LEAST_UPDATES * _update_period(rail.trace) * (1 - 1e-9),
                scope=spec.scope,
            )
    return metrics


def _update_period(trace: TraceView) -> float:
    entries = trace.entries
    samples = int(entries["count"].sum()) + int(entries["missing"].sum())
    spacing = (
        duration(trace) / max(samples - 1, 1) if trace.spec.rate is None else entries["period"].max(initial=0) / 1e9
    )
    return max(trace.spec.update_period or 0, float(spacing))
