"""Experiments whose runs report what a test wants them to."""

import numpy as np

from boardyard.traces.chunk import MAX_SAMPLES, Chunk, Grid, encode
from boardyard.wire.base import State
from boardyard.wire.reports import Finished, Measured, Opened, Samples, Started, Stopped, TraceSpec


def metric(name, value, unit="", source="measured"):
    return Measured(name=name, value=value, unit=unit, source=source)


def events(name, values, unit="s"):
    times = np.arange(len(values)) * 1_000_000
    parts = (slice(start, start + MAX_SAMPLES) for start in range(0, len(values), MAX_SAMPLES))
    chunks = [(Samples(trace=name, sequence=n), encode(Chunk(values[one], times[one]))) for n, one in enumerate(parts)]
    return [Opened(trace=TraceSpec(name=name, unit=unit)), *chunks]


def power(watts, source="modelled", name="power", unit="W"):
    """At 1 kHz, over the whole command."""
    spec = TraceSpec(name=name, unit=unit, rate=1000, source=source)
    samples = Samples(trace=name, sequence=0), encode(Chunk(np.asarray(watts, np.float64), Grid(0, 1e6)))
    return [Started(clock=0), Opened(trace=spec), samples, Stopped(clock=len(watts) * 1_000_000)]


def made(server, agent, reports, **keys):
    """`reports` gets a run's parameters as text, and gives what it reports, or None if it fails."""
    experiment = server.submit(**keys)
    for _ in range(experiment.progress().total):
        order = agent.accept()
        given = reports(**{name: order.environment[name] for name in keys.get("params", {})})
        end = Finished(state=State.PASSED) if given is not None else Finished(state=State.FAILED, reason="exit <1>")
        agent.report(order.attempt, *(given or ()), end)
    while not experiment.progress().state.final:
        server.settle()
    return experiment
