"""Results for a person to read."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from boardyard.cli.checks import checks_in_brief, show_checks
from boardyard.cli.figures import counted, point_name, shown_value, tally, with_prefix
from boardyard.cli.medians import WAS_THROTTLED, Median, Point, Series, by_point, doubts, ranked_series
from boardyard.cli.terminal import GAP, Column, bold, coloured, printable, screen_width, show, show_table
from boardyard.experiment.values import as_text
from boardyard.wire.base import State
from boardyard.wire.results import BY_A_USER, Results, RunDetail, RunResult

_MOST_POINTS = 40
_MOST_SERIES = 10
_MOST_REASONS = 5


def show_results(results: Results, lab_url: str, *, everything: bool = False) -> None:
    counts = tally(Counter(run.state for run in results.runs))
    show(f"{bold(printable(results.name))}: {coloured(results.state)} ({counts}){checks_in_brief(results)}")
    if any(run.state is State.PASSED and not run.warmup for run in results.runs):
        _show_medians(results, everything)
    if warmups := sum(run.warmup for run in results.runs):
        show(f"\n{counted(warmups, 'warm-up run')} {'is' if warmups == 1 else 'are'} in no median.")
    if throttled := sum(run.throttled for run in results.runs):
        show(f"\nThe board was throttled in {counted(throttled, 'run')}.")
    _show_reasons(results.runs, everything)
    _show_notes(results.runs)
    show_checks(results, everything)
    show(f"\n{page_url(lab_url, results.id)}")


def show_run(run: RunDetail, lab_url: str) -> None:
    show(f"{bold(printable(run.experiment_name))}, {run_name(run)}: {coloured(run.state)}")
    if run.reason:
        _paragraph(printable(run.reason))
    if run.metrics:
        show()
        throttled = [WAS_THROTTLED] if run.throttled else []
        figures = {
            Series(name, metric.unit): Median(metric.value, metric.source, {*doubts(metric), *throttled})
            for name, metric in sorted(run.metrics.items())
        }
        _show_list(figures, "value")
    if run.conditions:
        show()
        names, values = zip(*sorted(run.conditions.items()), strict=True)
        cells = [printable(as_text(value)) for value in values]
        show_table([Column(["condition"], [printable(name) for name in names]), Column(["value"], cells)])
    _show_notes([run])
    show(f"\n{lab_url}/runs/{run.id}")


def page_url(lab_url: str, experiment_id: object) -> str:
    return f"{lab_url}/experiments/{experiment_id}"


def run_name(run: RunResult) -> str:
    where = f" on {printable(' and '.join(run.boards))}" if run.board else ""
    turn = f"{'warm-up' if run.warmup else 'repeat'} {run.repeat}"
    return f"{point_name(run.point)} {turn}{where}{' (throttled)' if run.throttled else ''}".lstrip()


def _show_medians(results: Results, everything: bool) -> None:
    every_point = by_point(results.runs)
    points = every_point if everything else every_point[:_MOST_POINTS]
    main, details = ranked_series(points)
    series = main + details if everything else main[:_MOST_SERIES]
    boards = sorted({printable(board) for point in every_point for run in point.passed for board in run.boards})
    where = ", ".join(boards) if len(boards) <= 4 else counted(len(boards), "board")
    _paragraph(f"Medians of the runs that passed{f', on {where}' if boards else ''}.")

    keys = [_key_column(name, points) for name in points[0].params if _varies(name, every_point)]
    if fixed := {k: v for k, v in points[0].params.items() if not _varies(k, every_point)}:
        _paragraph(f"With {point_name(fixed)}.")
    if keys:
        _show_grid(keys, points, series)
    elif series:
        show()
        _show_list({one: median for one in series if (median := points[0].median(one))}, "median")

    left_out = {"point": len(every_point) - len(points), "metric": len(main) + len(details) - len(series)}
    if words := " and ".join(counted(count, f"more {noun}") for noun, count in left_out.items() if count):
        show(f"\nFor {words}:\n  boardyard results {results.id} --all")


def _varies(name: str, points: Sequence[Point]) -> bool:
    first = repr(points[0].params[name])
    return any(repr(point.params.get(name)) != first for point in points)


def _key_column(name: str, points: Sequence[Point]) -> Column:
    values = [point.params[name] for point in points]
    cells = [shown_value(value) for value in values]
    if len(set(cells)) < len(set(map(repr, values))):  # cut short, two values would look the same
        cells = [shown_value(value, 10_000) for value in values]
    return Column([printable(name)], cells)


def _show_grid(keys: list[Column], points: Sequence[Point], series: Sequence[Series]) -> None:
    columns = [Column(["passed"], [f"{len(point.passed)}/{len(point.runs)}" for point in points], True)]
    reasons: set[str] = set()
    for one in series:
        medians = [point.median(one) for point in points]
        reasons.update(reason for median in medians if median for reason in median.doubts)
        columns.append(_median_column(one, medians))
    for part in _fitting(columns, screen_width() - sum(key.width + len(GAP) for key in keys)):
        show()
        show_table([*keys, *part])
    _show_doubts(reasons)


def _median_column(series: Series, medians: Sequence[Median | None]) -> Column:
    """The source is under the name, or beside each figure if they differ."""
    sources = {median.source for median in medians if median}
    cells = [_figure(median, series.unit) for median in medians]
    if len(sources) > 1:
        cells = [f"{cell} {median.source}" if median else cell for cell, median in zip(cells, medians, strict=True)]
    return Column([printable(series.name), sources.pop() if len(sources) == 1 else ""], cells, True)


def _fitting(columns: Sequence[Column], room: int) -> Iterator[list[Column]]:
    """Columns that are too wide for one table go on in another."""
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


def _show_list(figures: dict[Series, Median], heading: str) -> None:
    show_table(
        [
            Column(["metric"], [printable(series.name) for series in figures]),
            Column([heading], [_figure(figure, series.unit) for series, figure in figures.items()], True),
            Column(["source"], [figure.source for figure in figures.values()]),
        ]
    )
    _show_doubts({reason for figure in figures.values() for reason in figure.doubts})


def _figure(median: Median | None, unit: str) -> str:
    return ("~" if median and median.doubts else "") + with_prefix(median.value if median else None, unit)


def _show_doubts(reasons: set[str]) -> None:
    if reasons:
        show()
        _paragraph(f"~ is uncertain: {'; '.join(sorted(reasons))}.")


def _show_reasons(runs: Sequence[RunResult], everything: bool) -> None:
    groups = defaultdict(list)
    for run in runs:
        explained = run.state in (State.QUEUED, State.CANCELLED) and run.reason not in (None, BY_A_USER)
        if explained or run.state in (State.FAILED, State.BROKEN):
            groups[run.state, run.reason].append(run)
    commonest = sorted(groups.values(), key=len, reverse=True)
    for first, *others in commonest if everything else commonest[:_MOST_REASONS]:
        show(f"\n{counted(1 + len(others), 'run')} {coloured(first.state)}")
        _paragraph(printable(first.reason or "no reason was given"), "  ")
        if first.state.final and (first.board or first.state is not State.CANCELLED):
            _paragraph(f"{'The first: ' if others else ''}{run_name(first)}", "  ")
            show(f"  boardyard logs {first.id}")
    if not everything and (rest := sum(map(len, commonest[_MOST_REASONS:]))):
        show(f"\n{counted(rest, 'more run')} did not pass; `boardyard results --all` has every reason.")


def _show_notes(runs: Sequence[RunResult]) -> None:
    for note, count in Counter(note for run in runs for note in set(run.notes)).most_common(_MOST_REASONS):
        show()
        _paragraph(f"Note on {counted(count, 'run')}: {printable(note)}")


def _paragraph(text: str, indent: str = "") -> None:
    show(textwrap.fill(text, screen_width(), initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False))
