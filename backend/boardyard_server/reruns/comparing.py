"""Which conditions differ between two experiments. There is no I/O here."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import median

from pydantic_core import from_json

from boardyard.wire.reproducing import Difference, Seen

ALWAYS_VARYING = (
    r"^(frequency\.(min|max)|temperature\.max|cooldown\..*|clock\.(.*error|drift)|kernel\.(messages|log\..*))$"
)
"""Readings that differ between any two runs, or that are effects of the workload."""
_TEMPERATURE, _DEGREES = "temperature.start", 10
_ABSENT = "null"
_MOST_VALUES = 20

type Counts = Counter[str]
"""How many runs had each value, which is given as JSON."""


@dataclass
class Conditions:
    """Of the runs of one role in one lane."""

    runs: int = 0
    values: defaultdict[str, Counts] = field(default_factory=lambda: defaultdict(Counter))

    def of(self, name: str) -> Counts:
        counts = self.values.get(name, Counter())
        return counts + Counter({_ABSENT: self.runs - counts.total()})


type ByLane = Mapping[tuple[str | None, str], Conditions]
"""By the lane's label and the role."""


def compare(before: ByLane, after: ByLane) -> list[Difference]:
    """Lanes in which a condition changed in the same way come as one."""
    groups: dict[tuple[str, frozenset[str], frozenset[str]], tuple[list[str], Counts, Counts]] = {}
    for lane, role in (place for place in after if place in before):
        old, new = before[lane, role], after[lane, role]
        for name in old.values.keys() | new.values.keys():
            was, now = old.of(name), new.of(name)
            if name == _TEMPERATURE:
                was, now = _temperatures(was, now)
            if was.keys() != now.keys():
                key = f"{role}/{name}" if role else name, frozenset(was), frozenset(now)
                lanes, all_was, all_now = groups.setdefault(key, ([], Counter(), Counter()))
                lanes += [] if lane is None else [lane]
                all_was += was
                all_now += now
    found = [
        Difference(condition=name, lanes=sorted(lanes), before=_listed(was), after=_listed(now))
        for (name, *_), (lanes, was, now) in groups.items()
    ]
    return sorted(found, key=lambda one: (one.condition, one.lanes))


def _temperatures(was: Counts, now: Counts) -> tuple[Counts, Counts]:
    """The median of each if they are far apart, and otherwise nothing."""
    old, new = ([one for one in map(from_json, c.elements()) if isinstance(one, int | float)] for c in (was, now))
    if not (old and new) or abs(median(old) - median(new)) < _DEGREES:
        return Counter(), Counter()
    return Counter({str(round(median(old))): len(old)}), Counter({str(round(median(new))): len(new)})


def _listed(counts: Counts) -> list[Seen]:
    frequent = sorted(counts, key=lambda value: (-counts[value], value))[:_MOST_VALUES]
    return [Seen(value=from_json(value), runs=counts[value]) for value in frequent]
