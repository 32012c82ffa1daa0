"""Experiments as steps of a workflow, run by cwltool."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from junitparser import JUnitXml

from boardyard.builtin import resource

BIN = Path(sys.executable).parent


def cwltool(folder, *arguments, **variables):
    env = {"PATH": f"{BIN}:{os.environ['PATH']}", "HOME": str(folder), **variables}
    kept = [f"--preserve-environment={name}" for name in variables]
    command = [BIN / "cwltool", "--disable-color", "--outdir", "out", *kept, *arguments]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=240)


def test_the_example_hands_an_artifact_on_and_keeps_the_token_out_of_its_records(lab, tmp_path):
    (tmp_path / "corpus.txt").write_text("words " * 1000)
    workflow = resource("examples/workflow/workflow.cwl")
    arguments = ["--debug", "--provenance", "record", workflow, "--corpus", "corpus.txt"]

    done = cwltool(tmp_path, *arguments, BOARDYARD_URL=lab.url, BOARDYARD_TOKEN=lab.token)

    assert done.returncode == 0, "\n".join(re.findall(r".*(?:WARNING|ERROR).*", done.stderr)) + done.stderr[-500:]
    outputs = json.loads(done.stdout)
    table, report = (file["path"] for file in outputs["unpacking"])
    assert pl.read_csv(outputs["packing"][0]["path"])["level"].to_list() == [6]
    assert pl.read_csv(table)["size"].to_list() == [6000] * 3
    assert (JUnitXml.fromfile(report).tests, len(outputs["traces"])) == (3, 3)
    written = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert any(path.name == "primary.cwlprov.json" for path in written)
    assert lab.token not in done.stdout + done.stderr
    assert [path for path in written if lab.token.encode() in path.read_bytes()] == []


def test_a_step_sends_files_and_may_be_allowed_not_to_pass(lab, tmp_path):
    (tmp_path / "tool.cwl").write_bytes(subprocess.check_output([BIN / "boardyard", "cwl"]))
    (tmp_path / "e.yaml").write_text('name: no\nworkload: {run: mkdir -p artifacts; cp "$data" artifacts/$n; exit 3}')
    (tmp_path / "data").write_text("sent")
    params = {"n": 7, "data": {"class": "File", "path": "data"}}
    job = {"experiment": {"class": "File", "path": "e.yaml"}, "params": params, "home": str(lab.home)}
    (tmp_path / "lenient.json").write_text(json.dumps(job | {"must_pass": False}))

    lenient = cwltool(tmp_path, "tool.cwl", "lenient.json")

    assert lenient.returncode == 0, lenient.stderr
    assert json.loads(lenient.stdout)["passed"] is False
    assert (tmp_path / "out/runs/0/7").read_text() == "sent"


@pytest.mark.parametrize(
    ("more", "status", "words"),
    [({}, 1, "The experiment did not pass"), ({"run_exports": ["junit"]}, 2, 'run_exports has no format "junit"')],
)
def test_a_step_fails(lab, tmp_path, more, status, words):
    (tmp_path / "e.yaml").write_text("name: no\nworkload: {run: exit 3}")
    file = {"class": "File", "path": str(tmp_path / "e.yaml"), "basename": "e.yaml"}
    (tmp_path / "inputs.json").write_text(json.dumps({"experiment": file, **more}))
    command = [BIN / "boardyard", "cwl", "step", "inputs.json"]

    done = subprocess.run(command, cwd=tmp_path, env=lab.env, capture_output=True, text=True)

    assert done.returncode == status
    assert words in done.stderr
    assert (tmp_path / "results.json").exists() == (status == 1)
