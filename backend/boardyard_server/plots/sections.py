"""The report's tables of checks and summaries."""

from collections.abc import Iterator, Mapping, Sequence

from boardyard.experiment.cases import named
from boardyard.prefixes import with_prefix
from boardyard.wire.base import ParamValue
from boardyard.wire.checks import CheckResult, PointVerdict
from boardyard.wire.summaries import Series, Summary
from boardyard_server.plots.markup import Html, aside, badge, html, joined, table

_SPREAD = {"mean": "Mean", "deviation": "Deviation", "min": "Min", "max": "Max"}


def _interval(low: float | None, high: float | None, unit: str) -> str:
    return "–" if low is None or high is None else f"{with_prefix(low, unit)} to {with_prefix(high, unit)}"


def _figures(one: CheckResult | PointVerdict) -> list[str]:
    low, high = one.interval or (None, None)
    return [with_prefix(one.value, one.unit), _interval(low, high, one.unit)]


def _point(params: Mapping[str, ParamValue]) -> str:
    return named(params) or "all runs"


def checks(results: Sequence[CheckResult]) -> Iterator[Html]:
    def row(check: CheckResult) -> list[str]:
        limits = {"≥": check.at_least, "≤": check.at_most}
        bounds = (f"{sign} {with_prefix(value, check.unit)}" for sign, value in limits.items() if value is not None)
        baseline = f"Baseline: {check.baseline.name} ({check.baseline.id})" if check.baseline else ""
        reference = check.reference and joined(
            [with_prefix(check.reference.value, check.unit), aside(check.reference.label)]
        )
        name = joined([check.name, aside(check.reason), aside(baseline)])
        return [badge(check.verdict), name, *_figures(check), ", ".join(bounds), reference or "–", badge(check.source)]

    yield table(
        ["Verdict", "Check", "Value", "95% interval", "Bound", "Reference", "Source"], map(row, results), range(2, 5)
    )
    for check in (one for one in results if len(one.points) > 1):
        rows = (
            [badge(one.verdict), joined([_point(one.point), aside(one.reason)]), *_figures(one), badge(one.source)]
            for one in check.points
        )
        points = table(["Verdict", "Point", "Value", "95% interval", "Source"], rows, range(2, 4))
        yield html(t"<details><summary>{check.name}: {len(check.points)} points</summary>{points}</details>")


def summaries(summary: Summary) -> Iterator[Html]:
    """A table for each series, so that unlike figures never share one."""
    if summary.fixed:
        yield html(t"<p>Throughout: {named(summary.fixed)}</p>")
    if (shown := len(summary.groups)) < summary.total:
        yield html(t"<p>These are the first {shown:,} of {summary.total:,} points. The CSV export has every run.</p>")
    several_types = len({series.board_type for series in summary.series}) > 1
    for series in summary.series:
        about = [f"scope {series.scope}" if series.scope else None, series.board_type if several_types else None]
        yield html(t"<h3>{series.metric} {badge(series.source)} {aside(', '.join(filter(None, about)))}</h3>")
        headings = ["Point", "Runs", "Median", "95% interval", *_SPREAD.values(), "Outliers"]
        yield table(headings, _rows(summary, series), range(1, len(headings)))


def _rows(summary: Summary, series: Series) -> Iterator[list[str]]:
    for place, row in series.rows():
        group = summary.groups[place]
        yield [
            joined([_point({name: group.params[name] for name in summary.by}), aside("; ".join(row["doubts"]))]),
            f"{row['count']:,}" + (f" of {group.runs:,}" if row["count"] < group.runs else ""),
            html(t"<b>{with_prefix(row['median'], series.unit)}</b>"),
            _interval(row["low"], row["high"], series.unit),
            *(with_prefix(row[name], series.unit) for name in _SPREAD),
            f"{series.outliers.at.count(place):,}",
        ]
