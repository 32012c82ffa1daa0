import math

import pytest

from boardyard.experiment.cases import Case, Points, Side, cases_of
from boardyard.experiment.checks import Check
from boardyard.experiment.load import from_mapping
from boardyard.sources import Source
from boardyard.wire.base import State
from boardyard_server.analysis.checks.samples import Reading, sample_of
from boardyard_server.analysis.checks.verdicts import judge

GOOD = Reading("r", State.PASSED, "pi", 1.0, "J", Source.MEASURED, "supply", 1.0, False, False)


def runs(*values, last=None, **every):
    found = [GOOD._replace(value=value, **every) for value in values or (10, 11, 12, 13, 14)]
    return [*found[:-1], found[-1]._replace(**last or {})]


def judged(*points, below=(), params=None, **keys):
    written = {"name": "x", "workload": {"run": "x"}, "params": params or {"p": [*range(len(points))]}}
    experiment = from_mapping(written | {"checks": [{"name": "c", "metric": "m", **keys}]})
    (check,), readings = experiment.checks, {"m": dict(enumerate(points)), "n": dict(enumerate(below))}
    cases = cases_of(check, Points.of(experiment.grid))
    sides = [case.of for case in cases], [case.over for case in cases if case.over]
    of, over = ([sample_of(check, side.points, readings, ("m",), 0.999) for side in some] for some in sides)
    return judge(check, cases, of, over, None)


@pytest.mark.parametrize(
    ("given", "keys", "verdict", "words"),
    [
        (runs(), {"at_most": 20}, "passed", "within the upper bound of 20.00 J"),
        (runs(), {"at_least": "5000 mJ", "at_most": "1 Wh"}, "passed", "within the lower bound"),
        (runs(), {"at_most": 5}, "failed", "beyond the upper bound"),
        (runs(), {"at_least": 20, "at_most": 30}, "failed", "beyond the lower bound"),
        (runs(), {"at_most": 12.5}, "unsure", "spans the upper bound"),
        (runs(), {"at_least": 11.9, "at_most": 12.1}, "unsure", "spans"),
        (runs(1, 1, 1, 1), {"at_most": 20}, "unsure", "needs 5 repeats, and it has 4"),
        (runs(*[9 * 0.001] * 5), {"at_least": "9 mJ", "at_most": "9 mJ"}, "passed", "within"),
        (runs(last={"coverage": 0.9989}), {"at_most": 20}, "unsure", "cover 99.89%"),
        (runs(last={"coverage": 0.999}), {"at_most": 20}, "passed", "within"),
        (runs(last={"clipped": True}), {"at_most": 20}, "unsure", "clipped"),
        (runs(last={"unresolved": True}), {"at_most": 20}, "unsure", "ten updates"),
        (runs(last={"state": State.RUNNING}), {"at_most": 20}, "unsure", "waits for 1 run"),
        (runs(*[1] * 9, last={"state": State.FAILED}), {"at_most": 20}, "failed", "1 of its 9 runs failed"),
        (runs(*[1] * 9, last={"state": State.BROKEN}), {"at_most": 20}, "failed", "broke"),
        (runs(*[1] * 9, math.nan), {"at_most": 20}, "failed", "no value in 1 of its 10"),
        (runs(last={"source": Source.MODELLED}), {"at_most": 20}, "unsure", "measured and modelled"),
        (runs(last={"board_type": "jetson"}), {"at_most": 20}, "unsure", "jetson and pi"),
        (runs(last={"unit": "s"}), {"at_most": 20}, "failed", "units"),
        (runs(), {"at_most": "20 s"}, "failed", 'is in "J"'),
        (runs(), {"at_most": "2000%"}, "failed", "plain ratio"),
        (runs(source=Source.REPLAYED), {"at_most": 20, "source": "measured"}, "failed", "replayed"),
        (runs(), {"at_most": 20, "source": "emulated"}, "passed", "within"),
        (runs(0), {"at_most": 0, "every_run": True}, "passed", "1 run stayed"),
        (runs(0, 0, 0, 0, 0, 3), {"at_most": 0, "every_run": True}, "failed", "1 of 6 runs"),
        (runs(0, 3, last={"clipped": True}), {"at_most": 0, "every_run": True}, "unsure", "clipped"),
        ([], {"at_most": 0, "every_run": True}, "failed", "no runs"),
    ],
)
def test_each_verdict_has_its_reason(given, keys, verdict, words):
    result = judged(given, **keys)
    assert result.verdict == verdict
    assert words in result.reason


def test_a_ratio_pairs_points_over_the_other_axes_and_shows_the_worst():
    points = [runs(*[value] * 5) for value in (1, 80, 10, 100)]
    grid = {"mode": ["fast", "slow"], "size": [1, 2]}
    result = judged(*points, params=grid, of={"mode": "fast"}, over={"mode": "slow"}, at_most=0.5)
    assert [(one.over["size"], one.value, one.verdict) for one in result.points] == [
        (1, 0.1, "passed"),
        (2, 0.8, "failed"),
    ]
    assert (result.verdict, result.value, result.unit) == ("failed", 0.8, "")


def test_a_ratio_needs_its_denominator_and_says_what_differs():
    ratio = {"over": {"p": 1}, "at_most": 2}
    assert judged(runs(), runs(last={"state": State.FAILED}), **ratio).reason.startswith('in "over", 1 of its 5')
    assert judged(runs(), runs(0, 0, 0, 0, 0), **ratio).verdict == "failed"
    assert judged(runs(), runs(-9, -1, 1, 2, 9), **ratio).verdict == "unsure"
    result = judged(runs(), runs(scope="package", source=Source.MODELLED), **ratio)
    assert (result.source, "the scope supply with package" in result.reason) == (Source.MODELLED, True)


@pytest.mark.parametrize(
    ("then", "verdict"), [({}, "passed"), ({"source": Source.MODELLED}, "unsure"), ({"board_type": "jetson"}, "unsure")]
)
def test_a_baseline_must_be_like_with_like(then, verdict):
    check = Check(name="c", metric="m", baseline="main", at_most=2)
    of, over = (sample_of(check, [0], {"m": {0: given}}, (), 1) for given in (runs(), runs(**then)))
    assert judge(check, [Case(Side({}, [0]), Side({}, []))], [of], [over], None).verdict == verdict


def test_a_total_with_per_is_the_ratio_of_the_sums():
    above, below = (runs(*[1] * 5), runs(*[90] * 7)), (runs(*[10] * 5, unit="B"), runs(*[90] * 7, unit="B"))
    result = judged(*above, below=below, per="n", total="p", at_least="900 mJ/B")
    assert (result.verdict, result.value, result.unit) == ("passed", 0.91, "J/B")
    assert '"n" is 0' in judged(runs(), below=[runs(1, 1, 0, 1, 1)], per="n", at_most=99).reason


@pytest.mark.parametrize(
    ("top", "bottom", "verdict", "value"),
    [
        (runs(12), runs(2), "passed", 6),
        (runs(12, 30, 30), runs(1, 1, 3), "failed", 4),
        (runs(12, 90), runs(1, 2), "failed", 90),
        (runs(12), runs(2, 0), "failed", None),
        (runs(12), runs(2, clipped=True), "unsure", 6),
    ],
)
def test_every_run_of_a_ratio_tests_the_worst_pair(top, bottom, verdict, value):
    result = judged(top, bottom, over={"p": 1}, every_run=True, at_least=5, at_most=50)
    assert (result.verdict, result.value) == (verdict, value)
