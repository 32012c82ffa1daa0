import numpy as np
import pytest

from boardyard_server.analysis.statistics.changes import change_points


def history(levels, seed, repeats=10, between=0.002, within=0.01):
    random = np.random.default_rng(seed)
    return [random.normal(level * random.normal(1, between), level * within, repeats) for level in levels]


def test_a_step_of_three_percent_and_its_mending_are_found():
    levels = [1.0] * 12 + [1.03] * 8 + [1.0] * 10
    assert sum(change_points(history(levels, seed)) == [12, 20] for seed in range(100)) >= 95


@pytest.mark.parametrize(("length", "repeats"), [(4, 10), (8, 1), (30, 1), (30, 10), (200, 5)])
def test_noise_is_seldom_taken_for_a_change(length, repeats):
    histories = [history([1.0] * length, seed, repeats, between=0.01) for seed in range(100)]
    assert sum(bool(change_points(one)) for one in histories) <= 5


def test_one_odd_experiment_is_a_change_only_while_it_is_the_last():
    series = history([1.0] * 10 + [1.5] + [1.0] * 5, 1)
    assert change_points(series[:11]) == [10]
    assert change_points(series) == []


def test_an_exact_count_changes_by_any_amount_and_experiments_without_values_are_passed_over():
    assert change_points([[0], [0], [], [0], [np.nan], [1], [1]]) == [5]
    assert change_points([[1e9]] * 3 + [[1e9 + 1]] * 3) == [3]
    assert change_points([[7.0]] * 9) == change_points([]) == change_points([[1], [2]]) == []
