"""Numbers, times and counts as a person reads them."""

from collections.abc import Mapping
from datetime import datetime

from boardyard import prefixes
from boardyard.cli.terminal import printable
from boardyard.experiment.values import as_text
from boardyard.wire.base import ParamValue, State


def with_prefix(value: float | None, unit: str) -> str:
    return printable(prefixes.with_prefix(value, unit))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tally(counts: Mapping[State, int]) -> str:
    """`7 passed, 1 failed, 2 running`"""
    order = sorted(State, key=lambda state: (not state.final, state is State.QUEUED))
    return ", ".join(f"{counts[state]:,} {state}" for state in order if counts.get(state))


def shown_value(value: ParamValue, longest: int = 24) -> str:
    return printable(as_text(value), longest) or '""'


def point_name(params: Mapping[str, ParamValue]) -> str:
    return " ".join(f"{printable(name)}={shown_value(value)}" for name, value in params.items())


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
