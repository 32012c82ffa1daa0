"""An experiment's report: one HTML file, with no script, that asks nothing of any server."""

import base64
import io
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import UUID

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString
from sqlalchemy import text
from sqlalchemy.orm import Session

from boardyard.wire.checks import CheckResult
from boardyard.wire.results import Progress
from boardyard.wire.summaries import Summary
from boardyard_server.analysis.checks.service import results_of
from boardyard_server.analysis.summaries.questions import Question
from boardyard_server.analysis.summaries.summary import summarise
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.experiments.tables import Experiment
from boardyard_server.plots import sections
from boardyard_server.plots.drawing import picture
from boardyard_server.plots.markup import Html, aside, badge, html, joined, table
from boardyard_server.plots.service import plot_data

_STYLE = Html(Path(__file__).with_name("report.css").read_text(encoding="utf-8"))
_POLICY = Html("default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'")
"""In the file itself, since it is opened from a disk."""
_MOST_POINTS = 500
_MOST_ITEMS = 200
_MOST_NOTES = 50
_MOST_VALUES = 4

_MISHAPS = text("""
    SELECT state::text, coalesce(reason, ''), count(*), count(*) OVER () FROM runs
    WHERE experiment_id = :id AND state IN ('failed', 'broken', 'cancelled')
    GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2 LIMIT :most""")
_NOTES = text("""
    SELECT concat_ws(': ', nullif(mate.role, ''), note), count(DISTINCT runs.id), count(*) OVER ()
    FROM runs JOIN attempts AS mate ON mate.crew = runs.attempt_id,
        unnest(mate.notes) WITH ORDINALITY AS it (note, place)
    WHERE runs.experiment_id = :id AND NOT runs.warmup GROUP BY 1 ORDER BY 2 DESC, min(place), 1 LIMIT :most""")
# Most runs have the very same conditions, so each distinct set is taken apart once.
_CONDITIONS = text("""
    WITH sets AS (
        SELECT mate.role, mate.board, mate.conditions::text AS conditions, count(*) AS runs
        FROM runs JOIN attempts AS mate ON mate.crew = runs.attempt_id
        WHERE runs.experiment_id = :id AND NOT runs.warmup GROUP BY 1, 2, 3
    ), counted AS (
        SELECT concat_ws('/', nullif(role, ''), key) AS name, value #>> '{}' AS value, sum(runs) AS runs,
            CASE WHEN jsonb_typeof(value) = 'number' THEN value::text::numeric END AS number
        FROM sets, jsonb_each(jsonb_strip_nulls(jsonb_build_object('board', board) || conditions::jsonb))
        GROUP BY 1, 2, 4
    )
    SELECT name, count(*), min(number), max(number), count(number) = count(*), sum(runs)::bigint,
        (array_agg(value ORDER BY runs DESC, value))[1 : :most],
        (array_agg(runs::bigint ORDER BY runs DESC, value))[1 : :most]
    FROM counted GROUP BY 1 ORDER BY 1""")


def report(backend: Backend, experiment_id: UUID) -> Iterator[bytes]:
    """It holds no connection while it yields."""
    return (part.encode(errors="replace") for part in _parts(backend, experiment_id))


def _parts(backend: Backend, experiment_id: UUID) -> Iterator[Html]:
    with backend.snapshot() as db:
        about, checks = progress(db, experiment_id), results_of(db, experiment_id)
        definition = db.get_one(Experiment, experiment_id).definition
        mishaps = joined(_mishaps(db, experiment_id))
    yield html(t"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{about.name}</title><style>{_STYLE}</style></head>
<body>{_heading(about, checks)}{mishaps}""")
    if checks:
        yield joined([Html("<h2>Checks</h2>"), *sections.checks(checks)])
    if plots := plot_data(backend, experiment_id):
        yield Html('<h2>Plots</h2><div class="plots">')
        for plot in plots:
            drawn = base64.b64encode(picture([plot], "svg")).decode()
            words = " ".join([f"{plot.title}.", plot.caption, *plot.notes]).strip()
            yield html(t'<figure><img alt="{words}" src="data:image/svg+xml;base64,{drawn}"></figure>\n')
        yield Html("</div>")
    question = Question(metrics=[], main=True, by=None, where={}, battery=None)
    summary = Summary.model_validate_json(b"".join(summarise(backend, experiment_id, question, 0, _MOST_POINTS)))
    if summary.series:
        yield Html("<h2>Summaries</h2>")
        yield from sections.summaries(summary)
    with backend.snapshot() as db:
        notes, conditions = joined(_notes(db, experiment_id)), list(_conditions(db, experiment_id))
    yield notes
    if conditions:
        yield html(t"<h2>Conditions</h2>{table(['Condition', 'Value'], conditions)}")
    if definition:
        YAML().dump(_readable(definition), written := io.StringIO())
        yield html(t"<h2>Definition</h2><pre>{written.getvalue()}</pre>")
    yield html(t"<footer>Experiment {about.id} · Boardyard {version('boardyard')}</footer></body></html>\n")


def _heading(about: Progress, checks: list[CheckResult]) -> Html:
    """The word beside the name heeds the checks, as the exit status does."""
    verdicts = [check.verdict for check in checks]
    worst = next((one for one in ("failed", "unsure") if one in verdicts and about.state == "passed"), about.state)
    facts = [
        "Runs: " + ", ".join(f"{count:,} {state}" for state, count in about.counts.items() if count),
        *([f"Checks: {verdicts.count('passed')} of {len(checks)} passed"] if checks else []),
        f"Submitted by {about.owner} on {about.submitted_at:%Y-%m-%d %H:%M %Z}",
    ]
    early = "" if about.state.final else "The experiment is not over, so these figures will change."
    return html(t'<h1>{about.name} {badge(worst)}</h1><p class="about">{joined(facts, " · ")}</p><p>{early}</p>\n')


def _mishaps(db: Session, experiment_id: UUID) -> Iterator[Html]:
    if found := db.execute(_MISHAPS, {"id": experiment_id, "most": 20}).all():
        rows = ([badge(state), reason, f"{count:,}"] for state, reason, count, _ in found)
        yield html(t"<h2>Runs that did not pass</h2>{table(['State', 'Reason', 'Runs'], rows, range(2, 3))}")
        if more := found[0][3] - len(found):
            yield html(t"<p>And {more:,} more reasons.</p>")


def _notes(db: Session, experiment_id: UUID) -> Iterator[Html]:
    """Such as what an import assumed, or why a trace has a gap."""
    if found := db.execute(_NOTES, {"id": experiment_id, "most": _MOST_NOTES}).all():
        rows = ([note, f"{count:,}"] for note, count, _ in found)
        yield html(t"<h2>Notes</h2>{table(['Note', 'Runs'], rows, range(1, 2))}")
        if more := found[0][2] - len(found):
            yield html(t"<p>And {more:,} more notes.</p>")


def _conditions(db: Session, experiment_id: UUID) -> Iterator[list[str]]:
    found = db.execute(_CONDITIONS, {"id": experiment_id, "most": _MOST_VALUES})
    for name, distinct, low, high, numeric, runs, values, counts in found:
        if distinct == 1:
            yield [name, values[0]]
        elif numeric and distinct > _MOST_VALUES:
            yield [name, f"{low} to {high} (in {runs:,} runs)"]
        else:
            each = [f"{value} (in {count:,} of {runs:,} runs)" for value, count in zip(values, counts, strict=True)]
            more = f"and {distinct - len(values):,} more" if distinct > len(values) else ""
            yield [name, joined([joined(each, "<br>"), aside(more)])]


def _readable(value: Any) -> Any:
    """Without keys that are unset, with scripts as blocks, and with long lists cut."""
    if isinstance(value, dict):
        kept = {key: _readable(one) for key, one in value.items()}
        return {key: one for key, one in kept.items() if one not in (None, [], {})}
    if isinstance(value, list):
        more = [f"… and {len(value) - _MOST_ITEMS:,} more"] if len(value) > _MOST_ITEMS else []
        items = CommentedSeq([*map(_readable, value[:_MOST_ITEMS]), *more])
        if not any(isinstance(one, dict) for one in items):
            items.fa.set_flow_style()
        return items
    return LiteralScalarString(value) if isinstance(value, str) and "\n" in value else value
