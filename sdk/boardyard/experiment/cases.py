"""Which points of the grid a check looks at, and what it divides each by. There is no I/O here."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from boardyard.documents.tree import Location, quote
from boardyard.documents.validation import did_you_mean
from boardyard.experiment.checks import Check
from boardyard.experiment.grid import BOARD, Grid, Rule
from boardyard.experiment.values import as_text
from boardyard.wire.base import ParamValue

type Values = dict[str, ParamValue]

_MOST_LOOKS = 1_000_000
_MOST_LISTED = 20


class Side(NamedTuple):
    values: Values
    """On the axes that are not summed over."""
    points: list[int]
    """Their numbers in the grid: one, unless the check has a `total`."""


class Case(NamedTuple):
    """One figure that must be within the bounds."""

    of: Side
    over: Side | None


class CheckError(ValueError):
    def __init__(self, place: Location, message: str) -> None:
        super().__init__(message)
        self.place = place


def named(values: Mapping[str, ParamValue]) -> str:
    return " ".join(f"{name}={quote(as_text(value), 40)[1:-1]}" for name, value in values.items())


class Points:
    """A grid's points by their values as typed. `board` is one of the axes where the experiment has a list of them."""

    def __init__(self, values: Sequence[Values], tags: Mapping[str, Sequence[str]]) -> None:
        """`tags` are those of each board of the list, by its label."""
        self.values, self._tags = values, tags
        self.axes = list(dict.fromkeys(name for one in values for name in one))
        text = lru_cache(maxsize=None, typed=True)(as_text)
        self.texts = [{name: text(one.get(name, "")) for name in self.axes} for one in values]
        self.known = {name: dict.fromkeys(one[name] for one in self.texts) for name in self.axes}

    @classmethod
    def of(cls, grid: Grid) -> Points:
        lanes: list[Values] = [{BOARD: board.label} for board in grid.boards] or [{}]
        return cls([lanes[lane] | params for lane, params in grid], {one.label: one.tags for one in grid.boards})

    def chosen(self, key: str, rule: Rule) -> dict[str, set[str]]:
        """The rule's values as text. A board's may be a label, or a tag that picks each board that has it."""
        found: dict[str, set[str]] = {}
        for name, values in rule.items():
            self.need_axis([key, name], name)
            known = self.known[name]
            for text in map(as_text, values):
                tagged = {label for label, tags in self._tags.items() if name == BOARD and text in tags}
                if not (picked := {text} if text in known else tagged & known.keys()):
                    listed = ", ".join(map(quote, [*known][:_MOST_LISTED]))
                    raise CheckError([key, name], f"{quote(text)} matches nothing; as typed, the values are {listed}")
                found.setdefault(name, set()).update(picked)
        return found

    def need_axis(self, place: Location, name: str) -> None:
        if name == BOARD and name not in self.axes:
            raise CheckError(place, 'the board is an axis only if "board" is a list')
        if name not in self.axes:
            advice = did_you_mean(name, self.axes) or f"; it has {', '.join(self.axes) or 'none'}"
            raise CheckError(place, f"the experiment has no parameter {quote(name)}{advice}")

    def grouped(self, rule: Mapping[str, set[str]], axes: Sequence[str]) -> dict[tuple[str, ...], list[int]]:
        groups: dict[tuple[str, ...], list[int]] = {}
        texts, numbers = self.texts, list(range(len(self.texts)))
        for name, allowed in rule.items():
            numbers = [number for number in numbers if texts[number][name] in allowed]
        for number in numbers:
            groups.setdefault(tuple([texts[number][name] for name in axes]), []).append(number)
        return groups

    def side(self, numbers: list[int], total: Sequence[str]) -> Side:
        values = self.values[numbers[0]]
        return Side({name: value for name, value in values.items() if name not in total} if total else values, numbers)


def cases_of(check: Check, own: Points, baseline: Points | None = None) -> list[Case]:
    """Raises `CheckError`. Without the `baseline` of a check that has one, no case has its `over`."""
    for name in check.total:
        own.need_axis(["total"], name)
    axes = [name for name in own.axes if name not in check.total]
    if not (groups := own.grouped(own.chosen("of", check.of), axes)):
        raise CheckError(["of"], "the grid has no point with all of these values")
    sides = [own.side(numbers, check.total) for numbers in groups.values()]
    if not (other := baseline if check.baseline else own if check.over else None):
        return [Case(side, None) for side in sides]
    try:
        cases = [case for case in _paired(check, sides, own, other) if other is not own or case.of != case.over]
    except CheckError as error:
        raise CheckError(["baseline"], f"in the baseline, {error}") if baseline else error from None
    if not cases:
        raise CheckError(["over"], "it would divide each point by itself; give other values")
    return cases


def _paired(check: Check, sides: list[Side], own: Points, other: Points) -> Iterator[Case]:
    over = other.chosen("over", check.over)
    for name in check.total:
        other.need_axis(["total"], name)
    shared = [name for name in own.axes if name in other.axes and name not in over and name not in check.total]
    partners = other.grouped(over, shared)
    for side in sides:
        texts = own.texts[side.points[0]]
        found = partners.get(tuple([texts[name] for name in shared]), [])
        if len(found) == 1 and not check.total:
            yield Case(side, other.side(found, ()))
            continue
        by_term = {tuple(other.texts[one][name] for name in check.total): one for one in found}
        terms = [tuple(own.texts[one][name] for name in check.total) for one in side.points]
        if lacking := [term for term in terms if term not in by_term]:
            wanted = {name: side.values[name] for name in shared} | {name: one[0] for name, one in check.over.items()}
            absent = named(wanted | dict(zip(check.total, lacking[0], strict=True)))
            advice = 'leave it out with "of", or give more values under "over"'
            raise CheckError(["over"], f"there is no point {absent} to divide {named(side.values)} by; {advice}")
        if len(by_term) < len(found):
            free = [name for name in other.axes if len({other.texts[one][name] for one in found}) > 1]
            name = next(name for name in free if name not in check.total)
            raise CheckError(["over"], f'there are points with several values of {quote(name)}; give one under "over"')
        yield Case(side, other.side([by_term[term] for term in terms], check.total))


def mistakes_in(checks: Sequence[Check], grid: Grid) -> Iterator[tuple[Location, str]]:
    if not checks or grid.mistakes:
        return
    if grid.count * len(checks) > _MOST_LOOKS:
        yield ["checks"], f"its checks times the grid's points are more than the limit of {_MOST_LOOKS:,}"
        return
    points, names = Points.of(grid), set[str]()
    for number, check in enumerate(checks):
        if check.name in names:
            yield ["checks", number, "name"], "another check has this name; results could not tell them apart"
        names.add(check.name)
        if not check.skip and (error := mistake_in(check, points)):
            yield ["checks", number, *error.place], str(error)


def mistake_in(check: Check, points: Points) -> CheckError | None:
    try:
        cases_of(check, points)
    except CheckError as error:
        return error
    return None
