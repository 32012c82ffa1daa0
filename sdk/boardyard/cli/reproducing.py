"""`boardyard rerun` and `differences`, and what `import` does with a crate."""

import textwrap
from typing import Annotated
from uuid import UUID

import typer

from boardyard import connect
from boardyard.cli.arguments import AsJson, look_up, parse_id, show_json
from boardyard.cli.figures import counted
from boardyard.cli.report import page_url
from boardyard.cli.terminal import printable, screen_width, show, tell
from boardyard.cli.waiting import conclude, wait_for
from boardyard.client.lab import Lab
from boardyard.client.submission import Submission
from boardyard.errors import InputError, NotFoundError
from boardyard.wire.reproducing import Differences, ImportedCrate, Seen
from boardyard.wire.results import RunDetail

ExperimentId = Annotated[UUID, typer.Argument(metavar="ID", parser=parse_id, help="An experiment's id.")]
_SHOWN, _LONGEST = 6, 60


def rerun(
    id: ExperimentId,
    wait: Annotated[bool, typer.Option("--wait", help="End with the results, and the conditions that differ.")] = False,
    key: Annotated[
        str | None, typer.Option(help="For a day, the same command with this key submits only once.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run an experiment again with the same files, builds, order and seed, and print the new id."""
    with connect() as lab:
        submission = _experiment(lab, id).rerun(key=key)
        progress = submission.progress()
        tell(f"Submitted {counted(progress.total, 'run')} of {printable(progress.name)}, as in {id}")
        tell(page_url(lab.url, submission.id))
        if not wait:
            tell(f"For the conditions that differ, once it has run:\n  boardyard differences {submission.id}")
            typer.echo(submission.document() if as_json else submission.id)
            return
        wait_for(submission)
        tell()
        more = {}
        try:
            found = submission.differences()
            show("\n".join([*_in_words(found), ""]), err=as_json)
            more = found.model_dump(mode="json")
        except NotFoundError as error:  # the original was deleted meanwhile, and the results still count
            tell(printable(str(error)))
        conclude(lab, submission, as_json=as_json, more=more)


def differences(
    id: ExperimentId,
    against: Annotated[
        UUID | None, typer.Option(metavar="ID", parser=parse_id, help="Any experiment, in place of the original.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the conditions in which a rerun differs from its original."""
    with connect() as lab:
        found = _experiment(lab, id).differences(against)
    if as_json:
        show_json(found)
    else:
        show("\n".join(_in_words(found)))


def show_imported(lab: Lab, imported: ImportedCrate, *, as_json: bool) -> None:
    what = f"{printable(imported.experiment.name)} by {printable(imported.author)}"
    if imported.created:
        tell(f"Imported {what}, with {counted(imported.experiment.total, 'run')}.")
    else:
        tell(f"The lab has {what} already, so nothing has changed.")
    experiment = lab.experiment(imported.experiment.id)
    if as_json:
        typer.echo(experiment.document())
    else:
        tell(page_url(lab.url, experiment.id))
        show(experiment.id)


def _experiment(lab: Lab, id: UUID) -> Submission:
    if isinstance(found := look_up(lab, id), RunDetail):
        raise InputError(f"{id} is a run; give its experiment, {found.experiment_id}")
    return lab.experiment(id)


def _in_words(found: Differences) -> list[str]:
    if not found.compared:
        return [f"No conditions can be compared with {found.original_id}: one of the two has no finished run."]
    if not found.differences:
        return [f"No recorded condition differs from {found.original_id}."]
    lines = [f"Conditions that differ from {found.original_id}:"]
    for one in found.differences:
        name = one.condition + (f" on {', '.join(one.lanes)}" if one.lanes else "")
        line = f"{printable(name)}: was {_values(one.before)}; now {_values(one.after)}"
        lines += textwrap.wrap(line, screen_width(), initial_indent="  ", subsequent_indent="    ")
    return lines


def _values(seen: list[Seen]) -> str:
    words = [_value(one) + (f" ({counted(one.runs, 'run')})" if len(seen) > 1 else "") for one in seen[:_SHOWN]]
    return ", ".join(words) + (" and more" if len(seen) > _SHOWN else "")


def _value(seen: Seen) -> str:
    if seen.value is None:
        return "not recorded"
    return str(seen.value).lower() if isinstance(seen.value, bool) else printable(str(seen.value), _LONGEST)
