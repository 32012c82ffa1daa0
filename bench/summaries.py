"""`make bench NAME=summaries`: summaries of 100,000 runs through REST, beside Polars and SQL on the same rows.

The runs' figures are made up, and written as settling writes them. The peers give medians, means, deviations and
quartiles, with no intervals or outliers, and send no answer over HTTP.
"""

import json
import os
import signal
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import polars as pl

import boardyard
from bench.report import Report
from bench.timing import timed
from boardyard.client.lab import Lab
from boardyard.client.submission import Submission
from tests.end_to_end.lab_database import LabDatabase
from tests.labs import RunningLab, eventually

RUNS = 100_000
_NIGHTS = 100
_METERED = {"energy": "J", "power": "W", "current": "A", "peak_current": "A", "charge": "C"}
_OF_A_METER = {"coverage": 1.0, "clipped": False, "unresolved": False, "scope": "supply"}
METRICS = {
    **{
        region + name: {"unit": unit, "source": "measured"} | (_OF_A_METER if name in _METERED else {})
        for region in ("", "load.", "infer.")
        for name, unit in {"duration": "s", **_METERED}.items()
    },
    **{f"latency.{name}": {"unit": "s", "source": "measured"} for name in ("p50", "p95", "p99", "max")},
    **{name: {"unit": "", "source": "measured"} for name in ("accuracy", "load.count", "infer.count")},
}
_DOCUMENT = json.dumps({name: {"value": 0} | rest for name, rest in METRICS.items()}).replace(
    '"value": 0', '"value": %s'
)
_VALUES = ", ".join(["exp(random_normal(0, 0.05)) * (1 + mod(point, 10))"] * len(METRICS))
_ATTEMPTS = """
    INSERT INTO attempts
        (id, run_id, crew, board, conditions, lease_until, ended_at, outcome, notes, log_bytes, revision)
    SELECT id, id, id, 'board-' || mod(number, 16), '{"architecture": "aarch64", "throttled": false}', now(), now(),
        'passed', '{}', 0, 0
    FROM runs WHERE experiment_id = %s RETURNING 1"""
_FINISH = f"""
    UPDATE runs SET state = 'passed', attempt_id = id, metrics = format(%s::text, {_VALUES})::json
    WHERE experiment_id = %s RETURNING 1"""
_PACK_AGAIN = "SELECT count(pack_figures(runs)) FROM runs WHERE experiment_id = %s AND number < 1000"
_IN_SQL = """
    SELECT point, key, percentile_cont('{0.25, 0.5, 0.75}'::float8[]) WITHIN GROUP (ORDER BY x), avg(x), stddev(x)
    FROM runs, json_each(metrics), CAST(value->>'value' AS float8) AS x WHERE experiment_id = %s GROUP BY 1, 2"""
_ROWS = "SELECT json_build_object('point', point, 'metrics', metrics)::text FROM runs WHERE experiment_id = %s"
GRIDS: dict[str, dict[str, Any]] = {
    "10 points x 10,000": {"params": {"a": list(range(10))}, "repeat": RUNS // 10},
    "10,000 points x 10": {"params": {"a": list(range(100)), "b": list(range(100))}, "repeat": 10},
}
_PLAIN = {"name": "sweep", "workload": {"run": "true"}}
_POLARS, _SQL, _FRAME = "Polars, from the rows", "SQL on the rows", "Polars, frame in memory"


def main() -> None:
    report = Report((_POLARS, _SQL, _FRAME))
    with (
        tempfile.TemporaryDirectory() as home,
        RunningLab(Path(home), "--demo", first_experiment=False) as running,
        boardyard.connect(running.url, running.token) as lab,
        httpx.Client(base_url=f"{running.url}/api/v1", headers={"Authorization": f"Bearer {running.token}"}) as http,
        closing(LabDatabase(running)) as db,
    ):
        blocker = lab.submit({"name": "blocker", "workload": {"run": "sleep 3000"}, "timeout": "1h", "power": False})
        for name, grid in GRIDS.items():
            sweep = finished(lab, db, grid | {"after": blocker.id})
            path = f"/experiments/{sweep.id}"
            peers = dict(_peers(db, sweep))
            _restart_api(running, http)
            ask = partial(_fetch, http, f"{path}/summary")
            report.add(f"{name}: all {len(METRICS)} metrics, first call of a new API, s", timed(ask)[0], at_most=1)
            report.add(f"{name}: all {len(METRICS)} metrics, s", _median(ask), at_most=1, peers=peers)
            for what, query in {
                "one metric": "summary?metric=energy",
                "the table of results": "summary?main=true&limit=40",
                "by one parameter": "summary?by=a",
                "one metric over a=0": "comparison?over=a=0&metric=energy",
            }.items():
                report.add(f"{name}: {what}, s", _median(partial(_fetch, http, f"{path}/{query}")), at_most=1)
            report.add(f"{name}: all, as the SDK's objects, s", timed(sweep.summary)[0])
        report.add("Packing one run as it settles, ms", timed(lambda: db.rows(_PACK_AGAIN, sweep.id))[0])
        for _ in range(_NIGHTS):
            finished(lab, db, {"name": "nightly", "params": {"a": [1, 2, 3]}, "repeat": 10, "after": blocker.id})
        history = partial(_fetch, http, "/history?name=nightly&metric=energy")
        report.add(f"History of {_NIGHTS} experiments of 3 points x 10, s", _median(history), at_most=1)
    report.finish()


def finished(lab: Lab, db: LabDatabase, keys: dict[str, object]) -> Submission:
    sweep = lab.submit(_PLAIN | keys)
    db.rows(_ATTEMPTS, sweep.id)
    db.rows(_FINISH, _DOCUMENT, sweep.id)
    return sweep


def _peers(db: LabDatabase, sweep: Submission) -> Iterator[tuple[str, float]]:
    def read() -> pl.DataFrame:
        schema = {"point": pl.Int64, "metrics": pl.Struct(dict.fromkeys(METRICS, pl.Struct({"value": pl.Float64})))}
        rows = pl.read_ndjson("\n".join(row for (row,) in db.rows(_ROWS, sweep.id)).encode(), schema=schema)
        return rows.select("point", *(pl.col("metrics").struct[name].struct["value"].alias(name) for name in METRICS))

    each = pl.exclude("point")
    figures = [each.median(), each.mean(), each.std(), each.quantile(0.25), each.quantile(0.75)]
    named = [figure.name.suffix(f" {number}") for number, figure in enumerate(figures)]
    reading, frame = timed(read)
    working = _median(lambda: frame.group_by("point").agg(named))
    yield _POLARS, reading + working
    yield _FRAME, working
    yield _SQL, timed(lambda: db.rows(_IN_SQL, sweep.id))[0]
    theirs = frame.group_by("point").agg(pl.col("energy").median()).sort("point")["energy"]
    np.testing.assert_allclose(sweep.summary("energy").series[0].median, theirs, rtol=1e-12)


def _restart_api(running: RunningLab, http: httpx.Client) -> None:
    def answers() -> bool:
        with suppress(httpx.TransportError):
            return http.get("/health").is_success
        return False

    old = running.pid("api")
    os.kill(old, signal.SIGTERM)
    eventually(lambda: running.pid("api") not in (old, None) and answers())


def _fetch(http: httpx.Client, path: str) -> bytes:
    return http.get(path, timeout=120).raise_for_status().content


def _median(call: Callable[[], object]) -> float:
    return float(np.median([timed(call)[0] for _ in range(5)]))


if __name__ == "__main__":
    main()
