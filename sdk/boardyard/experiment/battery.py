"""A battery's capacity, from which the lab works out how long a workload could run on it."""

import math
import re
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from boardyard.documents.tree import quote
from boardyard.errors import InputError
from boardyard.experiment.fields import Label
from boardyard.units import parse_quantity


class Capacity(NamedTuple):
    value: float
    unit: Literal["J", "C"]


def capacity_of(text: str) -> Capacity:
    """`7.4Wh` and `2000mAh at 3.7V` are energies, and `2000mAh` is a charge."""
    amount, *volts = re.split(r"\s+at\s+|@", text[:200], maxsplit=1)
    charge, energy = _positive(amount, "C"), _positive(amount, "J")
    if charge and volts and (energy := charge * _positive(volts[0], "V")) and math.isfinite(energy):
        return Capacity(energy, "J")
    if (charge or energy) and not volts:
        return Capacity(charge, "C") if charge else Capacity(energy, "J")
    raise InputError(f"{quote(text)} is not a battery's capacity such as 2000mAh, 2000mAh at 3.7V, or 7.4Wh")


def _positive(text: str, unit: str) -> float:
    """0 for anything else. A bare number would do for every unit, so it does for none."""
    with suppress(InputError):
        if text.strip()[-1:].isalpha():
            return max(parse_quantity(text, unit), 0)
    return 0


def _checked(text: str) -> str:
    capacity_of(text)
    return text


Battery = Annotated[Label, AfterValidator(_checked), Field(examples=["2000mAh", "2000mAh at 3.7V", "7.4Wh"])]
