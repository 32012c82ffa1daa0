"""`boardyard plots`"""

from pathlib import Path
from typing import Annotated

import typer

from boardyard import connect
from boardyard.cli.arguments import AnyId, AsJson, look_up, show_json
from boardyard.cli.terminal import Column, printable, show_table, tell
from boardyard.errors import InputError
from boardyard.wire.plots import Picture
from boardyard.wire.results import RunDetail


def plots(
    id: AnyId,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FOLDER", help="Save each plot as a file in this folder.")
    ] = None,
    format: Annotated[Picture | None, typer.Option("--format", "-f", help="Of those files; svg by default.")] = None,
    as_json: AsJson = False,
) -> None:
    """List an experiment's plots, print their data as JSON, or save them as SVG or PDF."""
    if format and not output:
        raise InputError("--format is that of the files in --output; name a folder")
    with connect() as lab:
        found = look_up(lab, id)
        experiment = lab.experiment(found.experiment_id if isinstance(found, RunDetail) else id)
        data = [experiment.plot(entry.number) for entry in experiment.plots()]
        if output and data:
            output.mkdir(parents=True, exist_ok=True)
        saved = [experiment.export(output, format or "svg", plot=plot.number) for plot in data if output]
    if as_json:
        show_json(data)
    elif not data:
        tell('The experiment has no plots: it lacks the key "plots", and no run has given a default one.')
    else:
        columns = [
            Column(["Plot"], [str(plot.number) for plot in data], align_right=True),
            Column(["Kind"], [plot.kind for plot in data]),
            Column(["Title"], [printable(plot.title, 60) for plot in data]),
        ]
        show_table([*columns, *([Column(["File"], [printable(str(path)) for path in saved])] if saved else [])])
        for plot in data:
            for note in plot.notes:
                tell(f"Plot {plot.number}: {printable(note)}")
