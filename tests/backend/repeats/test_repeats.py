from boardyard.experiment.order import turns
from boardyard.experiment.repeats import FEWEST
from boardyard.wire.base import State
from boardyard_server.analysis.statistics import intervals
from boardyard_server.events.relay import relay
from tests.backend.measuring import play, report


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
