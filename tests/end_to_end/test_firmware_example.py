"""The firmware example, built and run by the demo lab."""

import json
import subprocess
import sys

from tests.system_packages import require


def test_it_passes_on_the_demos_cortex_m3(lab):
    require("qemu")
    command = [sys.executable, "-m", "boardyard", "run", "examples/firmware", "--wait", "--json"]
    done = subprocess.run(command, env=lab.env, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    assert [check["verdict"] for check in json.loads(done.stdout)["checks"]] == ["passed", "passed"]
    runs = json.loads(done.stdout)["runs"]
    durations = {(run["params"]["bits"], run["metrics"]["checksum.duration"]["value"]) for run in runs}
    bitwise, nibble, byte = (duration for _, duration in sorted(durations))  # Repeats agree exactly.
    assert bitwise > nibble > byte > 0
    assert {run["metrics"]["checksum.duration"]["source"] for run in runs} == {"emulated"}
    assert {run["metrics"]["checksum.count"]["value"] for run in runs} == {50}
