"""`boardyard results`, `experiments`, `cancel` and `delete`"""

import sys
import time
from datetime import datetime
from typing import Annotated
from uuid import UUID

import typer

from boardyard import connect
from boardyard.cli.arguments import AnyId, AsJson, look_up, parse_id, show_json
from boardyard.cli.figures import counted, local_time
from boardyard.cli.queue import in_words
from boardyard.cli.report import run_name, show_run
from boardyard.cli.terminal import GAP, Column, printable, screen_width, show_table, tell
from boardyard.cli.waiting import conclude, exit_by, wait_for
from boardyard.errors import InputError
from boardyard.wire.base import State
from boardyard.wire.results import Progress, RunDetail

_SECONDS_TO_STOP = 10
_CHECKS = {True: "passed", False: "failed", None: ""}


def results(
    id: AnyId,
    wait: Annotated[bool, typer.Option("--wait", help="First wait until the experiment has ended.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Show every point, metric and reason.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the results of an experiment, or of one run."""
    with connect() as lab:
        found = look_up(lab, id)
        if wait and not found.state.final:
            wait_for(lab.experiment(found.experiment_id if isinstance(found, RunDetail) else id))
            found = look_up(lab, id)
        if isinstance(found, Progress):
            conclude(lab, lab.experiment(id), as_json=as_json, everything=everything)
            return
        if as_json:
            show_json(found)
        else:
            show_run(found, lab.url)
            if found.waiting:
                tell(in_words(found.waiting))
        exit_by(found.state)


def experiments(
    limit: Annotated[int, typer.Option(min=1, help="How many to list.")] = 20,
    owner: Annotated[str | None, typer.Option(help="Only this user's.")] = None,
    state: Annotated[State | None, typer.Option(help="Only those in this state.")] = None,
    name: Annotated[str | None, typer.Option(help="Only those with this whole name.")] = None,
    since: Annotated[datetime | None, typer.Option(help="Submitted at this local time or later.")] = None,
    until: Annotated[datetime | None, typer.Option(help="Submitted before this local time.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the newest experiments."""
    with connect() as lab:
        found = lab.experiments(limit, owner=owner, state=state, name=name, since=since, until=until)
    if as_json:
        show_json(found)
    elif not found and any((owner, state, name, since, until)):
        tell("No experiment matches.")
    elif not found:
        tell("The lab has no experiments yet. Try: boardyard run examples/compression --wait")
    else:
        columns = [
            Column(["id"], [str(one.id) for one in found]),
            Column(["state"], [one.state for one in found], states=True),
            Column(["passed"], [f"{one.counts.get(State.PASSED, 0)}/{one.total}" for one in found], True),
        ]
        if any(one.checks_passed is not None for one in found):
            columns.append(Column(["checks"], [_CHECKS[one.checks_passed] for one in found], states=True))
        if screen_width() >= 100:
            columns.append(Column(["submitted"], [local_time(one.submitted_at) for one in found]))
        room = screen_width() - sum(column.width + len(GAP) for column in columns)
        longest = max(room, 16) if sys.stdout.isatty() else None
        show_table([*columns, Column(["name"], [printable(one.name, longest) for one in found])])


def cancel(id: AnyId) -> None:
    """Stop an experiment, or one run."""
    with connect() as lab:
        found = look_up(lab, id)
        name = printable(found.name) if isinstance(found, Progress) else f"the run {run_name(found)}"
        if found.state.final:
            tell(f"Nothing to cancel: {name} has already ended as {found.state}.")
            return
        (lab.experiment(id) if isinstance(found, Progress) else lab.run(id)).cancel()
        # A board takes a moment to stop, and the next command of a script should find the run ended.
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while not (ended := look_up(lab, id).state.final) and time.monotonic() < deadline:
            time.sleep(0.1)
        tell(f"Cancelled {name}{'' if ended else '; its boards are still stopping'}.")


def delete(
    id: Annotated[UUID, typer.Argument(metavar="ID", parser=parse_id, help="An experiment's id.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Delete an experiment and all its data."""
    with connect() as lab:
        found = look_up(lab, id)
        if isinstance(found, RunDetail):
            raise InputError(f"{id} is a run, which goes only with its experiment, {found.experiment_id}")
        what = f"{printable(found.name)} with its {counted(found.total, 'run')}"
        if not yes and sys.stdin.isatty() and not typer.confirm(f"Delete {what} for good?", err=True):
            raise typer.Abort
        lab.experiment(id).delete()
        tell(f"Deleted {what}.")
