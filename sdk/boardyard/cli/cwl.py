"""`boardyard cwl`: the tool description, and the step that it runs."""

import json
import os
import pwd
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from boardyard import builtin, connect
from boardyard.cli.report import page_url
from boardyard.cli.runs import download_artifact
from boardyard.cli.submitting import parse_pins
from boardyard.cli.terminal import ExitStatus, printable, tell
from boardyard.cli.waiting import wait_for
from boardyard.client.lab import Lab
from boardyard.client.submission import Submission
from boardyard.errors import InputError
from boardyard.wire.base import ParamValue, State
from boardyard.wire.results import Results

TOOL = "examples/workflow/boardyard.cwl"
app = typer.Typer(add_completion=False, rich_markup_mode=None)
_Listed = BeforeValidator(lambda given: given if isinstance(given, list) else [] if given is None else [given])


class _Staged(BaseModel):
    kind: Literal["File", "Directory"] = Field(alias="class")
    path: Path
    basename: str = Field(pattern="^[^/]+$")


class _Inputs(BaseModel):
    """Those of the tool description."""

    experiment: _Staged | str
    files: Annotated[list[_Staged], _Listed] = []
    params: dict[str, _Staged | ParamValue] | None = None
    set: Annotated[list[str], _Listed] = []
    exports: list[str] = []
    run_exports: list[str] = []
    trace: str | None = None
    fetch_artifacts: bool = True
    must_pass: bool = True
    home: Path | None = None


@app.callback(invoke_without_command=True)
def cwl(context: typer.Context) -> None:
    """Print the CWL tool description that makes an experiment a step of a workflow."""
    if context.invoked_subcommand is None:
        typer.echo(builtin.resource(TOOL).read_text(), nl=False)


@app.command(hidden=True)
def step(job: Path) -> None:
    """Run the experiment of a job's inputs, and leave its outputs in the current folder."""
    try:
        inputs = _Inputs.model_validate_json(job.read_bytes())
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"][:2])) or job
        raise InputError(f"the step's input {where} is not as the tool description says; see `boardyard cwl`") from None
    # A runner points HOME at the step's own folder, in which no lab is named.
    os.environ["HOME"] = pwd.getpwuid(os.getuid()).pw_dir
    if inputs.home:
        os.environ["BOARDYARD_HOME"] = str(inputs.home)
    with connect() as lab:
        _check_formats(lab, inputs)
        submission = _submit(lab, inputs)
        tell(page_url(lab.url, submission.id))
        wait_for(submission)
        Path("results.json").write_bytes(document := submission.document())
        results = Results.model_validate_json(document)
        if inputs.must_pass and not results.passed:
            _tell_faults(results)
            raise typer.Exit(ExitStatus.NOT_PASSED)
        Path("cwl.output.json").write_text(json.dumps(_outputs(lab, submission, results, inputs)))


def _check_formats(lab: Lab, inputs: _Inputs) -> None:
    """Before the experiment has taken its hours."""
    formats = lab.export_formats()
    for key, asked, known in (
        ("exports", inputs.exports, [one.name for one in formats if one.of_experiment]),
        ("run_exports", inputs.run_exports, [one.name for one in formats if one.of_run]),
    ):
        if unknown := [name for name in asked if name not in known]:
            raise InputError(f'{key} has no format "{unknown[0]}"; it takes {", ".join(known)}')


def _submit(lab: Lab, inputs: _Inputs) -> Submission:
    """A runner stages each input in a folder of its own, and an experiment's file names its files beside itself."""
    given = inputs.params or {}
    pins: dict[str, Any] = {name: one.path if isinstance(one, _Staged) else one for name, one in given.items()}
    if twice := sorted(pins.keys() & (more := parse_pins(inputs.set)).keys()):
        raise InputError(f'both params and set pin "{twice[0]}"')
    source = inputs.experiment
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for file in [*inputs.files, source] if isinstance(source, _Staged) else inputs.files:
            if Path(file.basename).is_symlink():
                raise InputError(f'two of the step\'s files are called "{file.basename}"; rename one')
            Path(file.basename).symlink_to(file.path)
        return lab.submit(source.basename if isinstance(source, _Staged) else source, set=pins | more)


def _tell_faults(results: Results) -> None:
    faults = [f"run {run.id} {run.state}: {run.reason}" for run in results.runs if run.state is not State.PASSED]
    checks = [f"check {one.name} {one.verdict}: {one.reason}" for one in results.checks if one.verdict != "passed"]
    for line in [*faults[:20], *checks]:
        tell(printable(line))
    tell(f"The experiment did not pass. For all of it: boardyard results {results.id}")


def _outputs(lab: Lab, submission: Submission, results: Results, inputs: _Inputs) -> dict[str, object]:
    (artifacts := Path("runs")).mkdir()
    exported, of_runs = [submission.export(".", format) for format in inputs.exports], []
    for number, result in enumerate(results.runs):
        run = lab.run(result.id)
        for file in run.detail().artifacts if inputs.fetch_artifacts and result.board else ():
            download_artifact(run, file, artifacts / str(number) / file.path)
        if result.state is State.PASSED and not result.warmup:
            for format in inputs.run_exports:
                with run.download(format=format, trace=inputs.trace) as download:
                    of_runs.append(download.save(Path(f"{number}-{download.name}")))
    return {
        "id": submission.id,
        "passed": results.passed,
        "results": _output(Path("results.json")),
        "exported": list(map(_output, exported)),
        "runs_exported": list(map(_output, of_runs)),
        "artifacts": _output(artifacts),
    }


def _output(path: Path) -> dict[str, str]:
    return {"class": "Directory" if path.is_dir() else "File", "location": path.name}
