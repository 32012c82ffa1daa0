"""Times each export of a large sweep and of a long trace, and watches the API's memory.

ARGS="RUNS SAMPLES" changes their sizes. The sweep's rows are copies of one real run's, with other values.
"""

import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import psycopg

import boardyard
from bench.report import Report
from boardyard.client.exports import Exportable
from boardyard_server.database.engine import Lock
from boardyard_server.lab import postgres
from boardyard_server.lab.layout import short_path
from tests.labs import RunningLab

RATE = 1_000_000
MOST_GROWTH_MB = 400
_REAL = {"name": "one", "workload": {"run": "probe begin a; sleep 0.1; probe end a; probe metric size 1 B"}}
_FILL = """
    UPDATE runs SET state = 'passed', attempt_id = real.attempt_id, finished_at = now(), traces = real.traces,
        metrics = jsonb_set(real.metrics::jsonb, '{energy,value}', to_jsonb(random()))::json
    FROM runs AS real WHERE runs.experiment_id = %s AND real.id = %s"""


def sweep(lab: boardyard.Lab, running: RunningLab, runs: int) -> Exportable:
    real = lab.submit(_REAL).wait().runs()[0]
    grid = {"params": {"n": list(range(runs // 100))}, "repeat": 100, "board": {"tags": ["virtual"]}}
    with short_path(running.layout.postgres) as folder, psycopg.connect(postgres.url(running.layout, folder)) as db:
        db.execute("SELECT pg_advisory_xact_lock(%s, 0)", [Lock.SCHEDULE.value])  # so that none of them starts
        experiment = lab.submit(_REAL | grid)
        db.execute(_FILL, [experiment.id, real.id])
    return experiment


def recording(lab: boardyard.Lab, samples: int) -> Exportable:
    block = np.random.default_rng(0).normal(2000, 30, min(samples, 10 * RATE)).round().astype(np.float32) / 4096
    with lab.record("long") as run:
        power = run.trace("power", unit="W", rate=RATE)
        for _ in range(samples // len(block)):
            power.append(block)
        run.trace("latency", unit="s").append(block / 1000, times=np.arange(len(block)) / 1e4)
    return lab.run(run.id)


def timed(report: Report, api: psutil.Process, name: str, subject: Exportable, format: str, **options: Any) -> None:
    done, sizes = threading.Event(), [api.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.05):
            sizes.append(api.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    began = time.perf_counter()
    with subject.download(format=format, **options) as download:
        size = sum(map(len, download.pieces))
    done.set()
    seconds, growth = time.perf_counter() - began, (max(sizes) - sizes[0]) / 1e6
    print(f"{name}, {format}: {seconds:.1f} s, {size / 1e6:,.1f} MB, memory +{growth:.0f} MB", file=sys.stderr)
    report.add(f"{name}, {format} ({size / 1e6:,.1f} MB): seconds", seconds)
    report.add("  growth of the API's memory, MB", growth, at_most=MOST_GROWTH_MB)


def main(runs: int = 100_000, samples: int = 1_000_000_000) -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as home, RunningLab(Path(home), "--demo", first_experiment=False) as running:
        api = psutil.Process(running.pid("api"))
        with boardyard.connect(running.url, running.token) as lab:
            experiment = sweep(lab, running, runs)
            for format in ("csv", "parquet", "junit", "bencher"):
                timed(report, api, f"{runs:,} runs", experiment, format)
            run = recording(lab, samples)
            for format in ("csv", "parquet", "perfetto"):
                timed(report, api, f"{samples:,} samples", run, format, trace="power")
            timed(report, api, "the same in 100,000 points", run, "perfetto", trace="power", points=100_000)
            timed(report, api, f"{min(samples, 10 * RATE):,} events", run, "hdr")
    report.finish()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
