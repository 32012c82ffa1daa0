"""Experiments as steps of a workflow, run by cwltool."""

import json
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
from junitparser import JUnitXml
from ruamel.yaml import YAML

from boardyard.builtin import resource
from boardyard.cli.cwl import TOOL
from boardyard_server.exports.formats import FORMATS

BIN = Path(sys.executable).parent


def cwltool(folder, *arguments, **variables):
    env = {"PATH": f"{BIN}:{os.environ['PATH']}", "HOME": str(folder), **variables}
    kept = [f"--preserve-environment={name}" for name in variables]
    command = [BIN / "cwltool", "--outdir", "out", *kept, *arguments]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=240)


def test_the_tool_offers_the_labs_formats():
    inputs = YAML().load(resource(TOOL))["inputs"]
    assert set(inputs["exports"]["type"]["items"]["symbols"]) == {one.name for one in FORMATS if one.experiment}
    assert set(inputs["run_exports"]["type"]["items"]["symbols"]) == {one.name for one in FORMATS if one.run}


def test_the_example_hands_an_artifact_on_and_keeps_the_token_out_of_its_records(lab, tmp_path):
    (tmp_path / "a corpus.txt").write_text("words " * 1000)
    workflow = resource("examples/workflow/workflow.cwl")
    arguments = ["--debug", "--provenance", "record", workflow, "--corpus", "a corpus.txt"]

    done = cwltool(tmp_path, *arguments, BOARDYARD_HOME=str(lab.home))

    assert done.returncode == 0, done.stderr[-5000:]
    outputs = json.loads(done.stdout)
    table, report = (file["path"] for file in outputs["unpacking"])
    assert pl.read_csv(outputs["packing"][0]["path"])["level"].to_list() == [6]
    assert pl.read_csv(table)["size"].to_list() == [6000] * 3
    assert (JUnitXml.fromfile(report).tests, len(outputs["traces"])) == (3, 3)
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert any(path.name == "primary.cwlprov.json" for path in written)
    assert lab.token not in done.stdout + done.stderr
    assert [path for path in written if lab.token.encode() in path.read_bytes()] == []


def test_a_step_that_does_not_pass_fails_unless_it_may(lab, tmp_path):
    (tmp_path / "tool.cwl").write_bytes(subprocess.check_output([BIN / "boardyard", "cwl"]))
    (tmp_path / "e.yaml").write_text('name: no\nworkload: {run: mkdir -p artifacts; cp "$data" artifacts/$n; exit 3}')
    (tmp_path / "data").write_text("sent")
    params = {"n": 7, "data": {"class": "File", "path": "data"}}
    job = {"experiment": {"class": "File", "path": "e.yaml"}, "params": params, "home": str(lab.home)}
    (tmp_path / "strict.json").write_text(json.dumps(job))
    (tmp_path / "lenient.json").write_text(json.dumps(job | {"must_pass": False}))

    strict, lenient = (cwltool(tmp_path, "tool.cwl", name) for name in ("strict.json", "lenient.json"))

    assert strict.returncode == 1
    assert "The experiment did not pass" in strict.stderr
    assert lenient.returncode == 0, lenient.stderr
    assert json.loads(lenient.stdout)["passed"] is False
    assert (tmp_path / "out/runs/0/7").read_text() == "sent"
