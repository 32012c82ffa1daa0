"""What a user can say about a file that the file does not say itself.

Each field is a flag of `boardyard import` (`counter_range` is `--counter-range`), a query parameter of
`POST /imports` and a keyword of `Lab.import_files`, with its docstring as help. Keep fields to text, numbers and
literals. A format lists those that it acts on in its `OPTIONS`, and any other is refused for its files.
"""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError

from boardyard.errors import InputError
from boardyard.units import parse_quantity
from boardyard.wire.base import Name, Unit, Wire


def _in_unit(unit: str, value: object) -> object:
    """A plain number, or text such as `3300mV`."""
    if not isinstance(value, str):
        return value
    try:
        return float(value)
    except ValueError:
        return parse_quantity(value, unit)


Volts = Annotated[float, Field(ge=1e-6, le=1e6), BeforeValidator(partial(_in_unit, "V"))]
Hertz = Annotated[float, Field(ge=1e-6, le=1e9), BeforeValidator(partial(_in_unit, "Hz"))]
Seconds = Annotated[float, Field(ge=1e-9, le=1e9), BeforeValidator(partial(_in_unit, "s"))]


class Options(Wire):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Name | None = None
    """The file's format, if its content does not show it."""
    time_column: Name | None = None
    """The column of times, by its heading or its number from 1."""
    time_unit: Unit | None = None
    """The unit of the times, such as ms."""
    column: Name | None = None
    """The column or rail that is the whole device's, or the thread, tag, host or direction that is the latency."""
    unit: Unit | None = None
    """The unit of the values, such as mW or us."""
    rate: Hertz | None = None
    """Samples a second, such as 5kHz, for a file without times."""
    voltage: Volts | None = None
    """The supply, such as 3.3V, for a file with current and no power."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark of the whole file."""
    counter_range: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    """The reading at which an energy counter starts again from 0, in the counter's unit."""
    energy: Literal["counter", "per-row"] | None = None
    """Whether a table's column of energy is a running counter, or each row's share since the row before."""
    columns: Annotated[str, Field(min_length=1, max_length=10_000, pattern=r"^[^\x00-\x1f]+$")] | None = None
    """A table's headings, such as "time (s),power (mW)", if it has none or wrong ones."""
    date_order: Literal["ymd", "dmy", "mdy"] | None = None
    """The order of year, month and day in a table's dates."""
    devices: Annotated[int, Field(ge=1, le=64)] | None = None
    """How many devices' rows take turns in a table, if no column tells them apart."""
    longest_step: Seconds | None = None
    """The longest time between a table's rows, such as 5s, that is not a gap."""


def flag(field: str) -> str:
    return "--" + field.replace("_", "-")


def parse_options(given: Mapping[str, object]) -> Options:
    try:
        return Options.model_validate(given)
    except ValidationError as error:
        causes = (f"{flag(str(one['loc'][0]))}: {one['msg'].removeprefix('Value error, ')}" for one in error.errors())
        raise InputError("; ".join(causes)) from None
