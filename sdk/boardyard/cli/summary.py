"""`boardyard summary`"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from boardyard import connect
from boardyard.cli.arguments import AsJson, show_json
from boardyard.cli.figures import counted, point_name
from boardyard.cli.medians import (
    MOST_ROWS,
    Row,
    figure,
    key_column,
    left_out,
    quantity,
    show_doubts,
    show_fitting,
    sources,
    span,
)
from boardyard.cli.questions import (
    Battery,
    By,
    Everything,
    Metrics,
    Where,
    Which,
    experiment_of,
    parse_by,
    parse_values,
)
from boardyard.cli.terminal import Column, bold, coloured, paragraph, printable, show
lazy from boardyard.wire.summaries import Series, Summary

_MOST_OUTLIERS = 5
_SPREAD = ("deviation", "min", "max")


def summary(
    which: Which,
    metrics: Metrics = None,
    by: By = None,
    where: Where = None,
    battery: Battery = None,
    everything: Everything = False,
    as_json: AsJson = False,
) -> None:
    """Show medians, means, spreads and outliers, by parameter."""
    whole = everything or as_json
    with connect() as lab:
        found = experiment_of(lab, which).summary(
            metrics,
            by=parse_by(by),
            where=parse_values("--where", where),
            battery=battery,
            main=not whole,
            limit=None if whole else MOST_ROWS,
        )
    if as_json:
        show_json(found)
        return
    show(f"{bold(printable(found.name))}: {coloured(found.state)} ({found.id})")
    if found.fixed:
        paragraph(f"With {point_name(found.fixed)}.")
    if found.pooled:
        paragraph(f"Each row pools the values of {', '.join(map(printable, found.pooled))}.")
    if not found.series:
        show("No run that passed has such a metric." if found.metrics else "No run has passed with a metric.")
    for _, of_one_metric in groupby(found.series, lambda series: series.metric):
        _show_metric(found, list(of_one_metric), everything)
    rows = [row for series in found.series for _, row in series.rows()]
    show_doubts(rows)
    if any(row["count"] and row["low"] is None for row in rows):
        show("\nAn interval needs five runs.")
    if not metrics and (words := left_out(found)):
        show(f"\nFor {words}, add --all.")
    elif more := found.total - len(found.groups):
        show(f"\nFor {counted(more, 'more point')}, add --all.")


def _show_metric(found: Summary, several: Sequence[Series], everything: bool) -> None:
    placed: list[tuple[int, Row]] = []
    for series in several:
        outliers = Counter(series.outliers.at)
        placed += [(place, row | {"outliers": outliers[place]}) for place, row in series.rows()]
    placed.sort(key=lambda one: one[0])
    groups, rows = [found.groups[place] for place, _ in placed], [row for _, row in placed]
    keys, said = [key_column(name, (group.params for group in groups)) for name in found.by], sources(placed)
    if mixed := len(set(said)) > 1:
        keys.append(Column(["source"], said))
    show(f"\n{bold(printable(several[0].metric))}{'' if mixed else f', {said[0]}'}", end="")
    columns = [
        Column(["runs"], [f"{row['count']}/{group.runs}" for group, row in zip(groups, rows, strict=True)], True),
        Column(["median"], list(map(figure, rows)), True),
        Column(["95% interval"], list(map(span, rows)), True),
        Column(["mean"], [quantity(row["mean"], row) for row in rows], True),
        Column(["mean's interval"], [span(row, "mean_low", "mean_high") for row in rows], True),
        *(Column([name], [quantity(row[name], row) for row in rows], True) for name in _SPREAD),
        Column(["outliers"], [f"{row['outliers']:,}" for row in rows], True),
    ]
    show_fitting(keys, [column for column in columns if set(column.cells) != {"–"} or column is columns[1]])
    _show_outliers(found, several, everything)


def _show_outliers(found: Summary, several: Sequence[Series], everything: bool) -> None:
    """The furthest from their medians first."""
    marked = []
    for series in several:
        rows, odd = dict(series.rows()), series.outliers
        for place, run, value in zip(odd.at, odd.run, odd.value, strict=True):
            distance = abs(value - rows[place]["median"]) / (abs(rows[place]["median"]) or 1)
            point = point_name({name: found.groups[place].params[name] for name in found.by})
            marked.append((distance, f"  {run}  {quantity(value, rows[place])}  {point}".rstrip()))
    if marked:
        lines = [line for _, line in sorted(marked, reverse=True)]
        cut = not everything and len(lines) > _MOST_OUTLIERS
        show(f"\n{f'The furthest of {len(lines):,} outliers' if cut else 'Outliers'}, which count like any other run:")
        show("\n".join(lines[:_MOST_OUTLIERS] if cut else lines))
