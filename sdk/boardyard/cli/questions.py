"""What `summary`, `compare` and `history` take."""

from typing import Annotated
from uuid import UUID

import typer

from boardyard.client.lab import Lab
from boardyard.client.submission import Submission
from boardyard.documents.tree import quote
from boardyard.errors import InputError, NotFoundError

Which = Annotated[str, typer.Argument(metavar="ID-or-NAME", help="An experiment's id, or a name for its newest.")]
Metrics = Annotated[
    list[str] | None, typer.Option("--metric", "-m", metavar="NAME", help="Only this metric, or several.")
]
By = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY,...", help="Keep these parameters apart, and pool the others. `board` is one too."),
]
Where = Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Only runs with this value.")]
Battery = Annotated[
    str | None, typer.Option(metavar="CAPACITY", help="For battery_life: 2000mAh, '2000mAh at 3.7V' or 7.4Wh.")
]
Everything = Annotated[bool, typer.Option("--all", help="Show every point, metric and outlier.")]


def experiment_of(lab: Lab, which: str) -> Submission:
    try:
        return lab.experiment(UUID(which.strip()))
    except ValueError:
        if not (which and (found := lab.experiments(1, name=which))):
            advice = "`boardyard experiments` lists the newest"
            raise NotFoundError(f"the lab has no experiment {quote(which, 200)}; {advice}") from None
    return lab.experiment(found[0].id)


def parse_by(by: list[str] | None) -> list[str] | None:
    return [name.strip() for names in by for name in names.split(",")] if by else None


def parse_values(option: str, pairs: list[str] | None) -> dict[str, list[str]]:
    """A key that is given again may have either value."""
    found: dict[str, list[str]] = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not key or not equals:
            raise InputError(f"{option} takes KEY=VALUE, not {quote(pair)}")
        found.setdefault(key, []).append(value)
    return found
