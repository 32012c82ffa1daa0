"""The grid: every combination of boards and parameter values, less what is excluded, and with what is included."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from boardyard.documents.tree import Location, quote
from boardyard.documents.validation import did_you_mean
from boardyard.experiment.roles import Board
from boardyard.experiment.space import Match, Space, TangledError
from boardyard.experiment.values import as_text
from boardyard.wire.base import ParamValue

__all__ = ["BOARD", "Grid", "Point", "Rule", "as_text"]

type Rule = Mapping[str, Sequence[ParamValue]]

BOARD = "board"
"""The name of the board axis, in rules."""
_MOST_INCLUDED = 100_000
_MOST_LISTED = 20


class Point(NamedTuple):
    lane: int
    """Which of the list under `board`; 0 without a list."""
    params: dict[str, ParamValue]


class Grid:
    """Values are compared as they were typed, so `1.10` is not `1.1`. A rule with a mistake counts for nothing."""

    def __init__(
        self, params: Rule, boards: Sequence[Board] = (), include: Sequence[Rule] = (), exclude: Sequence[Rule] = ()
    ) -> None:
        self.mistakes: list[tuple[Location, str]] = []
        self.idle: list[int] = []
        """The rules of `include` that add no point."""
        self._params, self.boards = params, boards
        self._places = {
            name: {as_text(value): place for place, value in enumerate(axis)} for name, axis in params.items()
        }
        self._only_included = bool(include) and not params
        self.names = [name for name in include[0] if not self._is_board(name)] if self._only_included else [*params]
        self._space = self._less(exclude)
        self._included = self._more(include)
        self.count = self._space.count + len(self._included)
        if not self.count and not self.mistakes:
            self.mistakes.append((["exclude"], "it leaves no point of the grid, so there would be no runs"))

    def __iter__(self) -> Iterator[Point]:
        """In the order written, with the board changing slowest and the last parameter fastest; then `include`."""
        axes = self._params.items()
        for lane, *places in self._space:
            yield Point(lane, {name: axis[place] for (name, axis), place in zip(axes, places, strict=True)})
        yield from self._included

    def _is_board(self, name: str) -> bool:
        return name == BOARD and bool(self.boards)

    def _less(self, exclude: Sequence[Rule]) -> Space:
        sizes = [len(self.boards) or 1, *map(len, self._params.values())]
        if self._only_included:
            if exclude:
                self.mistakes.append((["exclude"], 'it matches nothing: it takes points from the grid of "params"'))
            return Space(sizes, [{}])
        matches = [self._match(["exclude", number], rule) for number, rule in enumerate(exclude)]
        try:
            return Space(sizes, [match for match in matches if match])
        except TangledError:
            message = 'the rules overlap in too many ways to count the points; list those that you want under "include"'
            self.mistakes.append((["exclude"], message))
            return Space(sizes, [{}])

    def _match(self, where: Location, rule: Rule) -> Match | None:
        before, match = len(self.mistakes), {}
        for name, values in rule.items():
            if self._is_board(name):
                match[0] = set(self._lanes(where, values))
            elif self._known(where, name):
                places, texts = self._places[name], list(map(as_text, values))
                match[1 + self.names.index(name)] = {places[text] for text in texts if text in places}
                if (stray := next((text for text in texts if text not in places), None)) is not None:
                    message = f"{quote(stray)} matches nothing; as typed, the values are {_listed([*places])}"
                    self.mistakes.append(([*where, name], message))
        return match if len(self.mistakes) == before else None

    def _known(self, where: Location, name: str) -> bool:
        if name in self.names:
            return True
        if name == BOARD:
            message = 'the board is an axis only if "board" is a list'
        else:
            advice = did_you_mean(name, self.names + [BOARD] * bool(self.boards))
            remedy = "; give every point the same keys" if self._only_included else '; add it to "params"'
            message = f"there is no parameter {quote(name)}{advice or remedy}"
        self.mistakes.append(([*where, name], message))
        return False

    def _lanes(self, where: Location, values: Sequence[ParamValue]) -> list[int]:
        """A value is a board's label, or else a tag that picks every board of the list that has it."""
        labels, lanes = [board.label for board in self.boards], set[int]()
        for text in map(as_text, values):
            tagged = [lane for lane, board in enumerate(self.boards) if text in board.tags]
            if not (picked := [labels.index(text)] if text in labels else tagged):
                tags = [tag for board in self.boards for tag in board.tags]
                advice = did_you_mean(text, labels + tags) or f"; the boards are {_listed(labels)}"
                self.mistakes.append(([*where, BOARD], f"{quote(text)} matches nothing{advice}"))
                break
            lanes.update(picked)
        return sorted(lanes)

    def _more(self, include: Sequence[Rule]) -> list[Point]:
        added: dict[tuple[int, tuple[str, ...]], Point] = {}
        room = _MOST_INCLUDED
        for number, rule in enumerate(include):
            if not (axes := self._axes(["include", number], rule)):
                continue
            lanes, values = axes
            if (room := room - len(lanes) * math.prod(map(len, values))) < 0:
                message = f'its rules name more than the limit of {_MOST_INCLUDED:,} points; use "params" and "exclude"'
                self.mistakes.append((["include"], message))
                break
            before = len(added)
            spelt = [[(as_text(value), value) for value in axis] for axis in values]
            for lane, pairs in itertools.product(lanes, itertools.product(*spelt)):
                texts = tuple(text for text, _ in pairs)
                if (key := (lane, texts)) not in added and not self._has(lane, texts):
                    added[key] = Point(lane, {name: pair[1] for name, pair in zip(self.names, pairs, strict=True)})
            if len(added) == before:
                self.idle.append(number)
                message = 'it adds nothing, as the grid has this point already; to run it again use "repeat"'
                self.mistakes.append((["include", number], message))
        return list(added.values())

    def _axes(self, where: Location, rule: Rule) -> tuple[Sequence[int], list[Sequence[ParamValue]]] | None:
        """What a rule of `include` leaves out is every board, or the one value that a parameter has."""
        before = len(self.mistakes)
        lanes = self._lanes(where, rule[BOARD]) if self.boards and BOARD in rule else range(len(self.boards) or 1)
        for name in rule:
            if not self._is_board(name):
                self._known(where, name)
        lacking = [name for name in self.names if name not in rule and len(self._params.get(name, ())) != 1]
        if lacking and len(self.mistakes) == before:
            self.mistakes.append((where, f"a point needs a value for each parameter; add {_listed(lacking)}"))
        if len(self.mistakes) > before:
            return None
        return lanes, [rule.get(name) or self._params[name] for name in self.names]

    def _has(self, lane: int, texts: Sequence[str]) -> bool:
        if self._only_included:
            return False
        places = [axis.get(text, -1) for axis, text in zip(self._places.values(), texts, strict=True)]
        return -1 not in places and (lane, *places) in self._space


def _listed(texts: Sequence[str]) -> str:
    return ", ".join(map(quote, texts[:_MOST_LISTED])) + (" and more" if len(texts) > _MOST_LISTED else "")
