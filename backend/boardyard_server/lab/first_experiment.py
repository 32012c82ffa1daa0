"""The experiment that a new demo lab runs, so that its dashboard has something to show."""

import time
from collections.abc import Callable

from boardyard.cli.terminal import printable
from boardyard.client.lab import Lab
from boardyard.client.submission import Submission
from boardyard.errors import DiskFullError, InputError, UnreachableError
from boardyard_server.lab.layout import Layout

NAME = "examples/compression"


def submit_if_new(layout: Layout, lab: Lab, say: Callable[[str], None]) -> Submission | None:
    """A lab whose experiments have all been deleted is not new, hence the mark."""
    if layout.first_experiment_mark.exists():
        return None
    try:
        submission = None if lab.experiments(1) else lab.submit(NAME)
    except (InputError, DiskFullError) as error:  # A limit is set low, say. The lab is of use all the same.
        say(f"The lab refused {NAME}: {error}")
        return None
    layout.first_experiment_mark.touch()
    return submission


def outcome(submission: Submission) -> str:
    """Wait for the experiment, through restarts of the API, and say how it ended."""
    while True:
        try:
            results = submission.wait().results()
            break
        except UnreachableError:
            time.sleep(1)
    passed = sum(run.state == "passed" for run in results.runs)
    lines = [f"The first experiment, {NAME}, {results.state}: {passed} of {len(results.runs)} runs passed."]
    lines += sorted({f"  {printable(run.reason)}" for run in results.runs if run.reason})
    lines += [f"  {one.name}: {one.verdict}; {one.reason}" for one in results.checks if one.verdict != "passed"]
    lines.append(f"See it on the dashboard, or with: boardyard results {results.id}")
    return "\n".join(lines)
