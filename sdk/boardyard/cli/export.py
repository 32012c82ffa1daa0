"""`boardyard export`"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
lazy from rich import progress
lazy from rich.console import Console

from boardyard import connect
from boardyard.cli.arguments import AnyId, AsJson, look_up, show_json
from boardyard.cli.figures import with_prefix
from boardyard.cli.terminal import copy_log, printable, tell
from boardyard.client.exports import Download
from boardyard.errors import InputError
from boardyard.wire.results import Progress, RunDetail
lazy from boardyard.cli.waiting import wait_for

_FORMATS = "csv, parquet, junit, bencher, bencher-v1, html, svg, pdf or crate; of a run, csv, parquet, hdr or perfetto."


def export(
    id: AnyId,
    format: Annotated[str | None, typer.Option("--format", "-f", metavar="NAME", help=_FORMATS)] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, whose suffix can name the format, or a folder."),
    ] = None,
    trace: Annotated[str | None, typer.Option(metavar="NAME", help="The samples of this trace.")] = None,
    start: Annotated[float | None, typer.Option(metavar="SECONDS", help="From this time of the run.")] = None,
    stop: Annotated[float | None, typer.Option(metavar="SECONDS", help="To just before this time.")] = None,
    points: Annotated[int | None, typer.Option(metavar="N", help="perfetto: reduce traces to N buckets.")] = None,
    plot: Annotated[int | None, typer.Option(metavar="N", help="svg, pdf: which of the plots.")] = None,
    conditions: Annotated[bool, typer.Option("--conditions", help="Add a column for each condition.")] = False,
    warmup: Annotated[bool, typer.Option("--warmup", help="Include the warm-up runs.")] = False,
    wait: Annotated[bool, typer.Option("--wait", help="First wait until the experiment has ended.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write an experiment's runs or a run's trace as CSV, or in another tool's format."""
    piped = output == Path("-")
    if piped and as_json:
        raise InputError("--json and --output - both need standard output; name a file")
    output = None if piped else output
    with connect() as lab:
        found = look_up(lab, id)
        if not found.state.final:
            if wait:
                wait_for(lab.experiment(found.experiment_id if isinstance(found, RunDetail) else id))
            else:
                tell(f"It is still {found.state}, so this is only what is there now. --wait waits for the end.")
        subject = lab.experiment(id) if isinstance(found, Progress) else lab.run(id)
        span = {"trace": trace, "start": start, "stop": stop, "points": points}
        with subject.download(output, format, **span, plot=plot, conditions=conditions, warmup=warmup) as download:
            if piped or not (output or as_json or (sys.stdout.isatty() and not download.is_text)):
                copy_log(download.pieces)
                return
            saved = replace(download, pieces=_with_progress(download)).save(output or Path())
    size = saved.stat().st_size
    if as_json:
        show_json({"path": printable(str(saved)), "format": download.format, "size": size})
    elif saved.is_file():
        tell(f"Wrote {printable(str(saved))} ({download.format}, {with_prefix(float(size), 'B')}).")


def _with_progress(download: Download) -> Iterator[bytes]:
    if not sys.stderr.isatty():
        yield from download.pieces
        return
    columns = (progress.SpinnerColumn(), progress.FileSizeColumn(), progress.TransferSpeedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        for piece in download.pieces:
            bar.advance(task, len(piece))
            yield piece
