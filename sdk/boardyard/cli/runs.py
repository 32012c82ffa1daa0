"""`boardyard logs` and `artifacts`"""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from boardyard import connect
from boardyard.cli.arguments import AnyId, AsJson, OneRun, look_up, one_run, show_json
from boardyard.cli.builds import BuildLogs
from boardyard.cli.figures import with_prefix
from boardyard.cli.report import run_name
from boardyard.cli.terminal import Column, bold, copy_log, printable, show, show_table, tell
from boardyard.client.run import Run
from boardyard.client.submission import Submission
from boardyard.durable import replacing
from boardyard.errors import BoardyardError, InputError
from boardyard.wire.base import File, State
from boardyard.wire.results import Progress


def logs(
    id: AnyId,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing until the end.")] = False,
    role: Annotated[str | None, typer.Option(help="Only the log of this role.")] = None,
) -> None:
    """Print a run's log, or those of all runs of an experiment. Its builds' logs go to standard error."""
    with connect() as lab:
        found = look_up(lab, id)
        runs = lab.experiment(id).results().runs if isinstance(found, Progress) else [found]
        begun = [run for run in runs if run.board or run.state in (State.PASSED, State.FAILED, State.BROKEN)]
        if isinstance(found, Progress) or not found.board:
            submission = lab.experiment(id if isinstance(found, Progress) else found.experiment_id)
            built = _show_builds(submission, follow=follow)
        else:
            built = False
        if not (begun or built or follow):
            tell("There is no log, because nothing has run.")
        for run in runs if follow and not found.state.final else begun:
            heading = f"{run.id} {run_name(run)}" if len(runs) > 1 else ""
            if role is None and run.roles:
                _show_roles(lab.run(run.id), run.roles, heading, follow=follow)
                continue
            _show_log(lab.run(run.id).log(follow, role), heading)
            if role is None and not run.board:  # Only now are its roles known, and that log was the first one's.
                _show_roles(lab.run(run.id), [*lab.run(run.id).detail().roles][1:], heading, follow=follow)


def _show_roles(run: Run, roles: Iterable[str], heading: str, *, follow: bool) -> None:
    for role in roles:
        _show_log(run.log(follow, role), f"{heading}: {role}" if heading else role)


def _show_log(blocks: Iterator[bytes], heading: str) -> None:
    if heading:
        show(bold(f"==> {heading} <=="))
    if not copy_log(blocks) and heading:
        show()


def _show_builds(submission: Submission, *, follow: bool) -> bool:
    """Whether it has any. They are asked for once a board is there, which `follow` waits for."""
    builds = submission.builds()
    if follow and not builds:
        for progress in submission.watch():
            if not progress.use or (builds := submission.builds()):
                break
    BuildLogs(submission).show(builds, follow=follow)
    return bool(builds)


def artifacts(
    id: OneRun,
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Download them into this folder.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List or download the files that a run left in artifacts/."""
    with connect() as lab:
        found = one_run(lab, id)
        if to is not None:
            for file in [file for file in found.artifacts if _is_wanted(file, to / file.path)]:
                download_artifact(lab.run(found.id), file, to / file.path)
    if as_json:
        show_json(found.artifacts)
    elif not found.artifacts:
        tell(f"The run has no artifacts{'' if found.state.final else ' yet'}.")
    else:
        sizes = [with_prefix(float(file.size), "B") for file in found.artifacts]
        paths = [printable(str((to or Path()) / file.path)) for file in found.artifacts]
        show_table([Column(["size"], sizes, True), Column(["file"], paths)])


def _is_wanted(file: File, target: Path) -> bool:
    """False if it is there already. Runs have artifacts of the same names, so none is ever overwritten."""
    if not target.exists():
        return True
    with target.open("rb") as present:
        if hashlib.file_digest(present, "sha256").hexdigest() != file.sha256:
            raise InputError(f"{target} exists with other content; move it, or choose another folder")
    return False


def download_artifact(run: Run, file: File, target: Path) -> None:
    digest = hashlib.sha256()
    with replacing(target) as output:
        for block in run.artifact(file.path):
            output.write(block)
            digest.update(block)
        if digest.hexdigest() != file.sha256:
            raise BoardyardError(f"{file.path} arrived damaged; try again")
