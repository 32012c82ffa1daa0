"""An experiment's runs as tables and reports, each read back by another library."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from junitparser import Error, Failure, JUnitXml
from polars.testing import assert_frame_equal
from sqlalchemy import select

from boardyard.errors import InputError
from boardyard.wire.base import State
from boardyard.wire.reports import Finished
from boardyard_server.analysis.figures import Coded, load
from boardyard_server.exports import bencher, pages
from boardyard_server.exports.tables import as_csv
from boardyard_server.runs.tables import Run
from tests.backend.exports.scripts import exported, metric, play

FORMULAS = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", " =A1", "\t1", "\r=1", "\uff1dA1", "-", "-inf"]
PLAIN = ["-5", "+1.5e-3", "a=b", 'say "no", twice\n', "é"]


def test_only_text_that_a_spreadsheet_would_run_is_marked():
    texts = FORMULAS + PLAIN
    frame = pl.DataFrame({"=name": texts, "^.*$": texts, "-3": -np.arange(1.0, len(texts) + 1) * 1e-9})
    head, *rows = csv.reader(io.StringIO(b"".join(as_csv([frame])).decode(), newline=""))
    assert head == ["'=name", "^.*$", "-3"]
    assert [row[0] for row in rows] == [row[1] for row in rows] == [f"'{text}" for text in FORMULAS] + PLAIN
    assert [float(row[2]) for row in rows] == frame["-3"].to_list()


def test_tables_are_the_clients_with_units_and_a_late_metric_has_its_column(server):
    agent = server.agent()
    experiment = server.submit(name='a/b "é"\\', params={"n": [*range(-17, 0), 0.5], "state": ["=x"]})

    def script(order):
        n = float(order.environment["n"])
        return [metric("offset", n, "mV", "modelled"), *([metric("late", 7, "B")] if n == 0.5 else [])]

    for _ in range(18):
        play(server, agent, script)

    own = experiment.table()
    file = io.BytesIO(exported(experiment, "parquet"))
    table = pl.read_parquet(file)
    assert_frame_equal(table.select(own.columns), own)
    assert set(table.columns) - set(own.columns) == {"offset.unit", "late.unit"}
    assert table["late"].to_list() == [None] * 17 + [7]
    assert table.select("offset", "offset.unit", "offset.source").row(0) == (-0.017, "V", "modelled")
    assert json.loads(pl.read_parquet_metadata(file)["boardyard"])["experiment"]["id"] == experiment.id

    answer = server.http.get(f"/experiments/{experiment.id}/export")
    marked = table.with_columns(pl.lit("'=x").alias("params.state"))
    assert_frame_equal(pl.read_csv(answer.content, schema=table.schema), marked)
    assert f'filename="a-b-e-{experiment.id[:8]}.csv"' in answer.headers["content-disposition"]


def test_a_table_has_the_figures_of_warm_ups_and_failed_runs_among_the_passed(server):
    agent = server.agent()
    experiment = server.submit(params={"n": [0, 1, 2, 3]}, warmup=1)

    def script(order):
        n = int(order.environment["n"])
        own = [metric(f"only{n}", n, "B"), metric("shared", n, "J", "modelled" if n % 2 else "measured")]
        return [*own, Finished(state=State.FAILED, reason="no")] if n == 1 else own

    for _ in range(experiment.progress().total):
        play(server, agent, script)
    with server.backend.transaction() as db:
        doubted = {"value": None, "unit": "J", "source": "measured", "scope": "supply", "coverage": 0.25}
        for run in db.scalars(select(Run).where(Run.point.in_([1, 2]))):
            run.metrics = run.metrics | {"energy": doubted | {"clipped": run.point == 1, "unresolved": False}}

    for warmup in (False, True):
        table = pl.read_parquet(exported(experiment, "parquet", warmup=warmup, conditions=True))
        own = experiment.table(conditions=True, warmup=warmup)
        assert_frame_equal(table.select(own.columns), own)
    assert table["warmup"].any()
    assert "energy.unresolved" not in table.columns
    assert table.filter(~pl.col("warmup")).select("energy.scope", "energy.coverage", "energy.clipped").rows() == [
        (None, None, None),
        ("supply", 0.25, True),
        ("supply", 0.25, False),
        (None, None, None),
    ]


def test_a_page_without_runs_or_without_figures_still_has_every_column(server, monkeypatch):
    monkeypatch.setattr(pages, "_FIRST_RUNS", 1)
    agent, experiment = server.agent(), server.submit(warmup=1, repeat=6)
    for _ in range(2):
        play(server, agent, lambda _: [metric("size", 3, "B")])
    table = pl.read_csv(exported(experiment, "csv"))
    assert experiment.table(warmup=True)["warmup"][0]
    assert table.select("size", "size.unit").rows() == [(3, "B"), *[(None, None)] * 5]


def test_junit_passes_only_what_passed_and_survives_control_characters(server):
    agent = server.agent()
    checks = [{"name": f"size <{most}>", "metric": "size", "of": {"k": "ok"}, "at_most": most} for most in (9, 1)]
    checks = [{**checks[0], "every_run": True}, {**checks[0], "name": "few"}, {**checks[1], "every_run": True}]
    experiment = server.submit(params={"k": ["ok", "a\x1b<&\"'", "broken", "cancelled"]}, checks=checks)
    reason = "bell\x07 \x1b[31m]]> \uffff\r\n\tend"

    def script(order):
        state = {"ok": "passed", "broken": "broken", "cancelled": "cancelled"}.get(order.environment["k"], "failed")
        return [metric("size", 5, "B", "emulated"), Finished(state=State(state), reason=reason)]

    waiting = JUnitXml.fromstring(exported(experiment, "junit"))
    assert not any(case.is_passed for suite in waiting for case in suite)
    for _ in range(4):
        play(server, agent, script)

    report = JUnitXml.fromstring(exported(experiment, "junit"))
    runs, verdicts = map(list, report)
    assert [[type(one) for one in case.result] for case in runs] == [[], [Failure], [Error], [Error]]
    assert runs[0].name == "k=ok repeat 0"
    assert "size = 5.0 B (emulated)" in runs[0].system_out
    assert runs[1].result[0].message == "failed: bell\\x07 \\x1b[31m]]> \\uffff\r\n\tend"
    assert [(case.name, [one.type for one in case.result]) for case in verdicts] == [
        ("size <9>", []),
        ("few", ["unsure"]),
        ("size <1>", ["failed"]),
    ]
    assert "emulated" in verdicts[0].system_out
    stated = report.tests, report.failures, report.errors
    report.update_statistics()
    assert stated == (report.tests, report.failures, report.errors) == (7, 3, 2)


def test_bencher_has_medians_of_passed_runs_and_never_pools_sources(server):
    agent = server.agent()
    experiment = server.submit(params={"level": [1]}, repeat=8)
    with pytest.raises(InputError, match="no run has passed"):
        exported(experiment, "bencher")
    long = [metric(f"{'x' * 60}{digit}{'x' * 60}", digit) for digit in (1, 2)]
    for value in (1, 2, 3, 4, 50, 5):
        play(server, agent, lambda _, value=value: [metric("cost", value, "J"), metric("void", None), *long])
    play(server, agent, lambda _: [metric("cost", 900, "J", "modelled")])
    play(server, agent, lambda _: [metric("cost", 999, "J"), Finished(state=State.FAILED)])

    ((name, measures),) = json.loads(exported(experiment, "bencher")).items()
    assert json.loads(exported(experiment, "bencher-v1")) == {
        "test": [{"parameters": {"level": 1}, "measures": measures}]
    }
    assert name == "test level=1"
    cost = measures.pop("cost (J, measured)")
    assert 1 <= cost["lower_value"] < cost["value"] == 3.5 < cost["upper_value"] <= 50
    assert measures.pop("cost (J, modelled)") == {"value": 900}
    assert [(len(name), name[-10:], one["value"]) for name, one in measures.items()] == [
        (64, "(measured)", 1),
        (64, "(measured)", 2),
    ]


def test_bencher_keeps_types_of_board_apart_also_across_batches(server, monkeypatch):
    agent, experiment = server.agent(), server.submit(repeat=2)
    for value in (1, 2):
        play(server, agent, lambda _, value=value: [metric("cost", value)])
    types = Coded(np.arange(2), ["pi", "jetson"])
    monkeypatch.setattr(bencher, "load", lambda *given: replace(load(*given), board_type=types))
    monkeypatch.setattr(bencher, "_MEDIANS_AT_ONCE", 1)
    assert json.loads(exported(experiment, "bencher")) == {
        "test board type=pi": {"cost (measured)": {"value": 1}},
        "test board type=jetson": {"cost (measured)": {"value": 2}},
    }
    assert len(json.loads(exported(experiment, "bencher-v1"))["test"]) == 2
