"""`repeat`: a number of runs for each point, or as many as it takes."""

import re
from typing import Annotated, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, WithJsonSchema, model_validator

from boardyard.documents.validation import describe
from boardyard.experiment.fields import NULLABLE, Count, Label, Section, refuse

FEWEST = 5
"""Fewer runs give no interval."""
USUAL_MAX = 50
_MOST = 1_000_000_000


def _share(value: object) -> float:
    if not (match := re.fullmatch(r"\s*([0-9]*\.?[0-9]+(?:e-?[0-9]+)?)\s*(%?)\s*", str(value)[:100])):
        raise ValueError(f"must be a percentage, such as 2%, not {describe(value)}")
    if not 0 < (share := float(match[1]) / (100 if match[2] else 1)) < 1:
        raise ValueError(f"must be more than 0% and less than 100%, such as 2%, not {describe(value)}")
    return share


class Until(Section):
    """Each point of the grid runs until its median is known this well."""

    until: Annotated[
        float,
        BeforeValidator(_share),
        WithJsonSchema(
            {"type": ["number", "string"], "exclusiveMinimum": 0, "exclusiveMaximum": 1, "examples": ["2%"]},
            mode="validation",
        ),
    ]
    """How far the 95% interval may reach on either side of the median, such as 2%."""
    min: Count = Field(default=FEWEST, ge=FEWEST, le=_MOST)
    """The fewest runs that a point gets."""
    max: Count = Field(default=USUAL_MAX, ge=FEWEST, le=_MOST)
    """The most runs that a point gets."""
    metric: Annotated[Label | None, NULLABLE] = None
    """The metric to watch. Without it, those of the checks, else energy, else duration."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min > self.max:
            refuse([(["min"], f'it is more than "max", which is {self.max:,}')])
        return self


_FIXED = WithJsonSchema({"type": "integer", "minimum": 1, "maximum": _MOST})
Repeat = Annotated[
    Annotated[Count, Field(ge=1, le=_MOST), _FIXED, Tag("fixed")] | Annotated[Until, Tag("adaptive")],
    Discriminator(lambda value: "adaptive" if isinstance(value, dict | Until) else "fixed"),
]
