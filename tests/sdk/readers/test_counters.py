import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard.readers.counters import EnergyCounter
from boardyard.traces.chunk import join
from boardyard_server.traces.trapezoids import segments


def used(seconds, readings, wraps_at=None, block=1000):
    """The joules, the seconds that they cover, the samples and the notes."""
    counter, times = EnergyCounter("energy", wraps_at), np.rint(np.multiply(seconds, 1e9)).astype(np.int64)
    readings = np.array(readings, float)
    chunks = [counter.add(times[at : at + block], readings[at : at + block]) for at in range(0, len(times), block)]
    whole = join([*chunks, counter.finish()])
    areas, lengths = segments(whole.when, whole.codes)
    return areas.sum() / 1e9, lengths.sum() / 1e9, len(whole.present()), " ".join(counter.notes())


@pytest.mark.parametrize("block", [1, 2, 3, 4])
def test_a_counter_that_starts_again_has_used_the_difference_or_leaves_a_gap(block):
    readings = [262140, 262143, 2, 5]
    *figures, notes = used([0, 1, 2, 3], readings, 262144, block)
    assert (figures, "once" in notes) == (pytest.approx([9, 3, 4]), True)
    *figures, notes = used([0, 1, 2, 3], readings, None, block)
    assert (figures, "falls once" in notes, "--counter-range" in notes) == (pytest.approx([6, 2, 4]), True, True)


def test_a_step_back_in_time_adds_nothing_and_a_missing_reading_loses_nothing():
    assert used([5450.89, 5450.91, 3303.44, 3304.44], [1, 2, 50, 53])[:2] == pytest.approx((4, 1.02))
    assert used([0, 1, 2], [1, np.nan, 8])[:2] == pytest.approx((7, 2))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([0, 0, 1, 7, 900]), st.integers(0, 99)), max_size=30), st.integers(1, 9))
def test_the_integral_is_the_difference_whatever_the_times_and_blocks(steps, block):
    seconds, totals = np.cumsum([(0, 17), *steps, (1, 0)], axis=0).T
    joules, covered, count, _ = used(seconds / 1e3, totals % 100, 100, block)
    assert (joules, covered, count) == pytest.approx((totals[-1] - 17, seconds[-1] / 1e3, len(seconds)), rel=1e-12)
