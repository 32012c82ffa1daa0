"""What a table offers, whatever file it is in."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

lazy import polars as pl

from boardyard.readers.tables.numbers import Numbers

SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Table:
    kind: str
    """Such as "CSV"."""
    line: int | None
    """Of the header."""
    headings: list[str]
    sample: list[list[str]]
    """The first rows' cells, stripped, one for each heading."""
    numbers: Numbers
    frames: Callable[[Mapping[int, pl.DataType]], Iterator[pl.DataFrame]]
    """The rows in blocks, with each wanted column under its index, and `line`. A column may come as text instead."""
    understood: list[str] = field(default_factory=list)
