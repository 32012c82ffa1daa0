"""The packed copy of runs' metrics, and the metrics that are derived from it."""

import json
import random
from pathlib import Path
from uuid import uuid4

import numpy as np
import psycopg
import pytest
from sqlalchemy.orm import Session

import boardyard_server.database
from boardyard.errors import InputError
from boardyard.experiment.battery import capacity_of
from boardyard.wire.reports import Finished, Observed
from boardyard_server.analysis.figures import load, loading, select
from boardyard_server.database.engine import connect
from boardyard_server.database.migrations import migrate
from tests.backend.analysis.summaries.made_up import metric


def figures_of(server, submission, *more):
    with server.backend.snapshot() as db:
        return load(db, submission.id, *more)


def test_the_columns_hold_exactly_what_the_results_do(farm, monkeypatch):
    draw = random.Random(5)

    def any_metric():
        value = draw.choice([None, 0.0, -1.5, 5e-324, 1.7e308, draw.random()])
        marks = {"coverage": round(draw.random(), 9), "clipped": draw.random() < 0.5, "unresolved": draw.random() < 0.5}
        more = draw.choice([{}, marks | {"scope": draw.choice([None, "supply"])}])
        return metric(value, draw.choice(["J", "", "µ"]), draw.choice(["measured", "modelled"]), **more)

    def outcome(*_):
        names = draw.sample(["a", 'b "\\u0000', "ç/d.e", "%s"], draw.randrange(5))
        about = {"state": draw.choice(["passed", "passed", "failed"]), "conditions": {"odd": "\\\0"}}
        return {**about, **{name: any_metric() for name in names}}

    submission = farm.finish(outcome, params={"x": [1, "1.0", True]}, repeat=30, warmup=1)
    runs = [run for run in submission.results().runs if not run.warmup]
    monkeypatch.setattr(loading, "_PAGE_BYTES", 1000)
    for wanted in (None, ["%s", "a", "no such"]):
        figures = figures_of(farm.server, submission, wanted)
        assert figures.run_ids(slice(None)) == [str(run.id) for run in runs]
        for name in wanted or {name for run in runs for name in run.metrics}:
            column = figures.column(name)
            for row, run in enumerate(runs):
                about = figures.state[row], figures.repeat[row], figures.board[row], figures.axes["x"][row]
                assert repr(about[3]) == repr(run.params["x"])
                assert about[:3] == (run.state, run.repeat, run.board)
                own = dict(run.metrics.get(name, {})) if run.state == "passed" else {}
                assert column.kind[row] == ((own["unit"], own["source"], own.get("scope")) if own else None)
                np.testing.assert_equal(column.values[row], np.nan if own.get("value") is None else own["value"])
                marks = column.coverage[row], column.clipped[row], column.unresolved[row]
                assert marks == (own.get("coverage", 1), own.get("clipped", False), own.get("unresolved", False))


def test_it_follows_a_run_that_an_agent_ends(server):
    agent = server.agent()
    submission = server.submit(repeat=2)
    order = agent.accept()
    agent.report(order.attempt, Observed(conditions={"throttled": True}), Finished(state="passed"))
    server.settle()
    figures = figures_of(server, submission)
    assert figures.passed.tolist() == figures.throttled.tolist() == [True, False]
    assert (figures.board[0], figures.board_type[0]) == ("one", "local x86-64 like:scripted")

    server.sql("UPDATE runs SET state = 'broken' WHERE state = 'passed'")
    assert figures_of(server, submission).state[0] == "broken"
    assert server.sql("SELECT count(*) FROM figures") == [0]


def test_deleting_an_experiment_takes_its_copy(farm):
    farm.finish(lambda *_: {"energy": 1}).delete()
    assert farm.server.sql("SELECT number FROM figures UNION ALL SELECT key FROM figure_legends") == []


def test_runs_of_the_first_schema_are_carried_over(database_url):
    user, experiment = uuid4(), uuid4()
    with psycopg.connect(database_url) as db:
        for script in sorted((Path(boardyard_server.database.__file__).parent / "versions/0001").glob("*.sql")):
            db.execute(script.read_text())
        db.execute("CREATE TABLE alembic_version AS SELECT '0001'::varchar AS version_num")
        db.execute("INSERT INTO users (id, name) VALUES (%s, 'u')", [user])
        db.execute(
            "INSERT INTO experiments (id, name, owner_id, version, queued, running, passed, failed, broken, cancelled) "
            "VALUES (%s, 'old', %s, 0, 0, 0, 3, 1, 0, 0)",
            [experiment, user],
        )
        for number, state in enumerate(["passed", "passed", "failed", "passed"]):
            db.execute(
                "INSERT INTO runs (id, experiment_id, position, number, warmup, params, repeat, state, metrics) "
                "VALUES (%s, %s, 0, %s, %s, '{}', 0, %s, %s)",
                [uuid4(), experiment, number, number == 0, state, json.dumps({"energy": metric(number + 0.5)})],
            )
    migrate(database_url)
    engine = connect(database_url)
    with Session(engine) as db:
        np.testing.assert_equal(load(db, experiment).column("energy").values, [1.5, np.nan, 3.5])
    engine.dispose()


def test_derived_metrics(farm):
    metrics = {
        "idle.power": metric(2, "W", "replayed", clipped=True),
        "idle.energy": 10,
        "energy": metric(10, coverage=0.5, scope="supply"),
        "duration": metric(4, "s"),
        "power": metric(5, "W"),
        "current": metric(0.5, "A"),
        "rest.power": metric(0, "W"),
        "a.b.energy": 9,
        "a.b.duration": metric(1.5, "s"),
        "a.b.count": metric(3, ""),
    }
    submission = farm.finish(lambda *_: dict(metrics), battery="10Wh")
    figures = figures_of(farm.server, submission)
    derived = {name: figures.column(name).values[0] for name in figures.names if name not in metrics}
    np.testing.assert_equal(
        derived,
        {
            "energy_above_idle": 10 - 2 * 4 * 0.5,
            "a.b.energy_above_idle": 6,
            "a.b.energy_above_idle_per_call": 2,
            "battery_life": 2 * 3600,
            "idle.battery_life": 5 * 3600,
            "rest.battery_life": np.nan,
        },
    )
    above = figures_of(farm.server, submission, ["energy_above_idle"]).column("energy_above_idle")
    assert (above.kind[0], above.coverage[0], above.clipped[0]) == (("J", "replayed", "supply"), 0.5, True)
    for battery, hours in {"2000mAh": 4, "2000 mAh at 3.7V": 7.4 / 5}.items():
        (life,) = submission.summary("battery_life", battery=battery).series
        assert life.median == [pytest.approx(hours * 3600)]


def test_each_role_has_its_own_baseline(farm):
    metrics = {"a/idle.power": metric(1, "W"), "b/idle.power": metric(2, "W")}
    metrics |= dict.fromkeys(("b/send.energy", "send.energy"), 10)
    metrics |= dict.fromkeys(("b/send.duration", "send.duration"), metric(1, "s"))
    submission = farm.finish(lambda *_: dict(metrics))
    farm.server.sql("UPDATE attempts SET role = 'a', conditions = '{}'")
    farm.server.sql(
        "INSERT INTO attempts (id, run_id, crew, role, board, lease_until, ended_at, notes, log_bytes, revision) "
        "SELECT gen_random_uuid(), run_id, crew, 'b', 'jetson', now(), now(), '{}', 0, 0 FROM attempts"
    )
    assert submission.summary("send.energy_above_idle").series[0].median == [8]
    summary = submission.summary()
    assert summary.boards == ["jetson", "pi"]
    assert [name for name in summary.metrics if "send.energy" in name] == ["b/send.energy", "b/send.energy_above_idle"]


@pytest.mark.parametrize("text", ["2000", "0mAh", "-1Wh", "5V", "7Wh at 3V", "2Ah at", "2Ah at 3", "1e308Ah at 9V", ""])
def test_what_is_no_capacity_is_refused(text):
    with pytest.raises(InputError, match="capacity such as"):
        capacity_of(text)


def test_values_match_as_typed_and_boards_by_their_tags(farm):
    boards = [{"tags": ["pi", "arm"]}, {"tags": ["jetson"]}]
    figures = figures_of(farm.server, farm.finish(lambda *_: {}, params={"x": [1, "1.0", True]}, board=boards))
    assert select(figures, {"x": "1"}).point.tolist() == [0, 3]
    assert select(figures, {"x": [1.0, True], "board": "arm"}).point.tolist() == [1, 2]
    for where, message in (({"x": 2}, "the values are"), ({"xx": 1}, "no parameter"), ({"board": "p"}, "nothing")):
        with pytest.raises(InputError, match=message):
            select(figures, where)
