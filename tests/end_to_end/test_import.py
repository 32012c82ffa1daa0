import json
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.labs import BOARDYARD
from tests.ppk2_files import write_ppk2

MEASUREMENTS = Path(__file__).parents[2].parent / "shared/data/measurements"


def boardyard_import(lab, *arguments):
    return subprocess.run([*BOARDYARD, "import", *arguments], env=lab.env, capture_output=True, text=True, check=False)


def figure(run, key):
    """As expected.json names it: `energy`, `max_power`, or a figure of the main trace."""
    if key == "energy":
        return run["metrics"]["energy"]["value"]
    traces = {trace["name"]: trace for trace in run["traces"]}
    key, _, name = key.partition("_")
    return traces[name or next(main for main in ("power", "current", "latency") if main in traces)][key]


@pytest.mark.skipif(not MEASUREMENTS.exists(), reason="../shared/data is absent")
def test_every_real_file_gives_its_known_figures_with_no_options(lab):
    expected = json.loads((MEASUREMENTS / "expected.json").read_text())
    paths = [path for path in sorted(MEASUREMENTS.iterdir()) if path.name != "expected.json"]
    done = boardyard_import(lab, *paths, "--json")
    assert done.returncode == 0, done.stderr
    runs = {run["params"]["file"]: run for run in json.loads(done.stdout)["runs"]}
    assert runs.keys() == expected.keys()
    for name, run in runs.items():
        for key, value in expected[name]["expect"].items():
            assert figure(run, key) == pytest.approx(value, rel=0 if key == "count" else 0.01), (name, key)
        assert f"{name}: Read as " in done.stderr
        assert ("energy" in run["metrics"]) == ("energy.scope" in run["conditions"])


def test_the_command_says_what_it_understood_and_the_worker_reads_an_upload(lab, tmp_path):
    path = write_ppk2(tmp_path / "tag.ppk2", [2000] * 10, 5)
    done = boardyard_import(lab, path, "--voltage", "3V")
    assert done.returncode == 0, done.stderr
    assert "Power is the current times the given 3 V." in done.stdout
    assert "energy 12.00 mJ" in done.stdout

    refused = boardyard_import(lab, path, tmp_path / "absent", "--json")
    assert (refused.returncode, json.loads(refused.stdout)["problems"][0]["file"]) == (2, str(tmp_path / "absent"))

    headers = {"Authorization": f"Bearer {lab.token}", "Content-Type": "application/x-www-form-urlencoded"}
    address = f"{lab.url}/api/v1/imports?voltage=3"
    answer = httpx.post(address, content=path.read_bytes(), headers=headers, timeout=120, trust_env=False)
    assert answer.json()["runs"][0]["metrics"]["energy"]["value"] == pytest.approx(0.012)
