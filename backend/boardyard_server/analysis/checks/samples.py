"""The values that a check has for one side of a case, and what is wrong with them. There is no I/O here."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from boardyard.documents.tree import quote
from boardyard.documents.validation import did_you_mean
from boardyard.experiment.checks import Check
from boardyard.sources import Source, weakest
from boardyard.wire.base import State


class Reading(NamedTuple):
    """One metric of one run. Without the metric, `unit` and `source` are None; if it is null, only `value` is NaN."""

    run: str
    state: State
    board_type: str | None
    value: float
    unit: str | None
    source: Source | None
    scope: str | None
    coverage: float
    clipped: bool
    unresolved: bool


type Readings = Mapping[str, Mapping[int, Sequence[Reading]]]
"""By metric and then by point, in the order of the repeats."""


@dataclass(slots=True)
class Sample:
    """One value for each repeat. A baseline's are stored, so new fields need defaults."""

    values: list[float] = field(default_factory=list)
    doubts: list[str | None] = field(default_factory=list)
    """For each value, why it cannot be trusted."""
    runs: list[str] = field(default_factory=list)
    """For each value, its run, or the first of those that it sums."""
    unit: str = ""
    source: Source | None = None
    scope: str | None = None
    board_type: str | None = None
    fault: str | None = None
    """Why no later run can make it pass."""
    mixture: str | None = None
    """Why its values must not be pooled."""
    unfinished: int = 0


def sample_of(
    check: Check, points: Sequence[int], readings: Readings, names: tuple[str, ...], coverage: float
) -> Sample:
    """`names` are the metrics that the experiment has, and `coverage` is the least that is trusted."""
    if len(points) == 1 and not check.per and (sound := _sound(readings[check.metric].get(points[0], ()), coverage)):
        return sound
    columns = [[readings[metric].get(point, ()) for point in points] for metric in check.metrics]
    runs = [one for column in columns[0] for one in column]
    sample = Sample(unfinished=sum(not one.state.final for one in runs), fault=_not_passed(runs))
    units = []
    for metric, own in zip(check.metrics, columns, strict=True):
        passed = [one for column in own for one in column if one.state is State.PASSED]
        sample.fault = sample.fault or _lacking(metric, passed, names)
        units.append(_describe(sample, metric, [one for one in passed if math.isfinite(one.value)]))
    sample.unit = _quotient(*units) if check.per else units[0]
    # Adaptive repeats leave points with unlike numbers of runs, and a sum needs one of each.
    for terms in zip(*(zip(*own, strict=False) for own in columns), strict=False):
        if all(one.state is State.PASSED and math.isfinite(one.value) for own in terms for one in own):
            above, *below = (sum(one.value for one in own) for own in terms)
            if not math.isfinite(value := above if not below else above / below[0] if below[0] else math.nan):
                cause = f"{quote(check.per)} is 0" if below == [0] else "the figure is too large"
                sample.fault = sample.fault or f"{cause} in run {terms[0][0].run}"
                continue
            sample.values.append(value)
            sample.runs.append(terms[0][0].run)
            sample.doubts.append(next(filter(None, (_doubt(one, coverage) for own in terms for one in own)), None))
    return sample


def _sound(runs: Sequence[Reading], coverage: float) -> Sample | None:
    """A quick way for the usual point of a large grid, whose runs all passed, are alike and have a value."""
    if not runs:
        return None
    first = runs[0]
    sample = Sample([], [], [], first.unit or "", first.source, first.scope, first.board_type)
    like = State.PASSED, first.unit, first.source, first.scope, first.board_type
    for one in runs:
        if (one.state, one.unit, one.source, one.scope, one.board_type) != like or not math.isfinite(one.value):
            return None
        sample.values.append(one.value)
        sample.doubts.append(_doubt(one, coverage))
        sample.runs.append(one.run)
    return sample


def _not_passed(runs: Sequence[Reading]) -> str | None:
    if not runs:
        return "it has no runs"
    for state, verb in ((State.FAILED, "failed"), (State.BROKEN, "broke"), (State.CANCELLED, "were cancelled")):
        if found := [one.run for one in runs if one.state is state]:
            advice = "run the experiment again" if state is State.CANCELLED else f"see `boardyard logs {found[0]}`"
            return f"{len(found):,} of its {len(runs):,} runs {verb}; {advice}"
    return None


def _lacking(metric: str, passed: Sequence[Reading], names: tuple[str, ...]) -> str | None:
    if not (found := [one for one in passed if not math.isfinite(one.value)]):
        return None
    some = f"{len(found):,} of its {len(passed):,} passed runs"
    if any(one.source for one in passed):
        return f"{quote(metric)} has no value in {some}; see `boardyard results {found[0].run}`"
    advice = _nearest(metric, names)
    return f"its runs have no metric {quote(metric)}{advice or f'; `boardyard results {found[0].run}` lists theirs'}"


@lru_cache(16)
def _nearest(metric: str, names: tuple[str, ...]) -> str:
    """Every point of a large grid asks the same."""
    return did_you_mean(metric, (name for name in names if name != metric))


def _describe(sample: Sample, metric: str, given: Sequence[Reading]) -> str:
    """Notes where the readings are from, and returns their unit."""
    if not given:
        return ""
    if len(units := sorted({one.unit or "" for one in given})) > 1:
        sample.fault = sample.fault or f"{quote(metric)} has the units {' and '.join(map(quote, units))}; give it one"
    sources = {one.source for one in given if one.source}
    kinds: dict[str, Collection[str | None]] = {"sources": sources, "scopes": {one.scope for one in given}}
    kinds["board types"] = {one.board_type for one in given}
    for kind, seen in kinds.items():
        if len(seen) > 1 and not sample.mixture:
            listed = " and ".join(sorted(str(one or "none") for one in seen))
            sample.mixture = (
                f"its runs have the {kind} {listed}, which are not pooled; choose like boards by their tags"
            )
    sample.source = weakest(*sources, sample.source or Source.MEASURED)
    sample.scope, sample.board_type = sample.scope or given[0].scope, given[0].board_type
    return units[0]


def _quotient(above: str, below: str) -> str:
    if above == below:
        return ""
    return f"{above or '1'}/{f'({below})' if '/' in below else below}" if below else above


def _doubt(one: Reading, coverage: float) -> str | None:
    if one.clipped:
        return f"the meter clipped in run {one.run}; choose a wider range for it"
    if one.unresolved:
        return f"in run {one.run} the span is shorter than ten updates of the sensor; make it longer, or sample faster"
    if one.coverage < coverage:
        share = f"{math.floor(one.coverage * 1e4) / 100:g}% of the span, and {coverage * 100:g}% is needed"
        return f"in run {one.run} samples cover {share}; see the gaps in its trace"
    return None
