"""Choosing runs by their parameters."""

from collections.abc import Mapping, Sequence

import numpy as np

from boardyard.documents.tree import quote
from boardyard.documents.validation import did_you_mean
from boardyard.errors import InputError
from boardyard.experiment.grid import BOARD
from boardyard.experiment.values import as_text
from boardyard.wire.base import ParamValue
from boardyard_server.analysis.figures.columns import Coded, Figures, Flags

type Where = Mapping[str, ParamValue | Sequence[ParamValue]]
"""A run matches if it has one of the values of each parameter, as they were typed."""

_MOST_LISTED = 20


def select(figures: Figures, where: Where) -> Figures:
    """The runs that match. A parameter or value that the experiment lacks is refused."""
    for name, values in where.items():
        known = axis(figures, name)
        texts = list(map(as_text, known.values))
        for text in _texts(values):
            if not _matched(figures, name, texts, [text]):
                listed = ", ".join(map(quote, texts[:_MOST_LISTED])) + (" and more" if texts[_MOST_LISTED:] else "")
                raise InputError(f"{name}={quote(text)} matches nothing; as typed, the values are {listed}")
    return figures.take(matching(figures, where)) if where else figures


def matching(figures: Figures, where: Where) -> Flags:
    """Whether each run matches. It refuses nothing."""
    rows = np.ones(len(figures), np.bool_)
    for name, values in where.items():
        if name not in figures.axes and name != BOARD:
            return np.zeros_like(rows)
        known = axis(figures, name).map(as_text)
        rows &= known.where(_matched(figures, name, known.values, _texts(values)).__contains__)
    return rows


def axis(figures: Figures, name: str) -> Coded[ParamValue]:
    """Where the grid has no axis `board`, that is the name of each run's board."""
    if name in figures.axes:
        return figures.axes[name]
    if name == BOARD:
        return figures.board.map(lambda board: board or "")
    names = [*dict.fromkeys([*figures.axes, BOARD])]
    advice = did_you_mean(name, names) or f"; there {'are' if names[1:] else 'is only'} {', '.join(names)}"
    raise InputError(f"the experiment has no parameter {quote(name)}{advice}")


def _texts(values: ParamValue | Sequence[ParamValue]) -> list[str]:
    return [as_text(values)] if isinstance(values, bool | int | float | str) else list(map(as_text, values))


def _matched(figures: Figures, name: str, known: Sequence[str], texts: Sequence[str]) -> set[str]:
    """On the board axis, a value that is no board's label is a tag, and picks every board of the list that has it."""
    found = set(texts).intersection(known)
    if name == BOARD and figures.board_axis:
        tags = set(texts) - found
        found |= {label for label in known if any(f"+{tag}+" in f"+{label.partition('@')[0]}+" for tag in tags)}
    return found
