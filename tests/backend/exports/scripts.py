"""Runs whose content the test writes."""

import numpy as np

from boardyard.traces.chunk import Chunk, Grid, encode
from boardyard.wire.base import State
from boardyard.wire.reports import Finished, Measured, Opened, Samples, TraceSpec

SECOND = 10**9


def play(server, agent, script):
    """The next run reports what `script` gives for its order, and passes unless that ends it."""
    order = agent.accept()
    reports = list(script(order))
    ended = reports and isinstance(reports[-1], Finished)
    agent.report(order.attempt, *reports, *([] if ended else [Finished(state=State.PASSED)]))
    server.settle()
    return order


def metric(name, value, unit="", source="measured"):
    return Measured(name=name, value=value, unit=unit, source=source)


def trace(name, *chunks, **spec):
    spec = TraceSpec(name=name, dtype=chunks[0].codes.dtype.name, **spec)
    each = (Samples(trace=name, region=spec.region, sequence=number) for number in range(len(chunks)))
    return [Opened(trace=spec), *zip(each, map(encode, chunks), strict=True)]


def regular(values, start, rate, flags=None):
    return Chunk(np.asarray(values), Grid(round(start * SECOND), SECOND / rate), flags)


def events(values, seconds):
    return Chunk(np.asarray(values, np.float64), np.rint(np.asarray(seconds) * SECOND).astype(np.int64))


def exported(subject, format=None, **options):
    with subject.download(format=format, **options) as download:
        return b"".join(download.pieces)
