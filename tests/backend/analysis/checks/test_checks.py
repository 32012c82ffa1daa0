import json
import os
import subprocess
import sys

import pytest
from junitparser import JUnitXml

from boardyard.errors import InputError
from boardyard.wire.base import State
from boardyard_server.events.relay import relay
from tests.backend.exports.scripts import exported
from tests.backend.measuring import play, report


def boardyard_command(server, *arguments):
    env = os.environ | {"BOARDYARD_URL": server.url, "BOARDYARD_TOKEN": server.token}
    command = [sys.executable, "-m", "boardyard", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def last_events(server):
    relay(server.backend)
    return list(server.lab.events(["experiment.passed", "experiment.failed"], 0, follow=False))


def test_checks_gate_the_command_the_event_and_followers(server):
    agent = server.agent()
    ratio = {"metric": "work", "of": {"level": 1}, "over": {"level": 9}}
    checks = [
        {"name": "halves", **ratio, "at_most": "50%", "reference": {"value": 0.2, "label": "the paper"}},
        {"name": "cheap", "metric": "work", "at_most": "5 mJ"},
        {"name": "misspelt", "metric": "wrok", "at_most": 1},
    ]
    experiment = server.submit(params={"level": [1, 9]}, repeat=5, checks=checks)
    follower = server.submit(name="next", after=experiment.id, priority=-1)
    assert [check.verdict for check in experiment.results().checks] == ["unsure"] * 3
    results = play(server, agent, experiment, lambda run: {"work": (run.params["level"] + run.repeat / 100, "mJ")})

    halves, cheap, misspelt = results.checks
    assert (results.state, results.passed) == (State.PASSED, False)
    assert (halves.verdict, halves.value, halves.reference.value) == ("passed", pytest.approx(1.02 / 9.02), 0.2)
    assert (cheap.verdict, cheap.value, cheap.unit, cheap.at_most) == ("failed", pytest.approx(0.00902), "J", 0.005)
    assert [(one.point, one.verdict) for one in cheap.points] == [({"level": 1}, "passed"), ({"level": 9}, "failed")]
    assert (misspelt.verdict, 'did you mean "work"' in misspelt.reason) == ("failed", True)

    (event,) = last_events(server)
    assert (event.type, event.data["counts"]["passed"]) == ("experiment.failed", 10)
    assert [one["verdict"] for one in event.data["checks"]] == ["passed", "failed", "failed"]
    assert experiment.results() == results
    assert 'did not pass its check "cheap"' in follower.wait(60).results().runs[0].reason
    with pytest.raises(InputError, match="did not pass its check"):
        server.submit(after=experiment.id)

    shown = boardyard_command(server, "results", experiment.id)
    assert shown.returncode == 1
    assert "2 checks did not pass" in shown.stdout
    assert "reference: 0.2000 (the paper)" in shown.stdout
    as_json = boardyard_command(server, "results", experiment.id, "--json")
    assert (as_json.returncode, json.loads(as_json.stdout)["checks"][1]["verdict"]) == (1, "failed")
    assert {one.name: one.checks_passed for one in server.lab.experiments()} == {"test": False, "next": None}
    assert boardyard_command(server, "experiments").stdout.splitlines()[-1].split()[1:4] == [
        "passed",
        "10/10",
        "failed",
    ]


def test_a_check_that_a_pin_skips_is_told_of_everywhere(server, tmp_path):
    agent, check = server.agent(), {"name": "gate", "metric": "work", "of": {"level": 9}, "at_most": 1}
    written = {"name": "x", "workload": {"run": "true"}, "params": {"level": [1, 9]}, "checks": [check]}
    (path := tmp_path / "x.yaml").write_text(json.dumps(written))
    submitted = boardyard_command(server, "run", path, "--set", "level=1")
    assert 'Warning: the check "gate" is skipped' in submitted.stderr
    experiment = server.lab.experiment(submitted.stdout.strip())
    play(server, agent, experiment, lambda run: {"work": 5})
    assert "but 1 check was skipped" in boardyard_command(server, "results", experiment.id).stdout.splitlines()[0]
    junit = JUnitXml.fromstring(exported(experiment, "junit"))
    assert (junit.skipped, [case.name for suite in junit for case in suite if case.is_skipped]) == (1, ["gate"])


def test_a_baseline_is_pinned_and_outlives_its_experiment(server, tmp_path):
    agent, grid = server.agent(), {"params": {"size": [1]}, "repeat": 5}
    first = server.submit(**grid)
    checks = [{"name": "no worse", "metric": "work", "baseline": "test", "at_most": "110%"}]
    with pytest.raises(InputError, match="no experiment"):
        server.submit(**grid, checks=checks)
    play(server, agent, first, lambda run: {"work": 100 + run.repeat})
    with pytest.raises(InputError, match="in the baseline, there is no point size=2"):
        server.submit(params={"size": [1, 2]}, checks=checks)
    with pytest.raises(InputError, match='no metric "other"'):
        server.submit(**grid, checks=[checks[0] | {"metric": "other"}])
    worse = server.submit(**grid, checks=checks)
    assert play(server, agent, worse, lambda run: {"work": 150 + run.repeat}).checks[0].verdict == "failed"

    retried = server.submit(**grid, checks=checks)
    written = {"name": "other", "workload": {"run": "true"}, "checks": checks, **grid}
    named = server.lab.submit(written, baseline=worse.id)
    named.cancel()
    assert str(named.results().checks[0].baseline.id) == worse.id
    first.delete()
    (check,) = play(server, agent, retried, lambda run: {"work": 102 + run.repeat}).checks
    assert (check.verdict, check.value, str(check.baseline.id)) == ("passed", pytest.approx(104 / 102), first.id)
    assert last_events(server)[-1].type == "experiment.passed"
    again = server.http.post(f"/experiments/{retried.id}/rerun").raise_for_status().json()
    assert server.lab.experiment(again["id"]).results().checks[0].baseline == check.baseline


def test_a_cancelled_experiment_passes_no_check(server):
    agent = server.agent()
    experiment = server.submit(repeat=2, checks=[{"name": "none", "metric": "errors", "every_run": True, "at_most": 0}])
    report(agent, agent.accept(), {"errors": 0})
    server.settle()
    assert experiment.results().checks[0].reason == "it waits for 1 run"
    second = agent.accept()
    experiment.cancel()
    report(agent, second, State.CANCELLED)
    server.settle()
    (check,) = experiment.results().checks
    assert (check.verdict, "1 of its 2 runs were cancelled" in check.reason) == ("failed", True)
    experiment.delete()
    relay(server.backend)
    assert [event.type for event in server.lab.events(["experiment"], 0, follow=False)][-2:] == [
        "experiment.cancelled",
        "experiment.deleted",
    ]
