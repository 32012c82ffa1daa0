"""The values that a plot of metrics shows: a row for each metric of each run that has one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from boardyard.documents.tree import quote
from boardyard.experiment.values import as_text
from boardyard.sources import Source
from boardyard.wire.base import ParamValue
from boardyard.wire.plots import PlotAxis
from boardyard_server.analysis.figures import Coded, Column, Figures, Kind
from boardyard_server.analysis.figures.columns import Flags, Floats, Ints

LARGEST = 1e100
"""Past this, the arithmetic of an axis overflows."""
_LONGEST_CATEGORY = 24


@dataclass(frozen=True)
class Readings:
    runs: Ints
    """Rows of the figures."""
    values: Floats
    metric: Coded[str]
    kind: Coded[Kind]

    @classmethod
    def of(cls, columns: dict[str, Column], wanted: Sequence[Flags]) -> Self:
        runs = [np.flatnonzero(flags) for flags in wanted]
        kinds: list[Kind | None] = []
        codes = []
        for column, rows in zip(columns.values(), runs, strict=True):
            codes.append(column.kind.codes[rows] + len(kinds))
            kinds += column.kind.values
        return cls(
            np.concatenate(runs),
            np.concatenate([column.values[rows] for column, rows in zip(columns.values(), runs, strict=True)]),
            Coded(np.repeat(np.arange(len(runs)), list(map(len, runs))), list(columns)),
            Coded.of(np.concatenate(codes), (kind or Kind("", Source.MEASURED, None) for kind in kinds)),
        )

    def axis(self, rows: Ints, *, log: bool) -> PlotAxis:
        """For rows of one unit."""
        names, kinds = self.metric.distinct(rows), self.kind.distinct(rows)
        endings = {name.rpartition("/")[2].rpartition(".")[2] for name in names}
        beginnings = {name.rpartition(".")[0] for name in names}
        label = (
            next((word for words in (names, endings, beginnings) if len(words) == 1 for word in words), "") or "value"
        )
        return PlotAxis(label=label, unit=kinds[0].unit, sources=in_order([kind.source for kind in kinds]), log=log)


def in_order(sources: Sequence[Source]) -> list[Source]:
    return [source for source in Source if source in sources]


def drawable(column: Column) -> Flags:
    return np.asarray(np.abs(column.values) <= LARGEST)


def doubts(name: str, column: Column, figures: Figures, coverage: float) -> Iterator[str]:
    drawn = drawable(column)
    reasons = {
        "has no value": figures.passed & np.isnan(column.values),
        "is too large to draw": np.abs(column.values) > LARGEST,
        "lacks samples": drawn & (column.coverage < coverage),
        "is from a meter that clipped": drawn & column.clipped,
        "is too short for the meter to resolve": drawn & column.unresolved,
    }
    for reason, flags in reasons.items():
        if flags.any():
            yield f"In {flags.sum():,} of {figures.passed.sum():,} runs, {name} {reason}."


class Places(NamedTuple):
    """Where each row lies along an axis."""

    axis: PlotAxis
    at: Floats


def as_categories(label: str, values: Coded[str], most: int) -> tuple[Places, int]:
    """Also how many there are. Rows past the first `most` lie at NaN."""
    present, places = np.unique(values.codes, return_inverse=True)
    texts = [shown(values.values[code], _LONGEST_CATEGORY) for code in present[:most].tolist()]
    return Places(PlotAxis(label=label, categories=texts), np.where(places < most, places, np.nan)), len(present)


def shortened(text: str, longest: int) -> str:
    """In the middle, as paths and model names often differ only at their end."""
    return text if len(text) <= longest else f"{text[: longest // 2 - 1]}…{text[-(longest // 2) :]}"


def shown(value: str, longest: int = 48) -> str:
    """A parameter's value on one line, with escapes for what cannot be printed."""
    short = shortened(value, longest)
    return (short if short.isprintable() else quote(short)[1:-1]) or '""'


def as_numbers(label: str, values: Coded[ParamValue], *, log: bool = False) -> Places | None:
    """None unless every value is a number, and a different one."""
    try:
        numbers = np.array([float(as_text(value)) for value in values.values])
    except ValueError:
        return None
    if not np.all(np.abs(numbers) <= LARGEST) or len(np.unique(numbers)) < len(numbers):
        return None
    return Places(PlotAxis(label=label, log=log), numbers[values.codes])
