"""A check's bounds: numbers with any unit, such as 5 mJ, 110% or 2 nJ/B."""

import math
import re
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, WithJsonSchema

from boardyard.documents.tree import quote
from boardyard.documents.validation import describe
from boardyard.units import parse_quantity, to_si

_NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_WRITTEN = re.compile(rf"({_NUMBER})\s*((?:1/|[^\d\s.,_+-])[^\x00-\x1f\x7f]{{0,39}})?")
_SEVERAL_TERMS = re.compile(r"[0-9.]+\s*[a-z]+\s*[0-9].*")
_OF_THE_LAB = {
    **dict.fromkeys(("energy", "energy_per_call", "energy_per_item"), "J"),
    **dict.fromkeys(("energy_above_idle", "energy_above_idle_per_call"), "J"),
    **dict.fromkeys(("duration", "battery_life"), "s"),
    **dict.fromkeys(("current", "peak_current"), "A"),
    "power": "W",
    "charge": "C",
}


class Quantity(NamedTuple):
    value: float
    """In SI base form."""
    unit: str | None
    """None for a bare number, which takes the unit of whatever it bounds."""

    def fits(self, unit: str) -> bool:
        return self.unit is None or self.unit == unit or {self.unit, unit} in ({"Hz", "1/s"}, {"", "1"})


def quantity(written: float | str) -> Quantity:
    if not isinstance(written, str):
        return Quantity(written, None)
    if not (match := _WRITTEN.fullmatch(text := written.strip())):
        raise ValueError(f"{quote(written)} is not a number with a unit, such as 0.5, 110% or 20 mJ")
    if match[2] is None:
        return Quantity(float(match[1]), None)
    if _SEVERAL_TERMS.fullmatch(text) and "/" not in text and not re.search(r"[0-9.][eE][-+]?[0-9]", text):
        return Quantity(parse_quantity(text, "s"), "s")
    factor, unit = (1.0, "") if match[2] in ("x", "×") else to_si(match[2])
    return Quantity(float(f"{float(match[1]) * factor:.15g}"), unit)


def unit_of(metric: str, bound: Quantity) -> str | None:
    """Where its name tells. A workload may have a `tx.power` of its own in dBm, so there only a mix-up counts."""
    own, _, last = metric.rpartition("/")[2].rpartition(".")
    return _OF_THE_LAB.get(last) if not own or bound.unit in _OF_THE_LAB.values() else None


def _bound(value: object) -> float | str:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or len(text := str(value)) > 100:
        raise ValueError(f"must be a number with a unit, such as 0.5, 110% or 20 mJ, not {describe(value)}")
    if not math.isfinite((found := quantity(text)).value):
        raise ValueError(f"{quote(text)} is too large")
    return found.value if found.unit is None else text


Bound = Annotated[
    float | str,
    BeforeValidator(_bound),
    WithJsonSchema(
        {"type": ["number", "string"], "pattern": r"^\s*[-+0-9.]", "examples": [0.5, "110%", "20 mJ"]},
        mode="validation",
    ),
]
"""Kept as it was written; `quantity` reads it."""
