"""Ratios between parameter values, and between experiments."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any
from uuid import UUID

import numpy as np
from sqlalchemy import tuple_
from sqlalchemy.orm import Session

from boardyard.documents.tree import quote
from boardyard.errors import InputError, NotFoundError
from boardyard.experiment.grid import BOARD
from boardyard.experiment.values import as_text
from boardyard.sources import weakest
from boardyard.wire.base import State
from boardyard.wire.summaries import Doubt, Params
from boardyard_server.analysis.figures import Figures, Where, load, matching, select
from boardyard_server.analysis.figures.columns import Flags, Ints
from boardyard_server.analysis.statistics.intervals import differences, ratios
from boardyard_server.analysis.summaries.grouping import Groups, group
from boardyard_server.analysis.summaries.pools import Likeness, Pool, places_of, pools
from boardyard_server.analysis.summaries.questions import Question
from boardyard_server.analysis.summaries.ranking import chosen, named_metrics
from boardyard_server.analysis.summaries.writing import document, import_scipy_meanwhile
from boardyard_server.backend import Backend
from boardyard_server.experiments.finding import find
from boardyard_server.experiments.tables import Experiment

_MOST_PAIRS = 200_000
_MOST_LISTED = 10
_UNLIKE = {"source": "sources", "scope": "scopes", "board_type": "board types"}


@dataclass(frozen=True)
class Sides:
    of: Where
    over: Where
    baseline: str | None


def compare(backend: Backend, experiment_id: UUID, sides: Sides, asked: Question) -> Iterator[bytes]:
    """A `Comparison`, in pieces."""
    if not sides.over and sides.baseline is None:
        raise InputError('there is nothing to compare with; give "over", as in level=9, or a baseline experiment')
    import_scipy_meanwhile()
    with backend.snapshot() as db:
        own = find(db, str(experiment_id))
        other = own if sides.baseline is None else _baseline(db, own, sides.baseline)
        if own is other and not sides.over:
            raise InputError("the baseline is the experiment itself; name another")
        first = load(db, own.id, asked.metrics or None, asked.battery)
        second = first if own is other else load(db, other.id, asked.metrics or None, asked.battery)
        head = {side: {"id": one.id, "name": one.name} for side, one in (("of", own), ("over", other))}
        named = named_metrics(db, own.id)
    metrics, same = chosen(first, asked.metrics, asked.main, named), first is second
    by = None if asked.by is None else [*asked.by, *sides.of, *sides.over]
    if BOARD in sides.over and by is None:  # where that is no axis, it is each board's name
        by = [*first.axes, *second.axes, BOARD]
    for name in asked.by or ():
        select(first, {name: []})
    of = _groups(select(select(first, asked.where), sides.of), by)
    theirs = [*second.axes, *([] if first.board_axis else [BOARD])]
    shared = {name: values for name, values in asked.where.items() if name in theirs and name not in sides.over}
    over = _groups(select(second.take(matching(second, shared)), sides.over), by)
    left, right = _pairs(of, over, sides.over, same)
    head_of_all = head | {
        "pooled": [*dict.fromkeys([*of.pooled, *over.pooled])],
        "notes": [] if same else list(_notes(of, over, left, metrics, sides.over)),
        "pairs": [
            {"of": of.params[a], "over": over.params[b]} for a, b in zip(left.tolist(), right.tolist(), strict=True)
        ],
    }

    def series_of(metric: str) -> Iterator[dict[str, Any]]:
        each = [list(pools(side, metric, backend.settings.least_coverage)) for side in (of, over)]
        meetings = [(a, b, np.isin(left, a.at) & np.isin(right, b.at)) for a, b in product(*each)]
        # Where a pair has like values on both sides, those are what is compared.
        alike = np.any([np.zeros(len(left), np.bool_), *(met for a, b, met in meetings if a.like == b.like)], axis=0)
        for a, b, met in meetings:
            if len(at := np.flatnonzero(met if a.like == b.like else met & ~alike)):
                yield {"metric": metric} | _ratios(a, b, at, left[at], right[at])

    return document(head_of_all, metrics, series_of)


def _baseline(db: Session, own: Experiment, id_or_name: str) -> Experiment:
    """A name means the newest that passed. An experiment's own name means the newest before it."""
    earlier = tuple_(Experiment.submitted_at, Experiment.number) < (own.submitted_at, own.number)
    try:
        return find(db, id_or_name, Experiment.state == State.PASSED, *([earlier] if id_or_name == own.name else []))
    except NotFoundError:
        which = "an earlier experiment" if id_or_name == own.name else "an experiment"
        raise NotFoundError(
            f"the baseline {quote(id_or_name, 200)} is neither an experiment's id nor the name of {which} that passed"
        ) from None


def _groups(figures: Figures, by: Sequence[str] | None) -> Groups:
    return group(figures, None if by is None else [name for name in by if name in figures.axes or name == BOARD])


def _pairs(of: Groups, over: Groups, free: Collection[str], same: bool) -> tuple[Ints, Ints]:
    """Groups pair up if they agree in every parameter that both have, but for those that `over` names."""
    joined = [name for name in (*of.by, *of.fixed) if name in (*over.by, *over.fixed) and name not in free]

    def key(params: Params, names: Collection[str]) -> tuple[str, ...]:
        return tuple(as_text(params.get(name, "")) for name in names)

    partners = defaultdict(list)
    for place, params in enumerate(over.params):
        partners[key(params, joined)].append(place)
    found = [partners.get(key(params, joined), ()) for params in of.params]
    if (count := sum(map(len, found))) > _MOST_PAIRS:
        raise InputError(
            f'{count:,} pairs are more than the limit of {_MOST_PAIRS:,}; choose some with "of" or "where"'
        )
    pairs = [
        (a, b)
        for a, places in enumerate(found)
        for b in places
        if not (same and key(of.params[a], free) == key(over.params[b], free))
    ]
    if not pairs:
        between = f"; they must agree in {', '.join(joined)}" if joined and not any(found) else ""
        raise InputError(f"no point on one side has another on the other side to compare it with{between}")
    left, right = np.array(pairs, np.int64).T
    return left, right


def _notes(of: Groups, over: Groups, paired: Ints, metrics: Sequence[str], free: Collection[str]) -> Iterator[str]:
    if alone := len(of) - len(np.unique(paired)):
        yield f"The baseline has no match for {alone:,} of the {len(of):,} points."
    for one, other, who in ((of, over, "experiment"), (over, of, "baseline")):
        if names := [name for name in one.figures.axes if name not in other.figures.axes and name not in free]:
            yield f"Only the {who} has the parameter{'s' if names[1:] else ''} {', '.join(names)}."
    known = set(over.figures.names)
    if lacking := [name for name in metrics if name not in known]:
        more = " and more" if lacking[_MOST_LISTED:] else ""
        yield f"No run that passed in the baseline has {', '.join(lacking[:_MOST_LISTED])}{more}."


def _ratios(a: Pool, b: Pool, at: Ints, left: Ints, right: Ints) -> dict[str, Any]:
    pairs = first, second = np.searchsorted(a.at, left), np.searchsorted(b.at, right)
    spans = np.array([*ratios(a.described, b.described, pairs), *differences(a.described, b.described, pairs)])
    if a.like.unit != b.like.unit:
        spans[:] = np.nan
    doubts: dict[Doubt, Flags] = {doubt: np.zeros(len(at), np.bool_) for doubt in Doubt}
    for pool, places in ((a, first), (b, second)):
        for doubt, marked in pool.doubts.items():
            doubts[doubt] |= marked[places]
    return {
        "unit": a.like.unit,
        "source": weakest(a.like.source, b.like.source),
        "of": a.like.origin(),
        "over": b.like.origin(),
        "note": _unlikeness(a.like, b.like),
        "at": at,
        "of_count": a.described.count[first],
        "over_count": b.described.count[second],
        "of_median": a.described.median[first],
        "over_median": b.described.median[second] if a.like.unit == b.like.unit else spans[0],
        **dict(zip(("ratio", "low", "high", "difference", "difference_low", "difference_high"), spans, strict=True)),
        "doubts": places_of(doubts, at),
    }


def _unlikeness(a: Likeness, b: Likeness) -> str | None:
    if a.unit != b.unit:
        return f"the units differ, so there is no ratio: {quote(a.unit)} and {quote(b.unit)}"
    each = ((words, getattr(a, field), getattr(b, field)) for field, words in _UNLIKE.items())
    return "; ".join(f"across {words}: {x or 'none'} over {y or 'none'}" for words, x, y in each if x != y) or None
