"""Results for a person to read."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from boardyard.cli.checks import checks_in_brief, show_checks
from boardyard.cli.figures import counted, point_name, tally
from boardyard.cli.medians import figure, left_out, show_doubts, show_medians
from boardyard.cli.terminal import Column, bold, coloured, paragraph, printable, show, show_table
from boardyard.experiment.values import as_text
from boardyard.wire.base import State
from boardyard.wire.results import BY_A_USER, DerivedMetric, Metric, Results, RunDetail, RunResult
lazy from boardyard.wire.summaries import Doubt, Summary

_FULL_COVERAGE = 0.999
_MOST_REASONS = 5


def show_results(results: Results, summary: Summary, lab_url: str, *, everything: bool = False) -> None:
    counts = tally(Counter(run.state for run in results.runs))
    show(f"{bold(printable(results.name))}: {coloured(results.state)} ({counts}){checks_in_brief(results)}")
    if summary.metrics or any(group.passed for group in summary.groups):
        show_medians(summary)
        if words := left_out(summary):
            show(f"\nFor {words}:\n  boardyard results {results.id} --all")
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
        paragraph(printable(run.reason))
    if run.metrics:
        _show_metrics(run)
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


def _show_metrics(run: RunResult) -> None:
    metrics = sorted(run.metrics.items())
    rows = [{"metric": name, **dict(metric), "doubts": _doubts(run, metric)} for name, metric in metrics]
    show()
    show_table(
        [
            Column(["metric"], [printable(name) for name, _ in metrics]),
            Column(["value"], [figure(row, "value") for row in rows], True),
            Column(["source"], [metric.source for _, metric in metrics]),
        ]
    )
    show_doubts(rows)


def _doubts(run: RunResult, metric: Metric) -> list[Doubt]:
    marks = {Doubt.THROTTLED: run.throttled}
    if isinstance(metric, DerivedMetric) and metric.value is not None:
        marks[Doubt.GAPS] = metric.coverage < _FULL_COVERAGE
        marks |= {Doubt.CLIPPED: metric.clipped, Doubt.UNRESOLVED: metric.unresolved}
    return [doubt for doubt, applies in marks.items() if applies]


def _show_reasons(runs: Sequence[RunResult], everything: bool) -> None:
    groups = defaultdict(list)
    for run in runs:
        explained = run.state in (State.QUEUED, State.CANCELLED) and run.reason not in (None, BY_A_USER)
        if explained or run.state in (State.FAILED, State.BROKEN):
            groups[run.state, run.reason].append(run)
    commonest = sorted(groups.values(), key=len, reverse=True)
    for first, *others in commonest if everything else commonest[:_MOST_REASONS]:
        show(f"\n{counted(1 + len(others), 'run')} {coloured(first.state)}")
        paragraph(printable(first.reason or "no reason was given"), "  ")
        if first.state.final and (first.board or first.state is not State.CANCELLED):
            paragraph(f"{'The first: ' if others else ''}{run_name(first)}", "  ")
            show(f"  boardyard logs {first.id}")
    if not everything and (rest := sum(map(len, commonest[_MOST_REASONS:]))):
        show(f"\n{counted(rest, 'more run')} did not pass; `boardyard results --all` has every reason.")


def _show_notes(runs: Sequence[RunResult]) -> None:
    for note, count in Counter(note for run in runs for note in set(run.notes)).most_common(_MOST_REASONS):
        show()
        paragraph(f"Note on {counted(count, 'run')}: {printable(note)}")
