"""`boardyard import`"""

import inspect
import signal
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer
lazy from rich import progress as bars
lazy from rich.console import Console

from boardyard import connect
from boardyard.cli.arguments import AsJson
from boardyard.cli.figures import with_prefix
from boardyard.cli.questions import parse_values
from boardyard.cli.report import page_url
from boardyard.cli.terminal import Column, bold, coloured, printable, screen_width, show, show_table, tell
from boardyard.cli.waiting import exit_by
from boardyard.client.crates import is_crate
from boardyard.errors import InputError
from boardyard.readers.options import Options, flag
from boardyard.wire.results import RunResult
lazy from boardyard.cli.reproducing import show_imported


def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False, help="Gzipped or not.")],
    name: Annotated[str | None, typer.Option(help="Of the experiment; by default the file's.")] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option("--label", metavar="KEY=VALUE", help="Label it for its history, as with its commit."),
    ] = None,
    repeats: Annotated[bool, typer.Option("--repeats", help="The files are repeats of one measurement.")] = False,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Store the files of a meter or a tool as the runs of one experiment.

    The format is recognised by content. If any file is refused, nothing is stored. A crate that a lab
    exported becomes its experiment again.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that what is staged is dropped at once
    given = {option: value for option, value in options.items() if value is not None}
    named = {key: values[-1] for key, values in parse_values("--label", labels).items()}
    if crates := list(filter(is_crate, files)):
        if len(files) > 1 or name or named or repeats or given:
            raise InputError(f"{crates[0]} is a crate, which is imported unchanged; give it alone, with no options")
        with connect() as lab:
            with _bar() as progress:
                imported = lab.import_crate(crates[0], progress)
            show_imported(lab, imported, as_json=as_json)
        return
    with connect() as lab:
        with _bar() as progress:
            experiment = lab.import_files(
                *files, name=name, labels=named, repeats=repeats, progress=progress, wait=False, **given
            )
        try:
            results = experiment.wait().results()
        except KeyboardInterrupt:
            tell(f"\nThe files are stored whole. For their figures:\n  boardyard results {experiment.id} --wait")
            raise typer.Abort from None
        if as_json:
            for run in results.runs:
                for note in run.notes:
                    tell(printable(f"{run.conditions.get('file', run.id)}: {note}"))
            typer.echo(experiment.document())
        else:
            for run in results.runs:
                _show_file(run)
            show(page_url(lab.url, results.id))
        exit_by(results.state)


def _show_file(run: RunResult) -> None:
    show(f"{bold(printable(str(run.conditions.get('file', run.id))))}: {coloured(run.state)}")
    for note in filter(None, (run.reason, *run.notes)):
        show(textwrap.fill(printable(note), screen_width(), initial_indent="  ", subsequent_indent="    "))
    show()
    if traces := run.traces:
        show_table(
            [
                Column(["trace"], [printable(one.name, 40) for one in traces]),
                Column(["samples"], [f"{one.count:,}" for one in traces], True),
                Column(["duration"], [with_prefix(one.duration or None, "s") for one in traces], True),
                *(
                    Column([key], [printable(with_prefix(getattr(one, key), one.unit)) for one in traces], True)
                    for key in ("mean", "p50", "p99", "max")
                ),
                Column(["gaps"], [f"{one.gaps:,}" for one in traces], True),
            ]
        )
        show()
    if totals := {name: run.metrics[name] for name in ("energy", "charge") if name in run.metrics}:
        show(", ".join(f"{name} {with_prefix(metric.value, metric.unit)}" for name, metric in totals.items()) + "\n")


@contextmanager
def _bar() -> Iterator[Callable[[int, int], None]]:
    """In a pipe or a log, a line for each tenth of a long import."""
    if not sys.stderr.isatty():
        yield _Lines().show
        return
    columns = (bars.BarColumn(30), bars.DownloadColumn(), bars.TransferSpeedColumn(), bars.TimeRemainingColumn())
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=None)
        yield lambda read, total: bar.update(task, completed=read, total=total)


class _Lines:
    _FEWEST_BYTES = 100_000_000

    def __init__(self) -> None:
        self._tenths = 0

    def show(self, read: int, total: int) -> None:
        if total >= self._FEWEST_BYTES and (tenths := 10 * read // total) > self._tenths:
            self._tenths = tenths
            tell(f"[{'#' * tenths:-<10}] {tenths * 10}% of {total / 1e6:,.0f} MB")


def _with_a_flag_for_each_option(command: Callable[..., None]) -> inspect.Signature:
    *own, _ = inspect.signature(command).parameters.values()
    flags = [
        inspect.Parameter(
            option,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                bool | None if field.annotation is bool else str | None,
                typer.Option(flag(option), help=field.description),
            ],
        )
        for option, field in Options.model_fields.items()
    ]
    return inspect.Signature([*own, *flags])


import_files.__signature__ = _with_a_flag_for_each_option(import_files)  # type: ignore[attr-defined]
