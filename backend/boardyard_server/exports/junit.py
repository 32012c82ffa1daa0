"""An experiment as a JUnit report: a suite of its runs and one of its checks. Only what passed is a pass.

Nothing that keeps the experiment from passing is `skipped`, because CI services count that as a success.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import IO, Any
from uuid import UUID

from boardyard.experiment.grid import BOARD
from boardyard.wire.checks import CheckResult
from boardyard_server.analysis.checks.service import results_of, skipped_of
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.exports.pages import pages_of
from boardyard_server.exports.spools import pieces_of, spool
from boardyard_server.exports.words import metric_words, point_words

_SPECIAL = re.compile('[&<>"\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}
_FAULTS = {"passed": "", "failed": "failure", "unsure": "failure", "skipped": "skipped"}
"""Any other state is an error: the lab's fault, or no result at all."""


def junit(backend: Backend, experiment_id: UUID) -> Iterator[bytes]:
    with backend.snapshot() as db:
        experiment, verdicts = progress(db, experiment_id), results_of(db, experiment_id)
        skipped = skipped_of(db, experiment_id)
    # The counts come before the cases.
    with spool() as first, spool() as second:
        runs, checks = _Suite(f"{experiment.name}: runs", first), _Suite(f"{experiment.name}: checks", second)
        for page in pages_of(backend, experiment_id):
            for run in page:
                _add_run(runs, run)
        names: Counter[str] = Counter()
        for check in verdicts:
            names[check.name] += 1
            _add_check(checks, check, check.name if names[check.name] == 1 else f"{check.name} ({names[check.name]})")
        for one in skipped:
            checks.add(one.name, 0, "skipped", one.reason, {}, "")
        totals = _attributes({"name": experiment.name, **_totals(runs.counts + checks.counts)})
        yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites{totals}>\n'.encode()
        for suite in (one for one in (runs, checks) if one.counts):
            began = experiment.submitted_at.strftime("%Y-%m-%dT%H:%M:%S")
            head = _attributes({"name": suite.name, **_totals(suite.counts), "timestamp": began})
            yield f"<testsuite{head}>\n{_properties({'experiment': experiment.id})}".encode()
            yield from pieces_of(suite.cases)
            yield b"</testsuite>\n"
        yield b"</testsuites>\n"


class _Suite:
    def __init__(self, name: str, cases: IO[bytes]) -> None:
        self.name, self.cases = name, cases
        self.counts: Counter[str] = Counter()

    def add(self, name: str, seconds: float, state: str, reason: str, facts: Mapping[str, object], lines: str) -> None:
        """`lines` is the case's output, which more services show than its properties."""
        fault = _FAULTS.get(state, "error")
        self.counts.update({"tests": 1, fault: 1, "µs": round(seconds * 1e6)})
        head = _attributes({"classname": self.name, "name": name, "time": f"{seconds:.6f}"})
        case = f"<testcase{head}>\n{_properties(facts)}"
        if fault:
            message = f"{state}: {reason}" if reason else state
            case += f"<{fault}{_attributes({'type': state, 'message': message})}>{_escaped(message)}</{fault}>\n"
        if lines:
            case += f"<system-out>{_escaped(lines)}</system-out>\n"
        self.cases.write(f"{case}</testcase>\n".encode())


def _add_run(suite: _Suite, run: dict[str, Any]) -> None:
    point = point_words(({BOARD: run["lane"]} if run["lane"] else {}) | run["params"])
    name = f"{point} {'warm-up' if run['warmup'] else 'repeat'} {run['repeat']}".lstrip()
    duration = run["metrics"].get("duration", {})
    seconds = max(duration["value"] or 0, 0) if duration.get("unit") == "s" else 0
    lines = "\n".join([*(f"{key} = {metric_words(metric)}" for key, metric in run["metrics"].items()), *run["notes"]])
    suite.add(name, min(seconds, 1e12), run["state"], run["reason"], {"run": run["id"], "board": run["board"]}, lines)


def _add_check(suite: _Suite, check: CheckResult, name: str) -> None:
    low, high = check.interval or (None, None)
    facts = check.model_dump(mode="json", include={"metric", "value", "unit", "source", "at_least", "at_most"})
    facts |= {"low": low, "high": high, "baseline": check.baseline and check.baseline.id}
    if check.reference:
        facts["reference"] = f"{check.reference.value} ({check.reference.label})"
    lines = (
        f"{point_words(one.point)} {one.verdict}: {metric_words(dict(one))}; {one.reason}".lstrip()
        for one in check.points
    )
    suite.add(name, 0, check.verdict, check.reason, facts, "\n".join(lines))


def _totals(counts: Counter[str]) -> dict[str, object]:
    faults = {"failures": counts["failure"], "errors": counts["error"], "skipped": counts["skipped"]}
    return {"tests": counts["tests"], **faults, "time": f"{counts['µs'] / 1e6:.6f}"}


def _properties(facts: Mapping[str, object]) -> str:
    given = (_attributes({"name": name, "value": value}) for name, value in facts.items() if value not in (None, ""))
    return f"<properties>{''.join(f'<property{one}/>' for one in given)}</properties>\n"


def _attributes(values: Mapping[str, object]) -> str:
    """A reader would turn a plain tab or line break in one into a space."""
    text = "".join(f' {name}="{_escaped(str(value))}"' for name, value in values.items())
    return text.replace("\t", "&#9;").replace("\n", "&#10;")


def _escaped(text: str) -> str:
    """XML 1.0 has no way to write most control characters, so they become escapes such as `\\x1b`."""
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0]) or match[0].encode("unicode_escape").decode(), text)
