"""Taking an experiment to its end with a scripted agent whose runs report metrics."""

from boardyard.wire.base import State
from boardyard.wire.reports import Finished, Measured


def report(agent, order, figures):
    """`figures` is a state, or each metric's value, or its value, unit and source."""
    if isinstance(figures, State):
        agent.report(order.attempt, Finished(state=figures))
        return
    given = {name: one if isinstance(one, tuple) else (one,) for name, one in figures.items()}
    metrics = [
        Measured(name=name, **dict(zip(("value", "unit", "source"), one, strict=False))) for name, one in given.items()
    ]
    agent.report(order.attempt, *metrics, Finished(state=State.PASSED))


def play(server, agent, experiment, figures_of):
    """`figures_of` is given each run."""
    while not experiment.progress().state.final:
        order = agent.accept()
        (run,) = experiment.runs(state="running")
        report(agent, order, figures_of(run))
        server.settle()
    return experiment.results()
