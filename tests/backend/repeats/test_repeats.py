import pytest

from boardyard.experiment.order import turns
from boardyard.experiment.repeats import FEWEST
from boardyard.wire.base import State
from boardyard_server.analysis.statistics import intervals
from boardyard_server.events.relay import relay
from tests.backend.measuring import play, report
from tests.backend.scheduler.test_service import accept


def test_the_fewest_repeats_give_an_interval():
    assert FEWEST == intervals.FEWEST


def test_each_point_runs_until_it_is_tight_or_at_its_max(server):
    agent = server.agent()
    experiment = server.submit(params={"noise": [0, 30]}, repeat={"until": "2%", "max": 11}, warmup=1, seed=7)
    assert experiment.progress().total == 12
    results = play(server, agent, experiment, lambda run: {"energy": (100 + run.params["noise"] * run.repeat, "J")})

    kept = [(run.params["noise"], run.repeat) for run in results.runs if not run.warmup]
    assert sorted(kept) == [(0, repeat) for repeat in range(5)] + [(30, repeat) for repeat in range(11)]
    progress = experiment.progress()
    assert (results.passed, progress.total, progress.counts[State.PASSED]) == (True, 18, 18)
    assert progress.finished_at is not None
    order = [(turn.point * 30, turn.repeat, turn.warmup) for turn in turns(2, 1, 11, 7)]
    assert all(order[run.position] == (run.params["noise"], run.repeat, run.warmup) for run in results.runs)
    assert [(one.point, one.metric, one.runs) for one in results.at_max] == [({"noise": 30}, "energy", 11)]
    relay(server.backend)
    kinds = [event.type for event in server.lab.events(["experiment"], 0, follow=False)]
    assert kinds == ["experiment.submitted", "experiment.running", "experiment.passed"]


def test_runs_that_end_together_are_followed_by_more_and_a_cancellation_by_none(server):
    agent = server.agent(boards=list("abcde"))
    checks = [{"name": "small", "metric": "work", "at_most": 100}]
    experiment = server.submit(repeat={"until": "1%"}, checks=checks)
    for value, order in enumerate([agent.accept() for _ in range(5)]):
        report(agent, order, {"work": 1 + value, "energy": 1})
    server.settle()
    sixth = agent.accept()
    report(agent, sixth, {"work": 9, "energy": 1})
    experiment.cancel()
    server.settle()
    results = experiment.results()
    assert (results.state.final, len(results.runs)) == (True, 6)
    assert "as it was cancelled" in results.runs[-1].notes[0]


def test_a_point_stops_at_a_failure_or_without_its_metric(server):
    experiment = server.submit(params={"fails": [0, 1]}, repeat={"until": "1%", "metric": "work"})

    def figures(run):
        return {} if not run.params["fails"] else {"work": run.repeat} if run.repeat else State.FAILED

    results = play(server, server.agent(), experiment, figures)
    assert (results.state, len(results.runs)) == (State.FAILED, 10)
    assert any('no "work" to watch' in note for run in results.runs for note in run.notes)


@pytest.mark.settings(retries=2)
def test_a_run_that_is_tried_again_counts_once(server):
    experiment, broken = server.submit(repeat={"until": "1%", "max": 7}), set()

    def figures(run):
        if run.repeat in {4, 5} - broken:
            broken.add(run.repeat)
            return State.BROKEN
        return {"energy": 1 + run.repeat}

    results = play(server, server.agent(), experiment, figures)
    assert (results.passed, [run.repeat for run in results.runs], broken) == (True, [*range(7)], {4, 5})
    assert results.at_max[0].runs == experiment.progress().total == 7


def test_roles_get_more_runs_together(server):
    agent, roles = server.agent(boards="ab"), {name: {"workload": {"run": "true"}} for name in "xy"}
    experiment = server.submit(workload=None, roles=roles, repeat={"until": "1%", "max": 6, "metric": "y/work"})
    for value in range(1, 7):
        for order in (accept(agent), accept(agent)):
            report(agent, order, {"work": value if order.crew.role == "y" else 1})
            server.settle()
    results = experiment.results()
    assert (results.passed, len(results.runs), results.at_max[0].metric) == (True, 6, "y/work")


def test_past_the_deadline_a_point_that_wants_more_passes_no_check(server):
    agent, checks = server.agent(boards="abcde"), [{"name": "small", "metric": "work", "at_most": 100}]
    experiment = server.submit(repeat={"until": "1%"}, checks=checks, deadline="1h")
    orders = [agent.accept() for _ in range(5)]
    server.sql("UPDATE experiments SET deadline_at = now() - interval '1 second'")
    for value, order in enumerate(orders):
        report(agent, order, {"work": 1 + value})
    server.settle()
    results = experiment.wait(30).results()
    assert [run.state for run in results.runs] == [State.PASSED] * 5 + [State.CANCELLED]
    assert ("deadline" in results.runs[-1].reason, results.checks[0].verdict) == (True, "failed")
