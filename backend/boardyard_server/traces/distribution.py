"""How often each value occurs in a trace of any length."""

import numpy as np

from boardyard.traces.chunk import MAX_SAMPLES, Array, Times
from boardyard_server.traces import histograms, sketch
from boardyard_server.traces.view import TraceView


def distribution(trace: TraceView) -> tuple[Array, Times]:
    """Rising values in the trace's unit, with counts, of a trace that has samples.

    It is exact for a histogram and a short trace. For any other it is within 0.05%, and its two ends are exact.
    """
    if trace.spec.histogram:
        return histograms.bins(trace)
    entries = trace.entries
    if entries["count"].sum() <= MAX_SAMPLES:
        samples = np.concatenate([chunk.floats() for chunk in trace.chunks(np.flatnonzero(entries["count"]))])
        values, counts = np.unique(samples[~np.isnan(samples)], return_counts=True)
    else:
        values, counts = sketch.rising(sketch.combine([shelf.sketch() for shelf in trace.shelves]))
        low, high = np.fmin.reduce(entries["min"]), np.fmax.reduce(entries["max"])
        counts[0] -= 1
        counts[-1] -= 1
        values, counts = np.r_[low, np.clip(values, low, high)[counts > 0], high], np.r_[1, counts[counts > 0], 1]
    return values.astype(np.float64) * trace.spec.scale, counts
