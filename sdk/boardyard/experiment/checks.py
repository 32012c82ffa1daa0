"""`checks`: what an experiment's figures must be for it to pass."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from boardyard.documents.tree import Location, quote
from boardyard.experiment.bounds import Bound, Quantity, quantity, unit_of
from boardyard.experiment.fields import NULLABLE, Label, ParamName, Section, refuse
from boardyard.experiment.rules import Selection
from boardyard.sources import Source

_MOST_CHECKS = 100


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


class Reference(Section):
    """A published figure, shown beside the result. It decides nothing."""

    value: Bound
    """In the unit of the bounds."""
    label: Label
    """Where it is from, such as "Table 2 of the paper"."""


class Check(Section):
    """Bounds on a metric's median at points of the grid, or on the ratio of two medians."""

    name: Label
    """What results call it."""
    metric: Label
    """Such as energy, compress.duration or latency.p99."""
    per: Annotated[Label | None, NULLABLE] = None
    """Another metric of the same run, by which this one is divided."""
    of: Selection = Field(default={})
    """The points that must pass, such as {level: 1}. Without it, all must."""
    over: Selection = Field(default={})
    """Makes it a ratio: each point is divided by the one that has these values in place of its own."""
    baseline: Annotated[Label | None, NULLABLE] = None
    """The id or name of an experiment. Makes it a ratio: each point is divided by that experiment's."""
    total: Annotated[list[ParamName], BeforeValidator(_listed, json_schema_input_type=ParamName | list[ParamName])] = (
        Field(default=[], max_length=100)
    )
    """Axes to sum over, repeat by repeat. With per, it is the ratio of the two sums."""
    at_least: Annotated[Bound | None, NULLABLE] = None
    """Such as 2 or 20 mJ. A bare number is in SI base form."""
    at_most: Annotated[Bound | None, NULLABLE] = None
    """Such as 0.5, 110% or 20 mJ. A bare number is in SI base form."""
    every_run: bool = False
    """Tests each run and not the median. It needs no interval, so one repeat is enough."""
    source: Annotated[Source | None, NULLABLE] = None
    """Figures from a weaker source than this fail."""
    reference: Annotated[Reference | None, NULLABLE] = None
    """A published figure and its label."""
    skip: Annotated[Label | None, NULLABLE] = None
    """Why the check is left out. Results list it as skipped. --set fills this in if it pins the check's points away."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError('it has no bound; add "at_most" or "at_least"')
        refuse([*self._keys_at_odds(), *self._units_at_odds()])
        return self

    @property
    def is_ratio(self) -> bool:
        return bool(self.over or self.baseline)

    @property
    def metrics(self) -> list[str]:
        return [self.metric, self.per] if self.per else [self.metric]

    @property
    def quantities(self) -> dict[str, Quantity]:
        """Those that it has of `at_least`, `at_most` and `reference`."""
        given = {"at_least": self.at_least, "at_most": self.at_most}
        given["reference"] = self.reference.value if self.reference else None
        return {key: quantity(value) for key, value in given.items() if value is not None}

    def _keys_at_odds(self) -> Iterator[tuple[Location, str]]:
        if self.every_run and self.baseline:
            yield ["every_run"], '"baseline" makes it a ratio of medians; remove one'
        if self.per == self.metric:
            yield ["per"], "a metric divided by itself is always 1; name another"
        for name, values in self.over.items():
            if name in self.total:
                yield ["over", name], '"total" sums over this axis, on both sides; choose its values under "of"'
            elif len(values) > 1:
                yield ["over", name], "a ratio has one denominator; give one value, or write a check for each"

    def _units_at_odds(self) -> Iterator[tuple[Location, str]]:
        given, first = self.quantities, None
        for key, one in given.items():
            known = None if self.per else unit_of(self.metric, one)
            if self.is_ratio and not one.fits(""):
                yield [key], "a ratio has no unit; write a plain number such as 0.5, or 110%"
            elif not self.is_ratio and known and not one.fits(known):
                yield [key], f"{quote(self.metric)} is in {known}, and this is {_in(one)}"
            elif first and not one.fits(given[first].unit or ""):
                yield [key], f'it is {_in(one)}, and "{first}" is {_in(given[first])}'
            elif one.unit is not None:
                first = first or key
        if {"at_least", "at_most"} <= given.keys() and given["at_least"].value > given["at_most"].value:
            yield ["at_least"], 'it is more than "at_most", so nothing could pass'


def _in(one: Quantity) -> str:
    return f"in {quote(one.unit)}" if one.unit else "a plain ratio"


Checks = Annotated[list[Check], Field(max_length=_MOST_CHECKS)]
