"""Checks, and the ends of adaptive repeats, for a person to read."""

import textwrap
from collections.abc import Iterable

from boardyard.cli.figures import counted, point_name, with_prefix
from boardyard.cli.terminal import bold, coloured, printable, screen_width, show, tell
from boardyard.wire.checks import CheckResult, PointVerdict, SkippedCheck
from boardyard.wire.results import Results

_MOST_POINTS = 8
_INDENT = " " * 9


def show_checks(results: Results, everything: bool) -> None:
    _show_points_at_max(results, everything)
    if results.checks or results.skipped_checks:
        passed = sum(check.verdict == "passed" for check in results.checks)
        skipped = f", {len(results.skipped_checks):,} skipped" if results.skipped_checks else ""
        show(f"\n{bold('Checks')}: {passed:,} of {len(results.checks):,} passed{skipped}")
    for check in results.checks:
        show(f"{coloured(check.verdict)}   {printable(check.name)}")
        _line(_figures(check))
        if check.baseline:
            _line(f"over the baseline {check.baseline.name} ({check.baseline.id})")
        if check.reference:
            _line(f"reference: {with_prefix(check.reference.value, check.unit)} ({check.reference.label})")
        _line(check.reason)
        _show_points(check, everything)
    for one in results.skipped_checks:
        show(f"{coloured('skipped')}  {printable(one.name)}")
        _line(one.reason)


def checks_in_brief(results: Results) -> str:
    """For the end of a heading that gives the state of the runs."""
    count = sum(check.verdict != "passed" for check in results.checks)
    buts = [f"{counted(count, 'check')} did not pass"] if count else []
    if skipped := len(results.skipped_checks):
        buts.append(f"{counted(skipped, 'check')} {'was' if skipped == 1 else 'were'} skipped")
    return f", but {' and '.join(buts)}" if buts and results.state == "passed" else ""


def warn_of_skipped(skipped: Iterable[SkippedCheck]) -> None:
    for one in skipped:
        tell(printable(f'Warning: the check "{one.name}" is skipped, and gates nothing: {one.reason}'))


def _figures(check: CheckResult) -> str:
    bounds = (("at least", check.at_least), ("at most", check.at_most))
    wanted = " and ".join(f"{words} {with_prefix(bound, check.unit)}" for words, bound in bounds if bound is not None)
    ratio = "the ratio of " if any(point.over is not None for point in check.points) else ""
    return f"{ratio}{check.metric}{'' if check.value is None else f' is {_figure(check)}'}; it must be {wanted}"


def _figure(one: CheckResult | PointVerdict) -> str:
    interval = f" [{', '.join(with_prefix(end, one.unit) for end in one.interval)}]" if one.interval else ""
    return f"{with_prefix(one.value, one.unit)}{interval}{f' ({one.source})' if one.source else ''}"


def _show_points(check: CheckResult, everything: bool) -> None:
    points = [point for point in check.points if everything or point.verdict != "passed"]
    if len(check.points) > 1:
        for point in points if everything else points[:_MOST_POINTS]:
            show(f"{_INDENT}  {coloured(point.verdict)}  {point_name(point.point)}: {_figure(point)}")
        _more(len(points), everything)


def _show_points_at_max(results: Results, everything: bool) -> None:
    if points := results.at_max:
        show(f'\n{counted(len(points), "point")} reached "max" before the interval was tight:')
        for one in points if everything else points[:_MOST_POINTS]:
            reach = "has no interval" if one.within is None else f"is within {one.within * 100:.3g}%"
            at = f"{point_name(one.point)}: " if one.point else ""
            show(f"  {at}{printable(one.metric)} {reach} after {counted(one.runs, 'run')}")
        _more(len(points), everything)


def _more(count: int, everything: bool) -> None:
    if not everything and count > _MOST_POINTS:
        _line("and more, which `boardyard results --all` shows")


def _line(text: str) -> None:
    lines = textwrap.wrap(
        printable(text), screen_width() - len(_INDENT), break_on_hyphens=False, break_long_words=False
    )
    show("\n".join(_INDENT + line for line in lines))
