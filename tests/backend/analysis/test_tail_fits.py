"""Fits of tails, against SciPy, pyextremes, a published result and known truths."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pyextremes import EVA
from scipy import optimize, stats

from boardyard.errors import InputError
from boardyard_server.analysis.tail.extremes import Values
from boardyard_server.analysis.tail.samples import MOST_EXTREMES, Samples
from tests.backend.analysis.tails import CASES, ask, pareto, samples_of

SECOND = pd.Timedelta("1s")


def draws(shape, count, seed=0, scale=28.0):
    return pareto(shape, scale).rvs(count, random_state=seed)


def peer(values):
    return EVA(pd.Series(values, pd.date_range("2020-01-01", periods=len(values), freq=SECOND)))


@pytest.mark.parametrize(("shape", "count"), [(-0.3, 2000), (0, 1264), (0.4, 5000), (0.1, 200_000)])
def test_independent_samples_give_scipys_fit(shape, count):
    values, threshold = draws(shape, count), float(pareto(shape).isf(0.05))
    excesses = values[values > threshold] - threshold
    theirs, _, scale = stats.genpareto.fit(excesses, floc=0)
    found = ask(values * 1e-6, 1e6, threshold=threshold * 1e-6)
    assert (found.exceedances, found.decluster, found.resolution) == (len(excesses), 0, 0)
    assert (found.shape, found.scale) == (pytest.approx(theirs, abs=3e-4), pytest.approx(scale * 1e-6, rel=3e-4))
    level = threshold + stats.genpareto.isf(count / 1e6 / len(excesses), theirs, scale=scale)
    assert found.level == pytest.approx(level * 1e-6, rel=2e-3)


def test_the_published_parameters_give_505_microseconds():
    """Scheerer, Helm and Jaeger: 42 of 1,264 samples above 370 µs, with a scale of 27.813 and a shape of -0.064."""

    def trace(scale, shape):
        excesses = stats.genpareto.ppf((np.arange(42) + 0.5) / 42, shape, scale=scale)
        return np.random.default_rng(0).permutation(np.append(np.linspace(200, 370, 1222), 370 + excesses))

    def miss(made):
        shape, _, scale = stats.genpareto.fit(np.sort(trace(*made))[-42:] - 370, floc=0)
        return scale - 27.813, shape + 0.064

    made = np.array([27.813, -0.064])
    for _ in range(4):
        made -= miss(made)
    found = ask(trace(*made) / 1e6, 10_000, threshold="370us")
    assert (found.exceedances, round(found.scale * 1e6, 2), round(found.shape, 3)) == (42, 27.81, -0.064)
    assert round(found.level * 1e6) == 505
    assert found.interval[0] < found.level < found.interval[1]


def test_clusters_and_their_level_are_those_of_pyextremes():
    values = np.convolve(draws(0.2, 20_000), [1, 0.9, 0.7], "same")
    found, model = ask(values, 1e6, threshold=300.0, decluster=3), peer(values)
    model.get_extremes("POT", threshold=300, r="3s")
    model.fit_model(distribution="genpareto")
    assert found.extremes == len(model.extremes) < 0.6 * found.exceedances
    assert found.level == pytest.approx(model.get_return_value(1e6, return_period_size=SECOND)[0], rel=1e-3)
    assert ask(values, 1e6, threshold=300.0).extremes == pytest.approx(found.extremes, rel=0.15)


def test_block_maxima_agree_with_scipy_and_pyextremes():
    values = draws(0.1, 20_000)
    found, model = ask(samples_of(values, piece=777), 1e6, block=200), peer(values)
    shape, location, scale = stats.genextreme.fit(values.reshape(-1, 200).max(axis=1), 0, loc=200, scale=40)
    assert (found.shape, found.location, found.scale) == pytest.approx((-shape, location, scale), rel=2e-3)
    model.get_extremes("BM", block_size="200s")
    model.fit_model(distribution="genextreme")
    assert found.level == pytest.approx(model.get_return_value(1e6, return_period_size=SECOND)[0], rel=2e-3)


def test_the_intervals_ends_are_where_scipys_likelihood_has_fallen_enough():
    values = draws(0.1, 100_000)
    excesses, found = values[values > 100] - 100, ask(values, 1e6, threshold=100.0)

    def loss(others, level):
        shape, expected = others[0], len(excesses) * np.exp(others[1])
        scale = (level - 100) / stats.genpareto.isf(0.1 / expected, shape)
        return stats.genpareto.nnlf((shape, 0, scale), excesses) - stats.poisson.logpmf(len(excesses), expected)

    best, *ends = (
        optimize.minimize(loss, [0.1, 0.01], (level,), "Nelder-Mead").fun for level in (found.level, *found.interval)
    )
    assert [np.sqrt(2 * (end - best)) for end in ends] == pytest.approx([1.96, 1.96], abs=0.05)


def test_intervals_cover_the_truth():
    """bench/tail.py has each case on its own, with more trials."""
    shares = [case.coverage(40) for case in CASES.values()]
    assert 0.93 <= np.mean(shares) <= 0.97


def test_a_chosen_threshold_widens_only_the_upper_end():
    chosen = ask(values := stats.norm(10).rvs(10_000, random_state=0), 1e5)
    given = ask(values, 1e5, threshold=chosen.threshold)
    assert (chosen.level, chosen.interval[0]) == pytest.approx((given.level, given.interval[0]))
    assert chosen.interval[1] - chosen.level > 1.1 * (given.interval[1] - given.level)


def test_an_automatic_threshold_leaves_out_a_body_of_another_kind():
    random = np.random.default_rng(1)
    values = np.where(random.random(100_000) < 0.01, 200 + draws(0.2, 100_000), random.normal(100, 10, 100_000))
    found = ask(values, 1e6)
    assert found.fits
    assert found.threshold > 200
    assert found.interval[0] < 200 + pareto(0.2).isf(1e-4) < found.interval[1]
    low = ask(values, 1e6, threshold=115.0)
    assert not low.fits
    assert "higher threshold" in low.notes[0]


def test_steps_of_the_clock_do_not_bias_the_fit_and_a_histogram_gives_the_same():
    values = np.round(draws(0.1, 400_000, scale=1.0)) / 1e6
    found, exact = (ask(values, 1e7, threshold="3us", **more) for more in ({}, {"resolution": 0}))
    assert (found.resolution, found.location) == pytest.approx((1e-6, 3.5e-6))
    assert found.shape_interval[0] < 0.1 < found.shape_interval[1]
    assert exact.shape_interval[1] < 0.1
    bins = Values(*(distinct := np.unique(values, return_counts=True)), np.zeros(len(distinct[0]), bool))
    binned = ask(Samples(list, len(values), values.max(), histogram=bins), 1e7, threshold="3us")
    assert (binned.level, *binned.interval) == pytest.approx((found.level, *found.interval))


def test_clipped_samples_count_as_at_least_their_value():
    values = draws(0.2, 50_000)
    found = ask(samples_of(np.minimum(values, 200), clipped=values > 200), 1e5, threshold=50.0)
    assert found.interval[0] < pareto(0.2).isf(1e-5) < found.interval[1]
    assert "Clipped" in found.notes[0]


def test_the_plots_show_a_good_fit_as_such():
    plots = ask(draws(0.2, 20_000), 1e5, threshold=100.0, plots=True).plots
    life, levels = plots.mean_residual_life, plots.return_level
    assert life.thresholds[0] < 100 < life.thresholds[-1]
    truth = (28 + 0.2 * np.array(life.thresholds)) / 0.8
    assert np.mean((life.low < truth) & (truth < life.high)) > 0.8
    assert plots.probability.model == pytest.approx(plots.probability.observed, abs=0.04)
    assert (np.array(levels.low) < levels.levels).all()
    assert (np.array(levels.levels) < levels.high).all()
    seen = np.interp(np.log(levels.periods[:4]), np.log(levels.observed_periods), levels.observed_levels)
    assert seen == pytest.approx(levels.levels[:4], rel=0.1)


@pytest.mark.parametrize(
    ("values", "question", "message"),
    [
        (np.arange(1000.0), {"threshold": 995}, "too few exceedances: the trace has 4 above"),
        (np.arange(1000.0), {"threshold": 900}, "in 1 cluster "),
        (np.arange(5.0), {}, "too few exceedances"),
        (np.ones(1000), {}, "too few exceedances"),
        (np.tile([1.0, 2, 1, 3], 500), {"threshold": 1}, "take only 2 values"),
        (draws(0, 1000), {"block": 100}, "too few blocks"),
        (draws(0, 1000), {"block": 10, "threshold": 1}, '"threshold" means nothing'),
        (draws(0, 1000), {"threshold": "3 W"}, "not a value of this trace"),
        (draws(0, 1000), {"period": 5, "threshold": 50}, "too short"),
        (draws(0, 1000), {"period": "nan"}, "must be from 1"),
        (draws(0, 1000), {"period": "1h"}, "has no times"),
    ],
)
def test_refusals(values, question, message):
    with pytest.raises(InputError, match=message):
        ask(values, **{"period": 1e5} | question)


@pytest.mark.parametrize("seed", range(12))
def test_odd_samples_give_an_ordered_answer_or_a_refusal(seed):
    random = np.random.default_rng(seed)
    values = [
        random.random(300),
        random.integers(0, 9, 300) * 1e-300,
        np.where(random.random(300) < 0.1, 1e9, random.random(300)),
        -np.exp(random.normal(0, 30, 300)),
        np.exp(random.normal(0, 30, 300)),
        1e9 + random.standard_cauchy(300),
    ][seed % 6]
    try:
        found = ask(values, 1e6, method="peaks" if seed < 6 else "blocks")
    except InputError as error:
        assert "fit" in str(error)  # noqa: PT017
    else:
        assert found.interval[0] <= found.level <= (found.interval[1] or np.inf)


def test_memory_follows_the_extremes_and_not_the_trace():
    def pieces():
        random = np.random.default_rng(0)
        return ((random.random(1 << 18), np.zeros(1 << 18, bool)) for _ in range(80))

    samples = Samples(pieces, 80 << 18, 1.0)
    tracemalloc.start()
    try:
        top = samples.top(None)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < samples.count * 8 / 3
    assert top.found.total == sum((values > top.floor).sum() for values, _ in pieces())
    with pytest.raises(InputError, match=f"more than {MOST_EXTREMES:,} samples exceed"):
        samples.top(0.5)
