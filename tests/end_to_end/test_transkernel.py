"""A pinned part of transkernel/overhead, built and run by the demo lab."""

import json
import subprocess
import sys

import boardyard
from tests.system_packages import require


def test_one_program_in_each_mode(lab):
    require("qemu")
    words = ["run", "transkernel/overhead", "--set", "program=suspend", "--wait", "--json"]
    done = subprocess.run([sys.executable, "-m", "boardyard", *words], env=lab.env, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    results = json.loads(done.stdout)
    assert [check["verdict"] for check in results["checks"]] == ["passed"] * 4
    runs = {run["params"]["mode"]: run for run in results["runs"]}
    baseline, registers, full = (runs[mode]["metrics"] for mode in ("baseline", "registers", "full"))
    assert baseline["overhead"]["value"] > registers["overhead"]["value"] > full["overhead"]["value"] > 0.9
    assert baseline["guest_instructions"]["value"] == full["guest_instructions"]["value"] > 100_000
    assert full["host_instructions"]["source"] == "emulated"
    counts = {trace["name"]: trace["count"] for trace in runs["full"]["traces"]}
    assert min(counts["overhead"], counts["guest_instructions"], counts["host_instructions"]) > 50
    statistics = {"blocks", "code_bytes", "translation_cost", "translation_instructions", "fallbacks", "flushes"}
    statistics |= {f"rules.{rule}" for rule in ("identity", "side_effect", "constant", "shift", "no_counterpart")}
    statistics |= {f"exits.{cause}" for cause in ("chain", "lookup", "return", "unsupported")}
    assert statistics <= full.keys()
    assert min(counts[name] for name in statistics) > 10  # even those that stand still
    main = boardyard.connect(lab.url, lab.token).experiment(results["id"]).summary(main=True)
    assert {"overhead", "mismatches", "guest_instructions", "host_instructions"} <= {one.metric for one in main.series}
