"""Results as a frame: the run's own columns, its parameters, then each metric with a `NAME.source` beside it.

A parameter or metric whose name is taken becomes `params.NAME` or `metrics.NAME`. `throttled` is a column if any
run's board can tell. With `conditions`, each of the others is a column `conditions.NAME`. `lane` is
a column if the board is an axis of the grid, and `warmup` if warm-up runs were asked for.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from boardyard.experiment.values import as_text
from boardyard.wire.results import THROTTLED

_TEXT, _FLAG, _NUMBER = pl.String(), pl.Boolean(), pl.Float64()
_TIME = pl.Datetime("us", "UTC")
_FIRST = {"id": _TEXT, "state": _TEXT, "board": _TEXT, "repeat": pl.Int64()}
_LAST = {"reason": _TEXT, "submitted_at": _TIME, "started_at": _TIME, "finished_at": _TIME}
_OWN = _FIRST | {"lane": _TEXT, "warmup": _FLAG} | _LAST
_FIELDS = {"value": _NUMBER, "unit": _TEXT, "source": _TEXT, "scope": _TEXT, "coverage": _NUMBER}
_FIELDS |= {"clipped": _FLAG, "unresolved": _FLAG}
_ALWAYS = ("value", "source")


class Key(NamedTuple):
    group: str
    """A key of a run in the results document, or "" for the run itself."""
    name: str
    field: str = "value"


type Cells = dict[Key, list[Any]]


@dataclass(frozen=True)
class Column:
    key: Key
    dtype: pl.DataType


class Layout:
    """Learns the columns from runs that come a page at a time, so that all pages can then get the same ones."""

    def __init__(self, conditions: bool = False, warmup: bool = False) -> None:
        self._conditions, self._warmup = conditions, warmup
        self._kinds: dict[Key, set[type]] = {}
        """Of the values of each parameter and condition."""
        self.metrics: dict[str, set[str]] = {}
        """The fields of each that are columns."""
        self._lanes = False

    def show(self, metric: str, fields: Iterable[str] = ()) -> None:
        """Give it columns for its value and source, and for these fields too."""
        self.metrics.setdefault(metric, set(_ALWAYS)).update(fields)

    def take(self, runs: Sequence[dict[str, Any]]) -> Cells:
        runs = [run for run in runs if self._warmup or not run.get("warmup")]
        cells = {Key("", name): [run.get(name) for run in runs] for name in _OWN}
        self._lanes |= any(cells[Key("", "lane")])
        for group in ("params", "conditions"):
            for name in _names(runs, group):
                if group == "params" or self._conditions or name == THROTTLED:
                    cells[key := Key(group, name)] = [run[group].get(name) for run in runs]
                    self._kinds.setdefault(key, set()).update(map(_kind, cells[key]))
        for name in _names(runs, "metrics"):
            self.show(name)
            metrics = [run["metrics"].get(name, {}) for run in runs]
            for field in _ALWAYS:
                cells[Key("metrics", name, field)] = [metric.get(field) for metric in metrics]
        return cells

    def columns(self) -> dict[str, Column]:
        own = [*_FIRST, *["lane"] * self._lanes, *["warmup"] * self._warmup]
        columns = {name: Column(Key("", name), _OWN[name]) for name in own}
        typed = {key: _dtype(kinds) for key, kinds in self._kinds.items()}

        def add(name: str, key: Key, dtype: pl.DataType) -> None:
            while name in columns or name in _LAST:
                name = f"{key.group}.{name}"
            columns[name] = Column(key, dtype)

        if (throttled := Key("conditions", THROTTLED)) in typed:
            add(THROTTLED, throttled, typed.pop(throttled))
        for key in (key for key in typed if key.group == "params"):
            add(key.name, key, typed[key])
        for name, shown in self.metrics.items():
            for field in (field for field in _FIELDS if field in shown):
                add(name if field == "value" else f"{name}.{field}", Key("metrics", name, field), _FIELDS[field])
        for key in (key for key in typed if key.group == "conditions"):
            add(f"conditions.{key.name}", key, typed[key])
        return columns | {name: Column(Key("", name), dtype) for name, dtype in _LAST.items()}


def frame_of(cells: Cells, columns: dict[str, Column]) -> pl.DataFrame:
    absent = [None] * len(cells[Key("", "id")])
    return pl.DataFrame({name: _series(cells.get(one.key, absent), one) for name, one in columns.items()})


def table_of(runs: Sequence[dict[str, Any]], conditions: bool = False, warmup: bool = False) -> pl.DataFrame:
    layout = Layout(conditions, warmup)
    return frame_of(layout.take(runs), layout.columns())


def answer_table(rows: Iterable[tuple[Mapping[str, Any], dict[str, Any]]]) -> pl.DataFrame:
    """Of a summary, comparison or history: each row's parameters, then its figures."""
    listed = list(rows)
    figures = pl.DataFrame([own for _, own in listed], infer_schema_length=None)
    figures = figures.cast({name: pl.List(_TEXT) for name in ("doubts", "outliers") if name in figures.columns})
    keys = {}
    for name in dict.fromkeys(name for params, _ in listed for name in params):
        values = [params.get(name) for params, _ in listed]
        column = Column(Key("params", name), _dtype(set(map(_kind, values))))
        keys[f"params.{name}" if name in figures.columns else name] = _series(values, column)
    return pl.DataFrame(keys | figures.to_dict())


def _names(runs: Sequence[dict[str, Any]], group: str) -> list[str]:
    names: dict[str, Any] = {}
    for run in runs:
        names |= run[group]
    return list(names)


def _kind(value: Any) -> type:
    """A float would round a larger number, so that counts as text."""
    return str if type(value) in (int, float) and abs(value) >= 2**53 else type(value)


def _dtype(kinds: set[type]) -> pl.DataType:
    """One type if all values allow it, and otherwise the text that a workload would get."""
    kinds = kinds - {type(None)}
    if kinds == {bool}:
        return _FLAG
    return pl.Int64() if kinds == {int} else _NUMBER if kinds <= {int, float} else _TEXT


def _series(values: list[Any], column: Column) -> pl.Series:
    if column.dtype == _TIME:
        return pl.Series(values, dtype=_TEXT).str.to_datetime("%+", time_unit="us", time_zone="UTC")
    if column.dtype == _TEXT and column.key.group in ("params", "conditions"):
        values = [None if value is None else as_text(value) for value in values]
    return pl.Series(values, dtype=column.dtype)
