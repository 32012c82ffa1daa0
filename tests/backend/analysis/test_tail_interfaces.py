"""Tails through REST, the SDK and the command line."""

import json
import subprocess
import sys

import numpy as np
import pytest

from boardyard.client import recording
from boardyard.errors import InputError
from tests.backend.analysis.tails import ask, pareto
from tests.labs import clean_environment


def command(server, *arguments):
    env = clean_environment() | {"BOARDYARD_URL": server.url, "BOARDYARD_TOKEN": server.token}
    return subprocess.run(
        [sys.executable, "-m", "boardyard", "tail", *arguments], env=env, capture_output=True, text=True
    )


def test_a_recorded_trace_in_its_own_unit_with_gaps(server, monkeypatch):
    monkeypatch.setattr(recording, "_SETTLE_SECONDS", 0)  # This server has no worker to wait for.
    values = 300 + pareto(0.1).rvs(5000, random_state=0)
    values[::100] = np.nan
    with server.lab.record("flow") as run:
        run.trace("latency", unit="us", source="replayed").append(values, times=np.arange(5000) / 10)
    server.settle()
    expected = ask(values[~np.isnan(values)] / 1e6, 35_640, threshold=370e-6)
    found = server.lab.run(run.id).trace("latency").tail("1h", threshold="370 µs", plots=True)
    assert (found.unit, found.source, found.samples) == ("s", "replayed", 4950)
    assert (found.return_period, found.level) == pytest.approx((35_640, expected.level), rel=1e-5)
    assert found.plots.mean_residual_life.thresholds

    experiment = str(server.lab.run(run.id).detail().experiment_id)
    printed = json.loads(
        command(server, experiment, "latency", "--threshold", "0.00037", "--return-period", "35640", "--json").stdout
    )
    for name in ("threshold", "exceedances", "scale", "shape", "level", "interval"):
        assert printed[name] == pytest.approx(getattr(expected, name), rel=1e-5)
    assert "once in 35,640 samples (1.0 h)" in command(server, run.id, "latency", "--return-period", "35640").stdout
    refused = command(server, run.id, "latency", "--threshold", "1s", "--return-period", "1h")
    assert (refused.returncode, refused.stderr.partition(":")[0]) == (2, "too few exceedances")
    path = f"/runs/{run.id}/trace/tail"
    assert server.http.get(path, params={"name": "latency", "return_period": 1e5, "blocks": 5}).status_code == 422
    assert server.http.get(path, params={"name": "other", "return_period": 1e5}).status_code == 404


def test_a_histograms_overflows_count_in_the_fit(server, tmp_path):
    law = pareto(0.2, 3.0)
    values = np.round(law.rvs(200_000, random_state=0)).astype(int)
    rows = "".join(f"{value:06d} {count:06d}\n" for value, count in enumerate(np.bincount(values)[:25]))
    summary = f"# Max Latencies: {values.max():05d}\n# Histogram Overflows: {(values >= 25).sum():05d}\n"
    (tmp_path / "cyclictest.txt").write_text(f"# Histogram\n{rows}{summary}")
    imported = server.lab.import_files(tmp_path / "cyclictest.txt", wait=False)
    server.settle()
    trace = server.lab.run(imported.results().runs[0].id).trace("latency")
    for threshold in ("5us", None):
        found = trace.tail(1e5, threshold=threshold)
        assert (found.samples, found.fits) == (200_000, True)
        assert found.interval[0] < law.isf(1e-5) / 1e6 < found.interval[1]
    with pytest.raises(InputError, match="overflows at 25"):
        trace.tail(1e5, threshold="30us")
    with pytest.raises(InputError, match="neither blocks nor clusters"):
        trace.tail(1e5, block=100)
