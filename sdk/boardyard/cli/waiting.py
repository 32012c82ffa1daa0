"""Waiting for an experiment with its progress on standard error, and ending with its results."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import typer
from pydantic_core import to_json
lazy from rich import progress as bars
lazy from rich.console import Console

from boardyard.cli.builds import BuildLogs
from boardyard.cli.checks import warn_of_skipped
from boardyard.cli.figures import tally
from boardyard.cli.medians import MOST_ROWS
from boardyard.cli.queue import in_words
from boardyard.cli.report import show_results
from boardyard.cli.terminal import ExitStatus, tell
from boardyard.client.lab import Lab
from boardyard.client.submission import Submission
from boardyard.errors import UnreachableError
from boardyard.wire.base import State, Wire
from boardyard.wire.checks import CheckResult, SkippedCheck
from boardyard.wire.results import Progress

_SECONDS_BETWEEN_LINES = 5


class _Outcome(Wire):
    """Of a results document, without the cost of building its runs."""

    state: State
    checks: list[CheckResult]
    skipped_checks: Sequence[SkippedCheck] = ()


def wait_for(submission: Submission) -> None:
    try:
        changes = submission.watch(every=_SECONDS_BETWEEN_LINES)
        (_draw_bar if sys.stderr.isatty() else _write_lines)(changes, BuildLogs(submission), _Status(submission))
    except KeyboardInterrupt:
        tell("\nThe experiment goes on in the lab. To wait again, or to stop it:")
        tell(f"  boardyard results {submission.id} --wait\n  boardyard cancel {submission.id}")
        raise typer.Abort from None
    except UnreachableError as error:
        advice = f"When the lab is back:\n  boardyard results {submission.id} --wait"
        raise UnreachableError(f"{error}\n{advice}") from None


def conclude(
    lab: Lab, submission: Submission, *, as_json: bool, everything: bool = False, more: dict[str, Any] | None = None
) -> None:
    """`more` has keys for the JSON document."""
    if as_json:
        document = submission.document()
        typer.echo(document[:-1] + b"," + to_json(more)[1:] if more else document)
        outcome = _Outcome.model_validate_json(document)
        warn_of_skipped(outcome.skipped_checks)
        exit_by(outcome.state, outcome.checks)
    else:
        results = submission.results()
        summary = submission.summary(main=not everything, limit=None if everything else MOST_ROWS)
        show_results(results, summary, lab.url, everything=everything)
        exit_by(results.state, results.checks)


def exit_by(state: State, checks: Sequence[CheckResult] = ()) -> None:
    if (state.final and state is not State.PASSED) or any(check.verdict != "passed" for check in checks):
        raise typer.Exit(ExitStatus.NOT_PASSED)


class _Status:
    """The counts of an experiment's runs or, while none of them runs, why the next does not."""

    def __init__(self, submission: Submission) -> None:
        self._submission, self._due, self._why = submission, 0.0, ""

    def of(self, progress: Progress) -> str:
        queued = progress.counts.get(State.QUEUED)
        if not queued or progress.counts.get(State.RUNNING):
            self._why = ""
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + 1
            with suppress(UnreachableError):  # the wait itself outlasts a restart of the lab
                self._why = next(map(in_words, self._submission.queue()), "")
        counts = "" if self._why and queued == progress.total else tally(progress.counts)
        return "; ".join(filter(None, (counts, self._why)))


def _write_lines(changes: Iterator[Progress], builds: BuildLogs, status: _Status) -> None:
    due, last = 0.0, None
    for progress in changes:
        if unseen := builds.due(progress):
            builds.show(unseen, follow=True)
        elif time.monotonic() >= due and (line := status.of(progress)) != last and not progress.state.final:
            tell(line)
            due, last = time.monotonic() + _SECONDS_BETWEEN_LINES, line


def _draw_bar(changes: Iterator[Progress], builds: BuildLogs, status: _Status) -> None:
    words = bars.TextColumn("{task.description}", markup=False)
    columns = (bars.BarColumn(20), bars.MofNCompleteColumn(), bars.TimeElapsedColumn(), words)
    # Few redraws: on a local board this process shares the processor with what is being measured.
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2) as bar:
        task = bar.add_task("", total=None)
        for progress in changes:
            if unseen := builds.due(progress):
                bar.stop()
                builds.show(unseen, follow=True)
                bar.start()
            done = sum(count for state, count in progress.counts.items() if state.final)
            bar.update(task, description=status.of(progress), completed=done, total=progress.total)
