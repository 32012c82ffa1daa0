"""Following each point of a grid through the experiments that have it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard.documents.tree import quote
from boardyard.errors import InputError, NotFoundError
from boardyard.experiment.battery import Capacity
from boardyard.experiment.values import as_text
from boardyard.wire.summaries import Change, Doubt, History, Line, Medians, Params, PastExperiment
from boardyard_server.analysis import figures
from boardyard_server.analysis.figures.columns import Floats
from boardyard_server.analysis.statistics.changes import change_points
from boardyard_server.analysis.statistics.groups import describe
from boardyard_server.analysis.summaries.grouping import group
from boardyard_server.analysis.summaries.pools import Likeness, pools
from boardyard_server.backend import Backend
from boardyard_server.experiments.finding import NEWEST_FIRST
from boardyard_server.experiments.tables import Experiment
from boardyard_server.users.tables import User

_MOST_LINES = 500
_MOST_RUNS = 2_000_000


@dataclass(frozen=True)
class Past:
    """Which experiments."""

    name: str
    labels: Mapping[str, Sequence[str]]
    owner: str | None
    limit: int


class _Stop(NamedTuple):
    """A line's runs in one experiment."""

    place: int
    params: Params
    values: Floats
    doubts: list[Doubt]


def history(backend: Backend, past: Past, metric: str, where: figures.Where, battery: Capacity | None) -> History:
    stops: defaultdict[tuple[frozenset[tuple[str, str]], Likeness], list[_Stop]] = defaultdict(list)
    with backend.snapshot() as db:
        experiments, telling = _experiments(db, past), None
        for place, experiment in enumerate(experiments):
            loaded = figures.load(db, experiment.id, [metric], battery)
            telling = loaded if loaded.names else telling
            groups = group(loaded.take(figures.matching(loaded, where)))
            for pool in pools(groups, metric, backend.settings.least_coverage):
                ends = np.cumsum(np.bincount(pool.places))[:-1]
                for index, values in enumerate(np.split(pool.values[np.argsort(pool.places, kind="stable")], ends)):
                    params = groups.params[pool.at[index]]
                    point = frozenset((name, as_text(value)) for name, value in params.items())
                    doubts = [doubt for doubt, marked in pool.doubts.items() if marked[index]]
                    stops[point, pool.like].append(_Stop(place, params, values, doubts))
                    if len(stops) > _MOST_LINES:
                        raise InputError(f'there are more points than the limit of {_MOST_LINES}; choose with "where"')
    if not stops and telling is not None:  # the newest experiment with figures can say what is wrong
        figures.select(telling, where).require(metric)
    lines = [_line(metric, like, its) for (_, like), its in stops.items()]
    return History(name=past.name, metric=metric, experiments=experiments, lines=lines)


def _experiments(db: Session, past: Past) -> list[PastExperiment]:
    labels = func.coalesce(Experiment.definition["labels"], Experiment.labels)
    query = select(Experiment.id, Experiment.state, Experiment.submitted_at, labels, Experiment.passed).where(
        Experiment.name == past.name,
        Experiment.finished_at.is_not(None),
        *(labels[name].as_string().in_(values) for name, values in past.labels.items()),
    )
    if past.owner:
        query = query.join(User).where(User.name == past.owner)
    if not (rows := db.execute(query.order_by(*NEWEST_FIRST).limit(past.limit)).all()):
        such = " with that owner and those labels" if past.owner or past.labels else ""
        raise NotFoundError(f"no experiment named {quote(past.name, 200)}{such} is over yet")
    if (runs := sum(row.passed for row in rows)) > _MOST_RUNS:
        raise InputError(f'they have {runs:,} runs, more than the limit of {_MOST_RUNS:,}; ask for a lower "limit"')
    return [
        PastExperiment(id=id, state=state, submitted_at=submitted_at, labels=own or {})
        for id, state, submitted_at, own, _ in reversed(rows)
    ]


def _line(metric: str, like: Likeness, stops: Sequence[_Stop]) -> Line:
    repeats = [stop.values for stop in stops]
    found = describe(np.concatenate(repeats), np.repeat(np.arange(len(stops)), list(map(len, repeats))), len(stops))
    starts = change_points(repeats)
    levels = [float(np.nanmedian(stretch)) for stretch in np.split(found.median, starts)] if starts else []
    doubts = {doubt: [stop.place for stop in stops if doubt in stop.doubts] for doubt in Doubt}
    return Line(
        params=stops[-1].params,
        series=Medians(
            metric=metric,
            **like._asdict(),
            at=[stop.place for stop in stops],
            **{name: getattr(found, name).tolist() for name in ("count", "median", "low", "high")},
            doubts={doubt: places for doubt, places in doubts.items() if places},
        ),
        changes=[
            Change(at=stops[start].place, before=before, after=after, ratio=after / before if before else None)
            for start, (before, after) in zip(starts, pairwise(levels), strict=True)
        ],
    )
