import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from boardyard.experiment.repeats import Until
from boardyard_server.analysis.statistics import intervals
from boardyard_server.analysis.statistics.groups import describe
from boardyard_server.analysis.statistics.intervals import Estimate
from boardyard_server.analysis.statistics.stopping import tight_enough
from boardyard_server.repeats.plans import Plan
from tests.backend.analysis import alone

NOISES = {
    "normal": stats.norm(1, 0.05),
    "lognormal": stats.lognorm(0.3),
    "heavy tails": stats.t(3, 1, 0.03),
    "exponential": stats.expon(1, 0.2),
}
TRIALS = 10_000


def simulated(noise, size, seed, *, times=1.0, spread=1.0):
    values = noise.rvs(TRIALS * size, random_state=np.random.default_rng([seed, size]))
    values = (noise.median() + (values - noise.median()) * spread) * times
    return describe(values, np.repeat(np.arange(TRIALS), size), TRIALS)


def coverage(low, high, truth):
    return np.mean((low <= truth) & (truth <= high))


@pytest.mark.parametrize("size", [5, 7, 10, 30])
@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
def test_intervals_cover_the_truth_93_to_97_times_in_100(noise, size):
    one = simulated(noise, size, 1)
    covered = {
        "median": coverage(one.low, one.high, noise.median()),
        "mean": coverage(one.mean_low, one.mean_high, noise.mean()),
    }
    for name, other in {
        "alike": simulated(noise, size, 2, times=2),
        "calmer": simulated(noise, size, 3, times=2, spread=0.3),
        "more": simulated(noise, 2 * size, 4, times=2),
    }.items():
        covered[f"ratio, {name}"] = coverage(*intervals.ratios(one, other)[1:], 0.5)
        covered[f"difference, {name}"] = coverage(*intervals.differences(one, other)[1:], -noise.median())
    assert {name: share for name, share in covered.items() if not 0.93 <= share <= 0.97} == {}


def test_intervals_still_cover_when_repeats_stop_at_a_tight_one():
    covered, counts, plan = [], [], Plan(Until(until="2%"), [], np.empty(0))
    for values in np.random.default_rng(5).lognormal(0, 0.025, (1200, 50)):
        count = 5
        while not tight_enough(values[:count], 0.02) and (more := plan.next_repeats(count)):
            count = more.stop
        counts.append(count)
        low, high = intervals.median(values[: counts[-1]]).interval
        covered.append(low <= 1 <= high)
    assert 0.93 <= np.mean(covered) <= 0.97
    assert 10 < np.mean(counts) < 25


def test_equal_values_are_tight_as_soon_as_they_have_an_interval():
    assert [tight_enough([0.0] * n, 0.01) for n in (0, 4, 5)] == [False, False, True]


def test_too_few_values_have_no_interval():
    assert intervals.median([]) == Estimate(None, None)
    assert intervals.median([1, 2, np.nan, 4, 8]) == Estimate(3, None)
    assert intervals.median([1, 2, 3, 4, 8]) == Estimate(3, (1, 8))
    assert alone.ratio([2] * 5, [4] * 4) == Estimate(0.5, None)
    assert alone.ratio([2] * 5, []) == Estimate(None, None)


def test_equal_values_give_exact_figures():
    assert alone.mean([0.1] * 7) == intervals.median([0.1] * 7) == Estimate(0.1, (0.1, 0.1))
    assert alone.ratio([1] * 5, [4] * 6) == Estimate(0.25, (0.25, 0.25))
    assert alone.ratio([-1] * 5, [3] * 6) == Estimate(-1 / 3, (-1 / 3, -1 / 3))
    assert alone.ratio([0] * 5, [3, 4, 5, 6, 7]) == Estimate(0, (0, 0))
    assert alone.difference([1] * 5, [4] * 6) == Estimate(-3, (-3, -3))


def test_a_ratio_over_what_may_be_nothing_has_no_ends():
    assert alone.ratio([1] * 5, [-1, 0, 1, 2, 3]) == Estimate(1, None)
    assert alone.ratio([1] * 5, [0] * 5) == Estimate(None, None)


@pytest.mark.parametrize("shift", [-3, -0.2, 0.2, 3])
def test_a_ratio_follows_the_signs_of_its_sides(shift):
    of, over = np.random.default_rng(6).normal([[shift], [4]], 1, (2, 9))
    low, high = alone.ratio(of, over).interval
    assert low < np.median(of) / np.median(over) < high
    assert alone.ratio(-of, -over).interval == pytest.approx((low, high))
    assert alone.ratio(-of, over).interval == pytest.approx((-high, -low))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1000, 1000) | st.just(np.nan)), max_size=60))
def test_groups_are_described_as_numpy_describes_each_alone(rows):
    groups, values = np.array(rows, float).reshape(-1, 2).T
    found = describe(values, groups, 4)
    for group in range(4):
        own = values[(groups == group) & ~np.isnan(values)]
        assert found.count[group] == len(own)
        figures = [getattr(found, name)[group] for name in ("min", "q1", "median", "q3", "max", "mean")]
        expected = [*np.quantile(own, [0, 0.25, 0.5, 0.75, 1]), own.mean()] if len(own) else [np.nan] * 6
        assert figures == pytest.approx(expected, nan_ok=True, abs=1e-9)
        if len(own) >= intervals.FEWEST:
            assert own.min() <= found.low[group] <= found.median[group] <= found.high[group] <= own.max()
            assert found.deviation[group] == pytest.approx(own.std(ddof=1))


def test_an_outlier_is_marked_and_still_counts():
    found = describe([10, 11, 12, 13, 100, np.nan, 1, 100], [0, 0, 0, 0, 0, 0, 1, 1], 2)
    assert found.outlier.nonzero()[0].tolist() == [4]
    assert (found.mean[0], found.max[0]) == (pytest.approx(29.2), 100)
