"""What `load` gives: arrays with one entry for each run that is not a warm-up, in the order of the results."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from boardyard.documents.tree import quote
from boardyard.documents.validation import did_you_mean
from boardyard.errors import InputError
from boardyard.experiment.values import as_text
from boardyard.sources import Source
from boardyard.wire.base import ParamValue, State

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Flags = NDArray[np.bool_]
type Rows = Flags | Ints | slice

_MOST_LISTED = 20
_DIGITS = np.setdiff1d(np.arange(36), [8, 13, 18, 23])
_NEEDS = {
    "energy_above_idle": '; it needs an energy, and the baseline that the key "idle" measures',
    "energy_above_idle_per_call": '; it needs the energy of a region, and the baseline that the key "idle" measures',
    "battery_life": (
        '; it needs a "battery" and a power. Without a current, a capacity in mAh needs its voltage, '
        'as in "2000mAh at 3.7V"'
    ),
}


@dataclass(frozen=True)
class Coded[T]:
    """A column with few distinct values: row `i` has `values[codes[i]]`, and no value is there twice."""

    codes: Ints
    values: Sequence[T]

    @staticmethod
    def of[V](codes: Ints, values: Iterable[V], key: Callable[[V], Hashable] = lambda value: value) -> Coded[V]:
        """From values that may repeat."""
        seen: dict[Hashable, tuple[int, V]] = {}
        places = [seen.setdefault(key(value), (len(seen), value))[0] for value in values]
        return Coded(np.array(places, np.int64)[codes], [value for _, value in seen.values()])

    def __getitem__(self, row: int) -> T:
        return self.values[int(self.codes[row])]

    def tolist(self) -> list[T]:
        return [self.values[code] for code in self.codes.tolist()]

    def take(self, rows: Rows) -> Coded[T]:
        return Coded(self.codes[rows], self.values)

    def map[V](self, change: Callable[[T], V]) -> Coded[V]:
        return Coded.of(self.codes, map(change, self.values))

    def where(self, test: Callable[[T], bool]) -> Flags:
        return np.array([test(value) for value in self.values], np.bool_)[self.codes]

    def distinct(self, rows: Rows = slice(None)) -> list[T]:
        return [self.values[code] for code in np.flatnonzero(np.bincount(self.codes[rows])).tolist()]


class Kind(NamedTuple):
    """Values of two kinds are never pooled."""

    unit: str
    source: Source
    scope: str | None


@dataclass(frozen=True)
class Column:
    """One metric. A run that has not passed has no value and no kind."""

    values: Floats
    """NaN where the metric is null or absent."""
    kind: Coded[Kind | None]
    """None where it is absent."""
    coverage: Floats
    """1 for a metric that does not come from a meter."""
    clipped: Flags
    unresolved: Flags

    @classmethod
    def absent(cls, rows: int) -> Column:
        never = np.zeros(rows, np.bool_)
        return cls(np.full(rows, np.nan), Coded(np.zeros(rows, np.int64), [None]), np.ones(rows), never, never)

    def take(self, rows: Rows) -> Column:
        flags = self.clipped[rows], self.unresolved[rows]
        return Column(self.values[rows], self.kind.take(rows), self.coverage[rows], *flags)


@dataclass(frozen=True)
class Figures:
    ids: NDArray[np.void]
    """Of the runs; `run_id` gives one."""
    state: Coded[State]
    repeat: Ints
    point: Ints
    """Its number in the grid."""
    points: Mapping[int, Mapping[str, ParamValue]]
    """By number: the value on each axis, with `board` first where that is one."""
    board_axis: bool
    board: Coded[str | None]
    """The first role's. None for a recording, and for a run that has had no board."""
    board_type: Coded[str | None]
    """The same for boards whose results may be pooled. None where `board` is, and for a run that has not passed."""
    boards: Coded[tuple[str, ...]]
    """Those of all its roles."""
    throttled: Flags
    roles: Sequence[str]
    names: Sequence[str]
    """Of every metric that a passed run of the experiment has, loaded or not, derived ones too."""
    make: Callable[[str], Column] = field(repr=False)

    def __len__(self) -> int:
        return len(self.ids)

    def run_id(self, row: int) -> UUID:
        return UUID(bytes=self.ids[row].tobytes())

    def run_ids(self, rows: Rows) -> list[str]:
        """As text, without the cost of a `UUID` for each."""
        digits = np.frombuffer(self.ids[rows].tobytes().hex().encode(), np.uint8).reshape(-1, 32)
        dashed = np.full((len(digits), 37), ord("-"), np.uint8)
        dashed[:, _DIGITS], dashed[:, -1] = digits, ord(" ")
        return dashed.tobytes().decode().split()

    @cached_property
    def passed(self) -> Flags:
        return self.state.where(lambda state: state is State.PASSED)

    @cached_property
    def axes(self) -> dict[str, Coded[ParamValue]]:
        """Values are told apart by their text, as to Python 1, 1.0 and true are the same."""
        places = np.searchsorted(np.fromiter(self.points, np.int64), self.point)
        text = lru_cache(maxsize=None, typed=True)(as_text)
        names = dict.fromkeys(name for point in self.points.values() for name in point)
        return {name: Coded.of(places, (point.get(name, "") for point in self.points.values()), text) for name in names}

    def column(self, name: str) -> Column:
        """Of a metric that was loaded. One that no run has is absent from every row. Each call makes it anew."""
        return self.make(name)

    def require(self, name: str) -> None:
        """Refuses a metric that no passed run has."""
        if name not in self.names:
            listed = ", ".join(self.names[:_MOST_LISTED]) + (" and more" if len(self.names) > _MOST_LISTED else "")
            needs = _NEEDS.get(name.rpartition("/")[2].rpartition(".")[2])
            advice = needs or did_you_mean(name, self.names) or f"; the metrics are {listed}"
            raise InputError(f"no run that passed has the metric {quote(name, 200)}{advice if self.names else ''}")

    def take(self, rows: Rows) -> Figures:
        coded: dict[str, Any] = {
            name: getattr(self, name).take(rows) for name in ("state", "board", "board_type", "boards")
        }
        plain: dict[str, Any] = {name: getattr(self, name)[rows] for name in ("ids", "repeat", "point", "throttled")}
        return replace(self, **coded, **plain, make=lambda name: self.make(name).take(rows))
