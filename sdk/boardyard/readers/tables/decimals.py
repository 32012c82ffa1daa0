"""Storing a long column of decimals as whole numbers of its last digit, which compress three times as fast."""

import re
from dataclasses import replace

import numpy as np

from boardyard.readers.tables.headings import Column
from boardyard.traces.chunk import Array

_DECIMAL = re.compile(r"[-+]?(\d*)(?:[.,](\d*?)0*)?")
_MOST_DIGITS = 9


def in_last_digits(column: Column) -> Column:
    """The column with a smaller unit, if its first cells have few digits. A counter's range is in its own unit."""
    parts = [match for cell in column.cells if (match := _DECIMAL.fullmatch(cell))]
    if column.unit == "J" or len(parts) <= len(column.cells) // 2:
        return column
    whole, decimals = (max(len(match[group] or "") for match in parts) for group in (1, 2))
    if whole + decimals > _MOST_DIGITS:
        return column
    return replace(column, decimals=decimals, factor=column.factor / 10**decimals)


def codes_of(column: Column, values: Array) -> Array:
    """A later value with more decimals keeps them."""
    if not column.decimals:
        return values
    scaled = values * 10.0**column.decimals
    codes = np.rint(scaled)
    np.copyto(codes, scaled, where=codes / 10.0**column.decimals != values)
    codes += 0.0  # no negative zero
    return np.asarray(codes)
