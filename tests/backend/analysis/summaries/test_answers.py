"""Summaries, comparisons and histories, through the SDK."""

import numpy as np
import pytest

from boardyard.errors import InputError, NotFoundError
from boardyard_server.analysis.statistics import intervals
from tests.backend.analysis import alone
from tests.backend.analysis.summaries.made_up import metric

NOISE = np.array([1.0, 1.02, 0.99, 1.01, 0.97, 1.03, 0.98, 1.0, 1.015])
LANES = [{"tags": ["pi"]}, {"tags": ["jetson"]}]


def test_a_summary_keeps_every_repeat_and_names_the_outliers(farm):
    def outcome(params, repeat):
        if repeat is None or repeat == 9:
            return {"energy": 0, "state": "passed" if repeat is None else "failed"}
        return {"energy": 50 if (params["level"], repeat) == (2, 3) else params["level"] * NOISE[repeat]}

    submission = farm.finish(outcome, params={"level": [1, 2], "mode": ["x"]}, repeat=10, warmup=1)
    summary = submission.summary()
    assert (summary.by, summary.pooled, summary.fixed, summary.boards) == (["level"], [], {"mode": "x"}, ["pi"])
    assert [(group.runs, group.passed) for group in summary.groups] == [(10, 9), (10, 9)]
    values = np.where(np.arange(9) == 3, 50, 2 * NOISE)
    (odd,) = (run for run in submission.results().runs if run.metrics["energy"].value == 50)
    row = summary.table().row(1, named=True)
    assert (row["level"], row["count"], row["outliers"], row["doubts"]) == (2, 9, [str(odd.id)], [])
    names = ("min", "q1", "median", "q3", "max", "mean", "deviation", "low", "high")
    expected = [*np.quantile(values, [0, 0.25, 0.5, 0.75, 1]), values.mean(), values.std(ddof=1)]
    assert [row[name] for name in names] == pytest.approx([*expected, *intervals.median(values).interval])


def test_by_pools_the_other_parameters_and_says_so_but_never_lanes(farm):
    grid = {"params": {"a": [3, 1], "b": [10, 20, 60]}, "board": LANES}
    submission = farm.finish(lambda params, _: {"energy": params["a"] * params["b"]}, **grid)
    summary = submission.summary(by="a")
    assert (summary.by, summary.pooled) == (["board", "a"], ["b"])
    rows = summary.table().select("board", "a", "count", "median").rows()
    assert rows == [(board, a, 3, a * 20) for board in ("pi", "jetson") for a in (3, 1)]
    whole = submission.summary(by=[], where={"board": "pi", "b": [10, 20]})
    assert (whole.pooled, whole.fixed, whole.series[0].median) == (["a", "b"], {"board": "pi"}, [25])
    page = farm.server.http.get(f"/experiments/{submission.id}/summary?offset=5&limit=2").json()
    assert (page["total"], [(one["at"], one["median"]) for one in page["series"]]) == (12, [([0], [60]), ([1], [30])])


def test_unlike_values_are_never_pooled(farm):
    outcomes = [
        {"energy": 1},
        {"energy": metric(2, source="modelled")},
        {"energy": metric(3, scope="package")},
        {"energy": metric(4, "s")},
        {"energy": 5, "board": "jetson"},
    ]
    submission = farm.finish(lambda _, repeat: outcomes[repeat], repeat=5)
    assert sorted(submission.summary().table().select("median", "count").rows()) == [(n, 1) for n in range(1, 6)]
    assert [(one.params["board"], one.runs) for one in submission.summary(by="board").groups] == [
        ("pi", 4),
        ("jetson", 1),
    ]


def test_an_experiment_that_has_not_begun_has_groups_and_no_figures(farm):
    summary = farm.server.submit(params={"a": [1, 2]}).summary("energy")
    assert ([group.runs for group in summary.groups], summary.series, len(summary.table())) == ([1, 1], [], 0)


def test_parameter_values_are_compared_with_all_else_equal(farm):
    grid = {"params": {"level": [1, 2, 4], "size": [1, 100]}, "repeat": 9}
    submission = farm.finish(lambda p, repeat: {"energy": p["level"] * p["size"] * NOISE[repeat]}, **grid)
    table = submission.compare(over={"level": 2}).table()
    assert table.select("level", "size", "over.level", "ratio").rows() == [
        (level, size, 2, level / 2) for level in (1, 4) for size in (1, 100)
    ]
    (row,) = submission.compare(of={"level": 4}, over={"level": 1}, where={"size": 100}).table().iter_rows(named=True)
    assert (row["low"], row["high"]) == pytest.approx(alone.ratio(400 * NOISE, 100 * NOISE).interval)
    assert row["difference_low"] < row["difference"] == 300 < row["difference_high"]
    assert row["note"] is None
    pooled = submission.compare(of={"level": 4}, over={"level": 1}, by=[])
    assert (pooled.pooled, pooled.series[0].of_count) == (["size"], [18])
    for sides, message in (
        ({}, "nothing to compare"),
        ({"over": {"level": 3}}, "matches nothing"),
        ({"over": {"level": 1}, "of": {"level": 1}}, "no point"),
        ({"over": {"level": 1}, "by": "sizes"}, 'did you mean "size"'),
        ({"over": {"level": 1}, "metrics": "enrgy"}, 'did you mean "energy"'),
        ({"over": {"level": 1}, "metrics": "energy_above_idle"}, 'the key "idle"'),
        ({"baseline": submission}, "itself"),
    ):
        with pytest.raises(InputError, match=message):
            submission.compare(**sides)


def test_a_where_on_the_compared_parameter_narrows_only_the_upper_side(farm):
    submission = farm.finish(lambda params, _: {"energy": params["level"]}, params={"level": [1, 2, 4]})
    assert submission.compare(over={"level": 1}, where={"level": 4}).series[0].ratio == [4]


def test_boards_are_chosen_and_compared_by_name_where_they_are_no_axis(farm):
    def outcome(params, repeat):
        return {"energy": params["a"] * 10**repeat, "board": f"board-{repeat}"}

    submission = farm.finish(outcome, params={"a": [1, 3]}, repeat=2)
    assert submission.compare(over={"a": 1}, where={"board": "board-1"}).series[0].ratio == [3]
    assert submission.compare(over={"board": "board-0"}).series[0].ratio == [10, 10]


def test_a_comparison_of_experiments_says_what_is_unlike(farm):
    def old(*_):
        return {"energy": metric(2, source="modelled", scope="package"), "size": metric(1, "B"), "time": 4}

    def new(params, _):
        energy = metric(1, scope="supply", clipped=params["a"] == 3)
        return {"energy": energy, "size": metric(1, "bit"), "time": 2, "extra": 1}

    before = farm.finish(old, params={"a": [3, 2]})
    farm.finish(lambda *_: {"state": "failed"}, params={"a": [3, 2]})
    after = farm.finish(new, params={"a": [1, 2, 3]})
    farm.finish(new, params={"a": [1, 2, 3]})
    found = after.compare("test")
    assert str(found.over.id) == before.id
    assert [(pair.of, pair.over) for pair in found.pairs] == [({"a": a}, {"a": a}) for a in (2, 3)]
    assert found.notes == [
        "The baseline has no match for 1 of the 3 points.",
        "No run that passed in the baseline has extra.",
    ]
    energy, size, time = found.series
    assert energy.note == "across sources: measured over modelled; across scopes: supply over package"
    assert (energy.ratio, energy.source, energy.doubts) == ([0.5, 0.5], "modelled", {"the meter clipped": [1]})
    assert (size.ratio, "units differ" in size.note, time.note) == ([None, None], True, None)
    with pytest.raises(NotFoundError, match="an earlier experiment"):
        before.compare("test")


def test_like_is_compared_with_like_where_there_is_a_choice(farm):
    def outcome(params, repeat):
        return {"energy": metric(params["a"] * 100**repeat, source=("measured", "modelled")[repeat])}

    found = farm.finish(outcome, params={"a": [1, 3]}, repeat=2).compare(over={"a": 1})
    assert [(one.source, one.ratio, one.note) for one in found.series] == [
        (source, [3], None) for source in ("measured", "modelled")
    ]


def test_a_history_marks_the_commit_that_changed_one_point(farm):
    def night(number, **keys):
        def outcome(params, repeat):
            slower = 1.25 if params["a"] == 2 and number >= 5 else 1
            return {"energy": params["a"] * slower * NOISE[repeat] * (1 + (NOISE[number] - 1) / 5)}

        labels = {"commit": f"c{number}", "branch": "main"}
        return farm.finish(outcome, **{"params": {"a": [1, 2]}, "repeat": 7, "labels": labels} | keys)

    nights = [night(number) for number in range(9)]
    night(0, labels={"branch": "side"}, params={"a": [2, 7]})
    night(0, name="another")
    farm.server.submit()
    lab = farm.server.lab
    history = lab.history("test", "energy", labels={"branch": "main"})
    assert [str(one.id) for one in history.experiments] == [one.id for one in nights]
    steady, changed = history.lines
    assert (steady.params, steady.changes, steady.series.count) == ({"a": 1}, [], [7] * 9)
    (change,) = changed.changes
    assert (change.before, change.after, change.ratio) == pytest.approx((2, 2.5, 1.25), rel=0.01)
    assert history.table().filter("change").select("a", "labels.commit").rows() == [(2, "c5")]
    newest = lab.history("test", "energy", where={"a": [1, 7]}, limit=3)
    assert [(line.params, line.series.at) for line in newest.lines] == [({"a": 1}, [0, 1]), ({"a": 7}, [2])]
    for name, metric_name, more, message in (
        ("tset", "energy", {}, "no experiment named"),
        ("test", "energy", {"owner": "nobody"}, "with that owner"),
        ("test", "enrgy", {}, "did you mean"),
        ("test", "energy", {"where": {"b": 1}}, "no parameter"),
    ):
        with pytest.raises(InputError, match=message):
            lab.history(name, metric_name, **more)


def test_a_change_of_source_is_a_new_line_and_no_change_point(farm):
    for value, source in [(1, "modelled")] * 3 + [(9, "measured")] * 3:
        farm.finish(lambda *_, one=metric(value, source=source): {"energy": one})  # noqa: B008
    lines = farm.server.lab.history("test", "energy").lines
    assert [(one.series.source, one.series.at, one.changes) for one in lines] == [
        ("modelled", [0, 1, 2], []),
        ("measured", [3, 4, 5], []),
    ]
