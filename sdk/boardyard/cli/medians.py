"""The table of medians that an experiment's results end with. The lab works out its figures."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from boardyard.cli.figures import counted, point_name, shown_value, with_prefix
from boardyard.cli.terminal import GAP, Column, paragraph, printable, screen_width, show, show_table
from boardyard.wire.base import ParamValue
lazy from boardyard.wire.summaries import Summary

type Row = dict[str, Any]
"""As `Columns.rows` gives it."""

MOST_ROWS = 40
_HOUR, _DAY = 3600, 86_400


def show_medians(summary: Summary) -> None:
    rows = [(place, row) for series in summary.series for place, row in series.rows()]
    boards = (
        ", ".join(map(printable, summary.boards)) if len(summary.boards) <= 4 else f"{len(summary.boards):,} boards"
    )
    paragraph(f"Medians of the runs that passed{f', on {boards}' if boards else ''}.")
    if summary.fixed:
        paragraph(f"With {point_name(summary.fixed)}.")
    if summary.by:
        _show_grid(summary, rows)
    elif rows:
        show()
        _show_list([row for _, row in rows])
    if summary.by and any(row["low"] is not None for _, row in rows):
        paragraph("\n± is the further end of the median's 95% interval.")
    show_doubts(row for _, row in rows)


def left_out(found: Summary) -> str:
    """`260 more points and 4 more metrics`"""
    shown = {series.metric for series in found.series}
    counts = {"point": found.total - len(found.groups), "metric": len(set(found.metrics) - shown)}
    return " and ".join(counted(count, f"more {noun}") for noun, count in counts.items() if count)


def figure(row: Row, key: str = "median") -> str:
    return ("~" if row["doubts"] else "") + quantity(row[key], row)


def quantity(value: float | None, row: Row) -> str:
    if value is not None and row["unit"] == "s" and row["metric"].endswith("battery_life"):
        return with_prefix(value / _HOUR, "h") if value < 3 * _DAY else with_prefix(value / _DAY, "days")
    return with_prefix(value, row["unit"])


def span(row: Row, low: str = "low", high: str = "high") -> str:
    """`1.912 to 1.950 mJ`"""
    if row[low] is None or row[high] is None:
        return "–"
    first, last = quantity(row[low], row), quantity(row[high], row)
    number, _, unit = first.partition(" ")
    return f"{number if unit == last.partition(' ')[2] else first} to {last}"


def origins(rows: Sequence[Row]) -> list[str]:
    """Each row's source, with its scope and board type where the rows of its metric differ in those."""
    seen: dict[tuple[str, str], set[str | None]] = {}
    for row in rows:
        for key in ("scope", "board_type"):
            seen.setdefault((row["metric"], key), set()).add(row[key])
    telling = [[row[key] for key in ("scope", "board_type") if len(seen[row["metric"], key]) > 1] for row in rows]
    return [printable(", ".join(filter(None, (row["source"], *more)))) for row, more in zip(rows, telling, strict=True)]


def sources(placed: Sequence[tuple[int, Row]]) -> list[str]:
    """As `origins`, of one metric. While each place has one row, its parameters say enough of its boards."""
    alone = len({place for place, _ in placed}) == len(placed)
    return origins([row | {"board_type": None} if alone else row for _, row in placed])


def key_column(name: str, points: Iterable[Mapping[str, ParamValue]]) -> Column:
    values = [point.get(name, "") for point in points]
    cells = [shown_value(value) for value in values]
    if len(set(cells)) < len(set(map(repr, values))):  # cut short, two values would look the same
        cells = [shown_value(value, 10_000) for value in values]
    return Column([printable(name)], cells)


def show_fitting(keys: Sequence[Column], columns: Sequence[Column]) -> None:
    """Columns that are too wide for one table go on in another."""
    for part in _fitting(columns, screen_width() - sum(key.width + len(GAP) for key in keys)):
        show()
        show_table([*keys, *part])


def show_doubts(rows: Iterable[Row]) -> None:
    if reasons := {reason for row in rows for reason in row["doubts"]}:
        paragraph(f"\n~ is uncertain: {'; '.join(sorted(reasons))}.")


@dataclass
class _Stack:
    """A column of the grid. Series of one metric share it, unless they meet at a point."""

    metric: str
    rows: dict[int, Row] = field(default_factory=dict)


def _show_grid(summary: Summary, rows: Sequence[tuple[int, Row]]) -> None:
    stacks: dict[str, list[_Stack]] = {}
    for place, row in rows:
        own = stacks.setdefault(row["metric"], [])
        if (stack := next((one for one in own if place not in one.rows), None)) is None:
            own.append(stack := _Stack(row["metric"]))
        stack.rows[place] = row
    columns = [Column(["passed"], [f"{group.passed}/{group.runs}" for group in summary.groups], True)]
    for own in stacks.values():
        columns += _columns(own, len(summary.groups))
    show_fitting([key_column(name, (group.params for group in summary.groups)) for name in summary.by], columns)


def _columns(stacks: Sequence[_Stack], height: int) -> Iterator[Column]:
    """The source is under the name, or beside each figure if they differ."""
    words = iter(sources([one for stack in stacks for one in stack.rows.items()]))
    for stack in stacks:
        said = {place: next(words) for place in stack.rows}
        shared = next(iter(said.values())) if len(set(said.values())) == 1 else ""
        margins = {place: _margin(row) for place, row in stack.rows.items()}
        width = max(map(len, margins.values()))
        cells = {
            place: " ".join(filter(None, (figure(row), margins[place].rjust(width), "" if shared else said[place])))
            for place, row in stack.rows.items()
        }
        yield Column([printable(stack.metric), shared], [cells.get(place, "–") for place in range(height)], True)


def _margin(row: Row) -> str:
    if row["low"] is None or row["high"] is None:
        return ""
    reach = max(row["median"] - row["low"], row["high"] - row["median"])
    if reach > abs(row["median"]):
        return f"±{quantity(reach, row)}"
    percent = 100 * reach / (abs(row["median"]) or 1)
    return f"±{percent:.{0 if percent >= 10 or not percent else 1 if percent >= 0.1 else 2}f}%"


def _fitting(columns: Sequence[Column], room: int) -> Iterator[list[Column]]:
    part: list[Column] = []
    used = 0
    for column in columns:
        width = column.width
        if part and used + width > room:
            yield part
            part, used = [], 0
        part.append(column)
        used += width + len(GAP)
    yield part


def _show_list(rows: Sequence[Row]) -> None:
    intervals = [Column(["95% interval"], list(map(span, rows)), True)]
    show_table(
        [
            Column(["metric"], [printable(row["metric"]) for row in rows]),
            Column(["median"], list(map(figure, rows)), True),
            *(intervals if any(row["low"] is not None for row in rows) else []),
            Column(["source"], origins(rows)),
        ]
    )
