import pytest

from boardyard.errors import InputError
from boardyard.experiment.bounds import quantity
from boardyard.experiment.bundle import check
from boardyard.experiment.cases import Points, cases_of
from boardyard.experiment.load import from_json, from_yaml

HEAD = """name: x
workload: {run: echo}
board: [{tags: [pi, arm]}, {tags: [jetson, arm]}]
params: {level: [1, 6, 9], mode: [a, b]}
exclude: [{level: 6, mode: b}]
"""


def with_checks(*checks):
    return HEAD + "checks:\n" + "".join(f"  - {{name: c{n}, {keys}}}\n" for n, keys in enumerate(checks))


@pytest.mark.parametrize(
    ("written", "value", "unit"),
    [("20 mJ", 0.02, "J"), ("110%", 1.1, ""), ("2x", 2, ""), ("-3", -3, None), ("1h30m", 5400, "s"),
     ("2 nJ/B", 2e-9, "J/B"), ("1e3ms", 1, "s"), ("-40 dBm", -40, "dBm"), ("5 1/s", 5, "1/s")],
)  # fmt: skip
def test_a_bound_is_read_in_si_base_form(written, value, unit):
    assert quantity(written) == (value, unit)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("", "no bound"),
        ("at_most: 5 s", '"energy" is in J'),
        ("at_most: lots", "not a number"),
        ("at_most: '1,5'", "not a number"),
        ("at_most: 1e999", "too large"),
        ("at_least: 2 J, at_most: 5 mJ", "nothing could pass"),
        ("at_most: 1, of: {levle: 1}", 'did you mean "level"'),
        ("at_most: 1, of: {level: 01}", '"01" matches nothing'),
        ("at_most: 1, of: {level: 6, mode: b}", "no point with all"),
        ("at_most: 1 J, over: {level: 9}", "a ratio has no unit"),
        ("at_most: 1, over: {level: [6, 9]}", "one denominator"),
        ("at_most: 1, of: {level: 1}, over: {level: 1}", "by itself"),
        ("at_most: 1, over: {level: 6}", "no point board=arm+pi mode=b level=6"),
        ("at_most: 1, over: {board: arm}", 'several values of "board"'),
        ("at_most: 1, baseline: nightly, every_run: true", "ratio of medians"),
        ("at_most: 1, total: size", 'no parameter "size"'),
        ("at_most: 1, total: mode, of: {level: 1}, over: {level: 6}", "no point"),
        ("at_most: 1, source: guessed", "measured"),
        ("at_most: 1, reference: {value: 2}", '"label" is missing'),
    ],
)
def test_a_mistake_is_refused_with_its_line(keys, words):
    with pytest.raises(InputError) as refusal:
        from_yaml(with_checks("metric: m, at_most: 1", f"metric: energy, {keys}"), "x.yaml")
    assert str(refusal.value).startswith("x.yaml:8:")
    assert words in str(refusal.value).replace("pi+arm", "arm+pi")


@pytest.mark.parametrize(
    ("repeat", "words"),
    [("{until: 2}", "less than 100%"), ("{max: 9}", '"until" is missing'), ("{until: 2%, max: 3}", "at least 5"),
     ("{until: 2%, min: 60}", 'more than "max"'), ("{until: 2%, max: 10001}", "limit of 100,000")],
)  # fmt: skip
def test_adaptive_repeats_are_checked_with_their_max(repeat, words):
    with pytest.raises(InputError, match=words):
        from_yaml(f"{HEAD}repeat: {repeat}", "x.yaml")


def test_over_alone_divides_every_other_point_and_survives_json():
    experiment = from_yaml(with_checks("metric: m, over: {board: pi}, at_most: 90%") + "repeat: {until: 2%}", "x.yaml")
    assert from_json(experiment.model_dump_json().encode()) == experiment
    cases = cases_of(experiment.checks[0], Points.of(experiment.grid))
    assert [(case.of.points, case.over.points) for case in cases] == [([n + 5], [n]) for n in range(5)]


def test_a_pin_narrows_a_check_or_skips_it_and_hides_no_mistake(tmp_path):
    keys = [
        "of: {level: [1, 9]}",
        "of: {level: 1}, over: {level: 9}",
        "of: {level: 9}",
        "total: level",
        "of: {mode: a}",
    ]
    (path := tmp_path / "x.yaml").write_text(with_checks(*(f"metric: m, at_most: 1, {one}" for one in keys)))
    checks = check(path, {"level": 1})[0].checks
    assert [bool(one.skip) for one in checks] == [False, True, True, True, False]
    assert (checks[0].of, "--set level" in checks[1].skip) == ({"level": [1]}, True)
    with pytest.raises(InputError, match="--baseline would do nothing"):
        check(path, baseline="main")
    path.write_text(with_checks("metric: m, at_most: 1, of: {level: 7}"))
    with pytest.raises(InputError, match="matches nothing"):
        check(path, {"level": 1})
