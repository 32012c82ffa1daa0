"""From samples to verdicts and their reasons. There is no I/O here."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from boardyard.cli.figures import counted, with_prefix
from boardyard.documents.tree import quote
from boardyard.experiment.bounds import Quantity
from boardyard.experiment.cases import Case, named
from boardyard.experiment.checks import Check
from boardyard.experiment.grid import BOARD
from boardyard.sources import Source, weakest
from boardyard.wire.checks import BaselineName, CheckResult, PointVerdict, ReferenceFigure, Verdict
from boardyard_server.analysis.checks.samples import Sample
from boardyard_server.analysis.statistics.groups import Described, describe
from boardyard_server.analysis.statistics.intervals import FEWEST, Estimate, ratios

_MOST_POINTS = 200
_WORST_FIRST: list[Verdict] = ["failed", "unsure", "passed"]
_NOTHING = Estimate(None, None)
_ROUNDING = 1e-12
"""9 ms and 9 × 0.001 s differ in their last digit."""


class _Bounds(NamedTuple):
    least: float
    most: float

    def margin(self, value: float) -> float:
        """How far inside it is. Below 0 it is outside."""
        return min(value - self.least, self.most - value) + _ROUNDING * abs(value)

    def nearest(self, value: float, unit: str) -> str:
        bound = self.least if value - self.least < self.most - value else self.most
        return f"the {'lower' if bound == self.least != self.most else 'upper'} bound of {with_prefix(bound, unit)}"


class _Finding(NamedTuple):
    verdict: Verdict
    reason: str
    figure: Estimate = _NOTHING


def without_figures(check: Check, verdict: Verdict, reason: str, baseline: BaselineName | None = None) -> CheckResult:
    given = {key: one.value for key, one in check.quantities.items()}
    return CheckResult(
        name=check.name,
        value=None,
        interval=None,
        verdict=verdict,
        reason=reason,
        metric=" per ".join(check.metrics),
        unit=next((one.unit for one in check.quantities.values() if one.unit), ""),
        at_least=given.get("at_least"),
        at_most=given.get("at_most"),
        reference=check.reference and ReferenceFigure(value=given["reference"], label=check.reference.label),
        baseline=baseline,
    )


def judge(
    check: Check, cases: Sequence[Case], of: Sequence[Sample], over: Sequence[Sample], baseline: BaselineName | None
) -> CheckResult:
    """There is a sample in `of` for each case, and in `over` too if the check is a ratio."""
    result = without_figures(check, "failed", "", baseline)
    bounds = _Bounds(
        *(far if x is None else x for x, far in ((result.at_least, -math.inf), (result.at_most, math.inf)))
    )
    sides = [[one, over[number]] if over else [one] for number, one in enumerate(of)]
    given = {} if check.is_ratio else check.quantities
    found = [_find(check, given, bounds, *pair) for pair in zip(sides, _estimates(of, over), strict=True)]

    def rank(number: int) -> tuple[int, float]:
        verdict, _, figure = found[number]
        ends = figure.interval or [figure.value]
        return _WORST_FIRST.index(verdict), min(-math.inf if end is None else bounds.margin(end) for end in ends)

    def point(number: int) -> PointVerdict:
        (verdict, reason, figure), case = found[number], cases[number]
        return PointVerdict(
            point=case.of.values,
            over=case.over and case.over.values,
            value=figure.value,
            interval=figure.interval,
            verdict=verdict,
            reason=reason + _unlike(sides[number]),
            unit="" if over else of[number].unit,
            source=_source(sides[number]),
        )

    ranked = heapq.nsmallest(_MOST_POINTS, range(len(cases)), key=rank)
    worst, reason = point(ranked[0]), ""
    if len(cases) > 1:
        counts = Counter(one.verdict for one in found)
        tally = ", ".join(f"{counts[one]:,} {one}" for one in _WORST_FIRST if counts[one])
        reason = f"of {len(cases):,} points, {tally}; at {named(worst.point)}, "
    figures = worst.model_dump(include={"value", "interval", "verdict", "source"})
    figures["unit"] = worst.unit if worst.source else result.unit
    return result.model_copy(
        update=figures | {"reason": reason + worst.reason, "points": [*map(point, sorted(ranked))]}
    )


def _estimates(of: Sequence[Sample], over: Sequence[Sample]) -> Iterator[Estimate]:
    def described(samples: Sequence[Sample]) -> Described:
        groups = np.repeat(np.arange(len(samples)), [len(one.values) for one in samples])
        return describe(np.array([value for one in samples for value in one.values], float), groups, len(samples))

    own = described(of)
    spans = ratios(own, described(over)) if over else (own.median, own.low, own.high)
    return map(Estimate.of, *(one.tolist() for one in spans), strict=True)


def _find(
    check: Check, given: Mapping[str, Quantity], bounds: _Bounds, sides: Sequence[Sample], figure: Estimate
) -> _Finding:
    where = ["", "in the baseline, " if check.baseline else 'in "over", ']
    if fault := next((at + one.fault for at, one in zip(where, sides, strict=False) if one.fault), None):
        return _Finding("failed", fault)
    if refusal := _refusal(check, given, sides):
        return _Finding("failed", refusal)
    unfinished = sum(one.unfinished for one in sides)
    waiting = f"it waits for {counted(unfinished, 'run')}" if unfinished else None
    if check.every_run:
        return (
            _each_pair(bounds, sides[0], sides[1], waiting) if check.is_ratio else _each_run(bounds, sides[0], waiting)
        )
    if mixture := next((at + one.mixture for at, one in zip(where, sides, strict=False) if one.mixture), None):
        return _Finding("unsure", mixture)
    if check.baseline and _unlike_baseline(check, *sides):
        return _Finding("unsure", "the baseline is not like it; choose boards by their tags, or another baseline")
    doubts = (at + doubt for at, one in zip(where, sides, strict=False) for doubt in one.doubts if doubt)
    if doubt := waiting or next(doubts, None):
        return _Finding("unsure", doubt, figure)
    if figure.value is None:
        return _Finding("failed", "the median that it is divided by is 0, so there is no ratio")
    for at, one in zip(where, sides, strict=False):
        if len(one.values) < FEWEST:
            other = "" if check.baseline else ', or "every_run: true" to test each run'
            few = f"an interval needs {FEWEST} repeats, and it has {len(one.values)}"
            return _Finding("unsure", f'{at}{few}; set "repeat: {FEWEST}" or more{other}', figure)
    if figure.interval is None:
        return _Finding("unsure", "the interval of what it is divided by holds 0; add repeats", figure)
    unit, (low, high) = "" if check.is_ratio else sides[0].unit, figure.interval
    span = f"the interval, {with_prefix(low, unit)} to {with_prefix(high, unit)},"
    if min(bounds.margin(low), bounds.margin(high)) >= 0:
        return _Finding("passed", f"{span} is within {bounds.nearest(figure.value, unit)}", figure)
    if max(bounds.margin(low), bounds.margin(high)) < 0 and not low < bounds.least < high:
        return _Finding("failed", f"{span} is beyond {bounds.nearest(figure.value, unit)}", figure)
    spanned = bounds.nearest(min(low, high, key=bounds.margin), unit)
    return _Finding("unsure", f'{span} spans {spanned}; add repeats, as with "repeat: {{until: 2%}}"', figure)


def _refusal(check: Check, given: Mapping[str, Quantity], sides: Sequence[Sample]) -> str | None:
    """`given` are the check's quantities that must be in the metric's unit."""
    if check.source and (source := _source(sides)) and weakest(source, check.source) is not check.source:
        return f"its figures are {source}, and it asks for {check.source}; run it on a board that gives those"
    if not all(one.values for one in sides):
        return None
    if len({one.unit for one in sides}) > 1:
        return f"it would divide {quote(sides[0].unit)} by {quote(sides[1].unit)}; give the metric one unit"
    for key, one in given.items():
        if not one.fits(unit := sides[0].unit):
            has = f"is in {quote(unit)}" if unit else "has no unit"
            return f'the figure {has}, and "{key}" is {f"in {quote(one.unit)}" if one.unit else "a plain ratio"}'
    return None


def _each_run(bounds: _Bounds, sample: Sample, waiting: str | None) -> _Finding:
    if not (values := sample.values):
        return _Finding("unsure", waiting or "it has no values")
    outside = [n for n, value in enumerate(values) if bounds.margin(value) < 0 and not sample.doubts[n]]
    worst = min(outside or range(len(values)), key=lambda n: bounds.margin(values[n]))
    figure, bound = Estimate(values[worst], None), bounds.nearest(values[worst], sample.unit)
    if outside:
        run = f"run {sample.runs[worst]} has {with_prefix(values[worst], sample.unit)}"
        return _Finding(
            "failed", f"{len(outside):,} of {counted(len(values), 'run')} went beyond {bound}; {run}", figure
        )
    if doubt := waiting or next(filter(None, sample.doubts), None):
        return _Finding("unsure", doubt, figure)
    return _Finding("passed", f"{counted(len(values), 'run')} stayed within {bound}", figure)


def _each_pair(bounds: _Bounds, of: Sample, over: Sample, waiting: str | None) -> _Finding:
    """Any run divided by any other lies between the quotients of the two sides' extremes."""
    doubt = waiting or next(filter(None, [*of.doubts, *over.doubts]), None)
    if not (of.values and over.values):
        return _Finding("unsure", doubt or "it has no values")
    if min(over.values) <= 0 <= max(over.values):
        return _Finding("failed", "what it is divided by is 0 or changes its sign, so there is no ratio")
    tops, bottoms = ((min(one.values), max(one.values)) for one in (of, over))
    worst = min((top / bottom for top in tops for bottom in bottoms), key=bounds.margin)
    figure, bound = Estimate(worst, None), bounds.nearest(worst, "")
    if doubt:
        return _Finding("unsure", doubt, figure)
    if bounds.margin(worst) < 0:
        return _Finding("failed", f"the worst pair of runs went beyond {bound}", figure)
    return _Finding("passed", f"every pair of runs stayed within {bound}", figure)


def _unlike_baseline(check: Check, own: Sample, then: Sample) -> bool:
    """Unless `over` names a board, nobody asked for two kinds of board to be compared. An import has no board."""
    if BOARD in check.over or not own.values:
        return False
    return own.source != then.source or (own.board_type != then.board_type and then.board_type is not None)


def _source(sides: Sequence[Sample]) -> Source | None:
    sources = [one.source for one in sides if one.source]
    return weakest(*sources) if sources else None


def _unlike(sides: Sequence[Sample]) -> str:
    if len(sides) < 2 or not all(one.values for one in sides):
        return ""
    pairs = {name: [getattr(one, name) for one in sides] for name in ("source", "scope", "board_type")}
    notes = [
        f"the {name.replace('_', ' ')} {a or 'none'} with {b or 'none'}" for name, (a, b) in pairs.items() if a != b
    ]
    return f" (it compares {', and '.join(notes)})" if notes else ""
