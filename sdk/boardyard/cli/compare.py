"""`boardyard compare`"""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated

import typer

from boardyard import connect
from boardyard.cli.arguments import AsJson, show_json
from boardyard.cli.figures import counted, point_name
from boardyard.cli.medians import MOST_ROWS, Row, figure, key_column, quantity, show_doubts, show_fitting, sources, span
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
from boardyard.cli.terminal import Column, bold, paragraph, printable, show
from boardyard.errors import InputError
lazy from boardyard.wire.summaries import Comparison, Params, Ratios


def compare(
    which: Which,
    baseline: Annotated[
        str | None, typer.Argument(metavar="[BASELINE]", help="Another's id, or a name for its newest that passed.")
    ] = None,
    of: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="The runs above the line.")] = None,
    over: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="The runs below the line.")] = None,
    metrics: Metrics = None,
    by: By = None,
    where: Where = None,
    battery: Battery = None,
    everything: Everything = False,
    as_json: AsJson = False,
) -> None:
    """Show ratios between parameter values, or to another experiment."""
    if baseline is None and not over:
        raise InputError("there is nothing to compare with; name a baseline experiment, or give --over KEY=VALUE")
    with connect() as lab:
        found = experiment_of(lab, which).compare(
            baseline,
            metrics,
            of=parse_values("--of", of),
            over=parse_values("--over", over),
            by=parse_by(by),
            where=parse_values("--where", where),
            battery=battery,
            main=not (everything or as_json),
        )
    if as_json:
        show_json(found)
    else:
        _show(found, len(found.pairs) if everything else MOST_ROWS)


def _show(found: Comparison, most: int) -> None:
    of, over = (_shared([getattr(pair, side) for pair in found.pairs]) for side in ("of", "over"))
    both = _shared([of, over])
    for word, named, params in (("of  ", found.of, of), ("over", found.over, over)):
        own = point_name({name: value for name, value in params.items() if name not in both})
        show(f"{word}  {bold(printable(named.name))} ({named.id}) {own}".rstrip())
    if both:
        paragraph(f"With {point_name(both)}.")
    if found.pooled:
        paragraph(f"Each side pools the values of {', '.join(map(printable, found.pooled))}.")
    above = [name for name in found.pairs[0].of if name not in of]
    apart = (name for name in found.pairs[0].over if name not in over)
    below = [name for name in apart if any(repr(p.of.get(name)) != repr(p.over.get(name)) for p in found.pairs)]
    rows = []
    for _, several in groupby(found.series, lambda series: series.metric):
        rows += _show_metric(found, list(several), most, above, below)
    if not found.series:
        show("\nThe two sides have no metric in common among their runs that passed.")
    show_doubts(rows)
    if any(row["ratio"] is not None and row["low"] is None for row in rows):
        paragraph("\nAn interval needs five runs on each side, and a divisor whose own interval is clear of 0.")
    for note in found.notes:
        paragraph(f"\n{printable(note)}")
    if (more := len(found.pairs) - most) > 0:
        show(f"\nFor {counted(more, 'more pair')}, add --all.")


def _shared(points: Sequence[Params]) -> Params:
    return {k: v for k, v in points[0].items() if all(repr(point.get(k)) == repr(v) for point in points)}


def _show_metric(
    found: Comparison, several: Sequence[Ratios], most: int, above: Sequence[str], below: Sequence[str]
) -> list[Row]:
    placed = sorted((one for series in several for one in series.rows() if one[0] < most), key=lambda one: one[0])
    if not placed:
        return []
    pairs, rows = [found.pairs[place] for place, _ in placed], [row for _, row in placed]
    plain = [row | {"unit": ""} for row in rows]
    keys = [key_column(name, (pair.of for pair in pairs)) for name in above]
    keys += [key_column(name, (pair.over for pair in pairs))._replace(heading=[f"over {name}"]) for name in below]
    said = sources([(at, row | {"scope": row["of_scope"], "board_type": row["of_board_type"]}) for at, row in placed])
    if mixed := len(set(said)) > 1:
        keys.append(Column(["source"], said))
    show(f"\n{bold(printable(several[0].metric))}{'' if mixed else f', {said[0]}'}", end="")
    notes = [*dict.fromkeys(row["note"] for row in rows if row["note"])]
    marks = {note: f"[{number}]" for number, note in enumerate(notes, 1)}
    columns = [
        *(Column([side], [quantity(row[f"{side}_median"], row) for row in rows], True) for side in ("of", "over")),
        Column(["ratio"], [figure(row, "ratio") for row in plain], True),
        Column(["95% interval"], list(map(span, plain)), True),
        Column(["change"], [f"{_change(row)} {marks.get(row['note'], '')}".strip() for row in rows]),
    ]
    show_fitting(keys, columns)
    for note, mark in marks.items():
        paragraph(f"{mark} {printable(note)}")
    return rows


def _change(row: Row) -> str:
    """By the interval of the difference, which unlike a ratio's also holds at 0 and below."""
    if row["difference"] is None:
        return "–"
    low, high, base = row["difference_low"], row["difference_high"], abs(row["over_median"])
    if low is None or high is None:
        return "unsure"
    if row["low"] is not None and row["high"] is not None:  # the words must agree with the interval beside them
        low, high = row["low"] - 1, row["high"] - 1
    if low <= 0 <= high:
        return "none" if low == high else "unsure"
    size = f"{abs(row['difference']) / base:,.1%}" if base else quantity(abs(row["difference"]), row)
    return f"{size} {'higher' if row['difference'] > 0 else 'lower'}"
