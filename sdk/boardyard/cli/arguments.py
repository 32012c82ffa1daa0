"""What several commands take."""

from collections.abc import Sequence
from typing import Annotated, Any
from uuid import UUID

import typer
from pydantic import BaseModel
from pydantic_core import to_json

from boardyard.cli.figures import counted
from boardyard.client.lab import Lab
from boardyard.documents.tree import quote
from boardyard.errors import InputError, NotFoundError
lazy from boardyard.wire.results import Progress, RunDetail


def parse_id(text: str) -> UUID:
    try:
        return UUID(text.strip())
    except ValueError:
        raise typer.BadParameter(f"{quote(text)} is not an id; `boardyard experiments` lists some") from None


AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
AnyId = Annotated[UUID, typer.Argument(metavar="ID", parser=parse_id, help="An experiment's id, or a run's.")]
OneRun = Annotated[
    UUID, typer.Argument(metavar="RUN", parser=parse_id, help="A run's id, or that of an experiment with one run.")
]


def look_up(lab: Lab, id: UUID) -> Progress | RunDetail:
    """The experiment or the run that has this id."""
    try:
        return lab.experiment(id).progress()
    except NotFoundError:
        try:
            return lab.run(id).detail()
        except NotFoundError:
            raise NotFoundError(
                f"the lab has no experiment or run {id}; `boardyard experiments` lists the newest"
            ) from None


def one_run(lab: Lab, id: UUID) -> RunDetail:
    """The run that has this id, or the only run of the experiment that has it."""
    found = look_up(lab, id)
    if isinstance(found, RunDetail):
        return found
    if found.total != 1:
        raise InputError(
            f"{id} is an experiment with {counted(found.total, 'run')}; "
            "name one of them (`boardyard results --json` has their ids)"
        )
    return lab.run(lab.experiment(id).results().runs[0].id).detail()


def show_json(document: BaseModel | Sequence[BaseModel] | dict[str, Any]) -> None:
    typer.echo(to_json(document, inf_nan_mode="null"))
