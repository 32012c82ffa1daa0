"""How `params`, `include` and `exclude` are written."""

from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from boardyard.experiment.fields import Axis, ParamName
from boardyard.experiment.grid import BOARD
from boardyard.experiment.roles import Board

_MOST_PARAMS = 100
_MOST_RULES = 1000


def _count_before_looking_at_each(value: object) -> object:
    if isinstance(value, dict) and len(value) > _MOST_PARAMS:
        raise ValueError(f"{len(value):,} parameters are more than the limit of {_MOST_PARAMS}")
    return value


def _label(value: object) -> object:
    if isinstance(value, dict):
        with suppress(ValidationError):  # it is then refused as a value
            return Board.model_validate(value).label
    return value


def _board_by_label(rule: object) -> object:
    """A rule may also spell a board as the list under `board` does."""
    if isinstance(rule, dict) and isinstance(given := rule.get(BOARD), dict | list):
        return {**rule, BOARD: list(map(_label, given)) if isinstance(given, list) else _label(given)}
    return rule


def _describe_rule(schema: dict[str, Any]) -> None:
    # A key must satisfy `patternProperties` as well as `properties`, so the pattern has to leave the board out.
    ((pattern, axis),) = schema["patternProperties"].items()
    board = {"anyOf": [axis["anyOf"][0], Board.model_json_schema()]}
    schema["patternProperties"] = {f"^(?!{BOARD}$){pattern.removeprefix('^')}": axis}
    schema["properties"] = {BOARD: {"anyOf": [*board["anyOf"], {"type": "array", "items": board, "minItems": 1}]}}
    schema.update(additionalProperties=False, maxProperties=_MOST_PARAMS)


Params = Annotated[
    dict[ParamName, Axis],
    Field(json_schema_extra={"additionalProperties": False, "maxProperties": _MOST_PARAMS}),
    BeforeValidator(_count_before_looking_at_each),
]
_Rule = Annotated[
    dict[ParamName, Axis],
    Field(min_length=1, json_schema_extra=_describe_rule),
    BeforeValidator(_board_by_label),
    BeforeValidator(_count_before_looking_at_each),
]
Selection = Annotated[
    dict[ParamName, Axis],
    Field(json_schema_extra=_describe_rule),
    BeforeValidator(_board_by_label),
    BeforeValidator(_count_before_looking_at_each),
]
"""A rule that may be empty, and then picks every point."""
Rules = Annotated[list[_Rule], Field(max_length=_MOST_RULES)]
