"""`boardyard history`"""

from typing import Annotated

import typer

from boardyard import connect
from boardyard.cli.arguments import AsJson, show_json
from boardyard.cli.figures import counted, local_time, point_name
from boardyard.cli.medians import Row, figure, key_column, origins, quantity, show_doubts, show_fitting, span
from boardyard.cli.questions import Battery, Where, parse_values
from boardyard.cli.terminal import Column, bold, paragraph, printable, show
lazy from boardyard.wire.summaries import Change, History, Line


def history(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The experiments' name.")],
    metric: Annotated[str, typer.Argument(metavar="METRIC", help="Such as energy, or compress.duration.")],
    where: Where = None,
    labels: Annotated[
        list[str] | None, typer.Option("--label", metavar="KEY=VALUE", help="Only experiments with this label.")
    ] = None,
    owner: Annotated[str | None, typer.Option(help="Only this user's.")] = None,
    battery: Battery = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of the newest experiments.")] = 100,
    as_json: AsJson = False,
) -> None:
    """Show a metric over the experiments of one name, and where it changed."""
    chosen = {"where": parse_values("--where", where), "labels": parse_values("--label", labels)}
    with connect() as lab:
        found = lab.history(name, metric, owner=owner, battery=battery, limit=limit, **chosen)
    if as_json:
        show_json(found)
        return
    show(f"{bold(printable(name))}: {printable(metric)} in {counted(len(found.experiments), 'experiment')}")
    if not found.lines:
        show("None of them has a run that passed with it.")
    sources = origins([next(line.series.rows())[1] for line in found.lines])
    show_doubts([row for line, source in zip(found.lines, sources, strict=True) for row in _show(found, line, source)])


def _show(found: History, line: Line, source: str) -> list[Row]:
    rows, changes = dict(line.series.rows()), {change.at: change for change in line.changes}
    experiments = [found.experiments[place] for place in rows]
    show(f"\n{bold(', '.join(filter(None, (point_name(line.params), source))))}", end="")
    labels = dict.fromkeys(name for one in experiments for name in one.labels)
    columns = [
        *(_label_column(name, [one.labels for one in experiments]) for name in labels),
        Column(["runs"], [f"{row['count']:,}" for row in rows.values()], True),
        Column(["median"], list(map(figure, rows.values())), True),
        Column(["95% interval"], list(map(span, rows.values())), True),
        *([Column(["change"], [_step(changes[at]) if at in changes else "" for at in rows])] if changes else []),
    ]
    show_fitting([Column(["submitted"], [local_time(one.submitted_at) for one in experiments])], columns)
    for place, change in changes.items():
        past, row = found.experiments[place], rows[place]
        step = f"From {quantity(change.before, row)} to {quantity(change.after, row)}"
        paragraph(f"{step}, first in {past.id} {point_name(past.labels)}")
    return list(rows.values())


def _label_column(name: str, labels: list[dict[str, str]]) -> Column:
    column = key_column(name, labels)
    return column._replace(cells=[cell if name in own else "" for cell, own in zip(column.cells, labels, strict=True)])


def _step(change: Change) -> str:
    if not change.before:
        return "up" if change.after > 0 else "down"
    return f"{(change.after - change.before) / abs(change.before):+,.1%}"
