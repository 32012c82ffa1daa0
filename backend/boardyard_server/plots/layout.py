"""Which runs make a series, and which series a panel. Runs that differ in any facet never share a series."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boardyard.experiment.grid import BOARD, as_text
from boardyard_server.analysis.figures import Coded, Figures
from boardyard_server.analysis.figures.columns import Ints
from boardyard_server.plots.readings import shown

MOST_PANELS = 12
MOST_SERIES = 16
_FEW = 8
"""Series that the palette tells apart by colour alone."""


@dataclass(frozen=True)
class Facet:
    """Something in which rows may differ."""

    name: str
    labels: Coded[str]
    silent: bool = False
    """An axis says it already."""

    @property
    def count(self) -> int:
        return len(self.labels.distinct())


class Group(NamedTuple):
    label: str
    colour: int
    rows: Ints


class Pane(NamedTuple):
    title: str
    groups: list[Group]

    @property
    def rows(self) -> Ints:
        return np.concatenate([group.rows for group in self.groups])


def facets_of(figures: Figures, runs: Ints) -> dict[str, Facet]:
    """The axes of the grid and the board type, for rows that belong to these runs."""
    facets = {
        name: Facet(name, Coded(axis.codes[runs], [f"{name}={shown(as_text(value))}" for value in axis.values]))
        for name, axis in figures.axes.items()
    }
    types = Facet("board type", _distinguishing(figures.board_type.take(runs)))
    if not (figures.board_axis and follows(types, [facets[BOARD]])):
        facets[types.name] = types
    return facets


def _distinguishing(types: Coded[str | None]) -> Coded[str]:
    """Without the words that all have, unless that would make two alike."""
    present = [(one or "").split() for one in types.distinct()]
    shared = set.intersection(*map(set, present)) if present else set()
    short = [" ".join(word for word in (one or "").split() if word not in shared) for one in types.values]
    if len(set(short)) == len(short) and all(set(words) - shared for words in present):
        return Coded(types.codes, short)
    return Coded(types.codes, [one or "no board" for one in types.values])


def _codes(facets: Sequence[Facet], count: int) -> Ints:
    """From 0 without holes, with the first facet changing slowest."""
    codes = np.zeros(count, np.int64)
    for facet in facets:
        codes = np.unique(codes * len(facet.labels.values) + facet.labels.codes, return_inverse=True)[1]
    return codes


def follows(facet: Facet, others: Sequence[Facet]) -> bool:
    """Whether rows that are alike in the others are alike in this one too."""
    count = len(facet.labels.codes)
    return bool(_codes([*others, facet], count).max(initial=0) == _codes(others, count).max(initial=0))


def share_out(series: Sequence[Facet], free: Sequence[Facet]) -> tuple[list[Facet], list[Facet]]:
    """Facets for series and for panels. Where the plot names none for its series, one of the free ones is taken."""
    free = [facet for facet in free if facet.count > 1]
    if series:
        return list(series), free
    fitting = [facet for most in (_FEW, MOST_SERIES) for facet in free if facet.count <= most]
    chosen = fitting[:1] or free[:1]
    return chosen, [facet for facet in free if not any(facet is one for one in chosen)]


def arrange(series: Sequence[Facet], panels: Sequence[Facet], count: int) -> tuple[list[Pane], list[str]]:
    """Also says what did not fit."""
    pane_of = _codes(panels, count)
    kept = np.flatnonzero(pane_of < MOST_PANELS)
    colour_of = np.full(count, MOST_SERIES)
    colour_of[kept] = np.unique(_codes(series, count)[kept], return_inverse=True)[1]
    panes = []
    for number in np.unique(pane_of[kept]):
        here = np.flatnonzero((pane_of == number) & (colour_of < MOST_SERIES))
        by_colour = [(int(colour), here[colour_of[here] == colour]) for colour in np.unique(colour_of[here])]
        if groups := [Group(_label(series, rows[0]), colour, rows) for colour, rows in by_colour]:
            panes.append(Pane(_label(panels, int(here[0])), groups))
    totals = int(pane_of.max(initial=0)) + 1, int(colour_of[kept].max(initial=0)) + 1
    return panes, [*cut(MOST_PANELS, totals[0], "panels"), *cut(MOST_SERIES, totals[1], "series")]


def cut(most: int, total: int, what: str) -> Iterator[str]:
    if total > most:
        yield f'Only the first {most:,} of {total:,} {what} are shown; choose others with "where".'


def _label(facets: Sequence[Facet], row: int) -> str:
    return ", ".join(filter(None, (facet.labels[row] for facet in facets if not facet.silent)))
