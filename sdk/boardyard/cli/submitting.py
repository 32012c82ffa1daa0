"""`boardyard run`"""

from contextlib import ExitStack
from typing import Annotated

import typer

from boardyard import connect
from boardyard.cli.arguments import AsJson
from boardyard.cli.checks import warn_of_skipped
from boardyard.cli.figures import counted
from boardyard.cli.questions import parse_values
from boardyard.cli.report import page_url
from boardyard.cli.terminal import printable, show, tell
from boardyard.cli.waiting import conclude, wait_for
from boardyard.documents.tree import quote
from boardyard.errors import InputError, UnreachableError
from boardyard.experiment.bundle import check
from boardyard.experiment.values import typed
from boardyard.wire.base import ParamValue

Source = Annotated[
    str,
    typer.Argument(
        metavar="FILE-or-NAME",
        help="An experiment's file, or a built-in one such as examples/compression.",
    ),
]
Pins = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Pin a parameter. KEY=@PATH sends a file or folder, and passes its path on the board.",
    ),
]


def run(
    source: Source,
    pins: Pins = None,
    labels: Annotated[
        list[str] | None,
        typer.Option("--label", metavar="KEY=VALUE", help="Label it for its history, as with its commit."),
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Show progress, and end with the results.")] = False,
    key: Annotated[
        str | None, typer.Option(help="For a day, the same command with this key submits only once.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="ID-or-NAME", help="The experiment that checks with a baseline compare with.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Submit an experiment, and print its id."""
    values = parse_pins(pins or [])
    named = {name: given[-1] for name, given in parse_values("--label", labels).items()}
    with ExitStack() as stack:
        try:
            lab = stack.enter_context(connect())
            submission = lab.submit(source, set=values, labels=named, key=key, baseline=baseline)
        except UnreachableError:
            check(source, values)  # a mistake in the file is worth knowing of without a lab
            raise
        progress = submission.progress()
        tell(f"Submitted {counted(progress.total, 'run')} of {printable(progress.name)}")
        tell(page_url(lab.url, submission.id))
        if values and not (wait and as_json):  # which warns at its end
            warn_of_skipped(submission.results(runs=False).skipped_checks)
        if wait:
            wait_for(submission)
            tell()
            conclude(lab, submission, as_json=as_json)
        elif as_json:
            typer.echo(submission.document())
        else:
            show(str(submission.id))


def parse_pins(pins: list[str]) -> dict[str, ParamValue]:
    values: dict[str, ParamValue] = {}
    for pin in pins:
        key, equals, text = pin.partition("=")
        if not key or not equals:
            raise InputError(f"--set takes KEY=VALUE, not {quote(pin)}")
        if key in values:
            raise InputError(f"--set has {quote(key)} twice; for several values, list them in the file's params")
        values[key] = typed(text)
    return values
