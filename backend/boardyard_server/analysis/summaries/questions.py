"""The query parameters that summaries, comparisons and histories share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query

from boardyard.documents.tree import quote
from boardyard.errors import InputError
from boardyard.experiment.battery import Capacity, capacity_of

Pairs = Annotated[
    list[str] | None, Query(max_length=1000, description="`name=value`. A name that is given again may have either.")
]
Battery = Annotated[
    str | None,
    Query(max_length=200, description="A capacity such as `2000mAh` or `7.4Wh`, in place of the experiment's."),
]


def parse_pairs(parameter: str, pairs: Sequence[str] | None) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not name or not equals or "\0" in pair:
            raise InputError(f'"{parameter}" takes NAME=VALUE, not {quote(pair)}')
        found.setdefault(name, []).append(value)
    return found


def parse_battery(text: str | None) -> Capacity | None:
    return None if text is None else capacity_of(text)


@dataclass(frozen=True)
class Question:
    metrics: Sequence[str]
    main: bool
    by: Sequence[str] | None
    where: dict[str, list[str]]
    battery: Capacity | None


def _question(
    metric: Annotated[list[str] | None, Query(max_length=1000, description="Without any, all of them.")] = None,
    main: Annotated[bool, Query(description="Without `metric`, only the ten main ones.")] = False,
    by: Annotated[
        list[str] | None,
        Query(max_length=200, description="Parameters to keep apart; the others are pooled. Empty, it pools all."),
    ] = None,
    where: Pairs = None,
    battery: Battery = None,
) -> Question:
    names = None if by is None else [name for name in by if name]
    return Question(metric or [], main, names, parse_pairs("where", where), parse_battery(battery))


TheQuestion = Annotated[Question, Depends(_question)]
