"""An experiment in Bencher Metric Format: for each point and metric, the median of the passed runs with its interval.

A measure's name has its unit, source and scope, so Bencher never draws a modelled figure in a measured one's history.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from uuid import UUID

import numpy as np
from pydantic_core import to_json

from boardyard.errors import InputError
from boardyard.wire.base import ParamValue
from boardyard_server.analysis.figures import Figures, load
from boardyard_server.analysis.statistics.groups import describe
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.exports.words import labelled, point_words

_LONGEST_BENCHMARK, _LONGEST_MEASURE = 1024, 64
_MEDIANS_AT_ONCE = 1 << 17
_BOARD_TYPE = "board type"
"""No parameter can have this name."""


@dataclass(frozen=True)
class _Entry:
    point: Mapping[str, ParamValue]
    measures: dict[str, dict[str, float]] = field(default_factory=dict)


def version_0(backend: Backend, experiment_id: UUID) -> Iterator[bytes]:
    """A benchmark for each point."""
    name, figures = _passed(backend, experiment_id)
    opening = b"{"
    for entries in _entries(figures):
        named = {_cut(f"{name} {point_words(one.point)}".rstrip(), _LONGEST_BENCHMARK): one.measures for one in entries}
        yield opening + to_json(named)[1:-1]
        opening = b","
    yield b"}\n" if opening == b"," else b"{}\n"


def version_1(backend: Backend, experiment_id: UUID) -> Iterator[bytes]:
    """One benchmark, with an entry for each point."""
    name, figures = _passed(backend, experiment_id)
    yield b"{%s:[" % to_json(_cut(name, _LONGEST_BENCHMARK))
    for number, entries in enumerate(_entries(figures)):
        text = to_json([{"parameters": one.point, "measures": one.measures} for one in entries])
        yield (b"," if number else b"") + text[1:-1]
    yield b"]}\n"


def _passed(backend: Backend, experiment_id: UUID) -> tuple[str, Figures]:
    with backend.snapshot() as db:
        name, figures = progress(db, experiment_id).name, load(db, experiment_id, None)
    if not figures.passed.any():
        raise InputError("no run has passed, so there is no figure for Bencher")
    return name, figures


def _entries(figures: Figures) -> Iterator[list[_Entry]]:
    """In batches, none of them empty. A point that ran on boards of several types has an entry for each."""
    types, rows = figures.board_type, np.flatnonzero(figures.passed)
    keys, groups = np.unique(figures.point[rows] * len(types.values) + types.codes[rows], return_inverse=True)
    points, kinds = (part.tolist() for part in np.divmod(keys, len(types.values)))
    spread = Counter(points)
    step = max(_MEDIANS_AT_ONCE // max(len(figures.names), 1), 1)
    for first in range(0, len(keys), step):
        entries = [
            _Entry({**figures.points[point], **({_BOARD_TYPE: types.values[kind] or ""} if spread[point] > 1 else {})})
            for point, kind in zip(points[first : first + step], kinds[first : first + step], strict=True)
        ]
        here = (groups >= first) & (groups < first + step)
        _fill(entries, figures.take(rows[here]), groups[here] - first)
        if filled := [one for one in entries if one.measures]:
            yield filled


def _fill(entries: list[_Entry], figures: Figures, entry_of: np.ndarray) -> None:
    for name in figures.names:
        column = figures.column(name)
        for code, kind in enumerate(column.kind.values):
            if kind is None or not (rows := column.kind.codes == code).any():
                continue
            measure = _cut(labelled(name, kind.unit, kind.source, kind.scope), _LONGEST_MEASURE)
            found = describe(column.values[rows], entry_of[rows], len(entries))
            each = zip(entries, found.median.tolist(), found.low.tolist(), found.high.tolist(), strict=True)
            for entry, median, low, high in each:
                if math.isfinite(median):
                    bounds = {"lower_value": low, "upper_value": high} if math.isfinite(high - low) else {}
                    entry.measures[measure] = {"value": median, **bounds}


def _cut(name: str, most_bytes: int) -> str:
    """A hash stands for the middle of a long name, which keeps it apart from others and keeps its source in sight."""
    if len(data := name.encode()) <= most_bytes:
        return name
    kept = (most_bytes - 10) // 2
    head, tail = data[: kept - 6].decode(errors="ignore"), data[-kept - 6 :].decode(errors="ignore")
    return f"{head}~{hashlib.sha256(data).hexdigest()[:8]}~{tail}"
