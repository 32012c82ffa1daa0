"""A real experiment is run again, and goes to another lab, by the command line."""

import json
import subprocess

import numpy as np

import boardyard
from tests.backend.server import Server
from tests.labs import BOARDYARD

EXPERIMENT = """
name: to be reproduced
workload:
  files: [words.txt]
  run: |
    probe begin copy; cat words.txt | tee artifacts/copy; sleep 0.05; probe end copy
    probe metric size "$(wc -c < words.txt)" B
params: {n: [1, 2]}
checks: [{name: tiny, metric: size, at_most: 1, every_run: true}]
"""


def test_a_rerun_needs_no_files_and_a_crate_takes_it_to_another_lab(lab, database_url, tmp_path):
    def command(*arguments, status=0, **env):
        done = subprocess.run([*BOARDYARD, *arguments], env=lab.env | env, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout

    (words := tmp_path / "words.txt").write_text("as it was\n")
    (tmp_path / "it.yaml").write_text(EXPERIMENT)
    with boardyard.connect(lab.url, lab.token) as here:
        original = here.submit(tmp_path / "it.yaml").wait()
        words.unlink()
        again = json.loads(command("rerun", original.id, "--wait", "--json", status=1))
        assert (again["state"], again["checks"][0]["verdict"]) == ("passed", "failed")
        assert (again["original_id"], again["compared"]) == (original.id, 2)
        assert {one["condition"] for one in again["differences"]} <= {"board", "throttled", "temperature.start"}
        assert original.id in command("differences", again["id"])

        crate = here.experiment(again["id"]).export(tmp_path / "a crate", "crate")
        with Server(database_url, tmp_path) as other:
            there = {"BOARDYARD_URL": other.url, "BOARDYARD_TOKEN": other.token}
            imported = json.loads(command("import", crate, "--json", **there))
            assert imported == json.loads(here.experiment(again["id"]).document())
            assert command("import", crate, **there) == f"{again['id']}\n"
            run, its_original = (one.run(imported["runs"][0]["id"]) for one in (other.lab, here))
            assert b"".join(run.log()) == b"".join(run.artifact("copy")) == b"as it was\n"
            np.testing.assert_array_equal(*(one.trace("power").read().values for one in (run, its_original)))
