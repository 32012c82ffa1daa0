"""One metric's values, kept apart by unit, source, scope and board type, and described in each group."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from boardyard.sources import Source
from boardyard.wire.summaries import Doubt
from boardyard_server.analysis.figures.columns import Flags, Floats, Ints
from boardyard_server.analysis.statistics.groups import Described, describe
from boardyard_server.analysis.summaries.grouping import Groups


class Likeness(NamedTuple):
    unit: str
    source: Source
    scope: str | None
    board_type: str | None

    def origin(self) -> dict[str, Any]:
        return {"source": self.source, "scope": self.scope, "board_type": self.board_type}


@dataclass(frozen=True)
class Pool:
    like: Likeness
    at: Ints
    """The groups that have such runs, in order. `described` and `doubts` have one entry for each."""
    described: Described
    doubts: dict[Doubt, Flags]
    rows: Ints
    """Its runs. `values` and `places` have one entry for each."""
    values: Floats
    places: Ints
    """In `at`."""


def pools(groups: Groups, metric: str, least_coverage: float) -> Iterator[Pool]:
    """The strongest source first, and within a source in the order of the runs."""
    figures, count = groups.figures, len(groups)
    column, types = figures.column(metric), figures.board_type
    lacking = np.bincount(groups.of[figures.passed & np.isnan(column.values)], minlength=count) > 0
    marks = {
        Doubt.GAPS: column.coverage < least_coverage,
        Doubt.CLIPPED: column.clipped,
        Doubt.UNRESOLVED: column.unresolved,
        Doubt.THROTTLED: figures.throttled,
    }
    marks = {doubt: marked & ~np.isnan(column.values) for doubt, marked in marks.items() if marked.any()}
    likeness = column.kind.codes * len(types.values) + types.codes
    found = {
        Likeness(*kind, types.values[code % len(types.values)]): code
        for code in np.flatnonzero(np.bincount(likeness)).tolist()
        if (kind := column.kind.values[code // len(types.values)])
    }
    for like in sorted(found, key=lambda one: (list(Source).index(one.source), int(np.argmax(likeness == found[one])))):
        rows = np.flatnonzero(likeness == found[like])
        of, values = groups.of[rows], column.values[rows]
        there = np.bincount(of, minlength=count) > 0
        at, places = np.flatnonzero(there), (np.cumsum(there) - 1)[of]
        described = describe(values, places, len(at))
        doubts = {doubt: np.bincount(places[marked[rows]], minlength=len(at)) > 0 for doubt, marked in marks.items()}
        doubts[Doubt.LACKING] = lacking[at] & (described.count > 0)
        yield Pool(like, at, described, doubts, rows, values, places)


def places_of(doubts: dict[Doubt, Flags], at: Ints) -> dict[str, list[int]]:
    return {doubt.value: at[marked].tolist() for doubt, marked in doubts.items() if marked.any()}
