"""A document as it was written, before a model gives its scalars their types."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from boardyard.errors import Problem

Location = Sequence[str | int]
"""The keys and indices that lead to a value."""


class Bare(str):
    """A scalar that was written without quotes. It stays text, so that `1.10` and `no` lose nothing."""

    __slots__ = ()


class LinedDict(dict[str, Any]):
    def __init__(self) -> None:
        self.lines: dict[str, int] = {}


class LinedList(list[Any]):
    def __init__(self) -> None:
        self.lines: list[int] = []


def put(mapping: dict[str, Any], key: str, value: object) -> None:
    """Add a key that was not written, and so has no line of its own."""
    mapping[key] = value
    if isinstance(mapping, LinedDict):
        mapping.lines.setdefault(key, 1)


@dataclass
class Document:
    data: Any
    filename: str | None = None
    problems: list[Problem] = field(default_factory=list)
    """Those found so far. They did not stop the reading, so that all can be reported at once."""

    def get(self, *keys: str) -> Any:
        """The value under these keys, or None."""
        value = self.data
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def trace(self, location: Location) -> tuple[Location, int | None]:
        """The steps of `location` that exist (Pydantic adds unions' tags), and the last one's line."""
        value, steps, line = self.data, [], 1 if self.filename else None
        for step in location:
            in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
            if in_list or (isinstance(value, dict) and step in value):
                if lines := getattr(value, "lines", None):
                    line = lines[step]
                value = value[step]
                steps.append(step)
        return steps, line

    def complain(self, location: Location, message: str) -> None:
        self.problems.append(Problem(message, self.filename, self.trace(location)[1]))

    def place(self, problems: Sequence[Problem]) -> list[Problem]:
        """Give those that name only a key their file and line."""
        return [
            replace(one, file=self.filename, line=self.trace(_steps(one.key))[1]) if one.key else one
            for one in problems
        ]


def _steps(key: str) -> Location:
    return [int(step) if step.isdecimal() else step for step in key.split(".")]


def quote(text: object, longest: int = 60) -> str:
    """A user's word for a message: in quotes, short, and with whatever cannot be printed escaped."""
    word = str(text)
    word = word if len(word) <= longest else word[:longest] + "…"
    return '"' + "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in word) + '"'
