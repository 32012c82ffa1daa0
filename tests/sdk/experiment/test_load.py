import json
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

from boardyard.errors import InputError
from boardyard.experiment.grid import as_text
from boardyard.experiment.load import from_json, from_mapping, from_yaml, max_json_bytes
from boardyard.experiment.model import Power
from boardyard.experiment.schema import json_schema
from boardyard.experiment.values import typed
from boardyard.limits import Limits

HEAD = "name: n\nworkload: {run: x}\n"
LEAST = {"name": "n", "workload": {"run": "x"}}
WHOLE = """\
name: gzip levels
board: {tags: [virtual]}
workload:
  files: [corpus.txt]
  setup: &hello echo hello
  run: |
    gzip "-$level" corpus.txt
  teardown: *hello
params: {level: [1, 6, 9], mode: [a, b], seed: 7}
repeat: 10
timeout: 1h30m
power: {rate: 100kHz}
"""
STAY_TEXT = """no Yes TRUE 010 0x1F 1.10 1. .5 +1 -0 -0.0 1e3 1_000 .inf NaN ~ null
    2024-01-01 12:30 $(x) é 9007199254740993"""
quick = settings(derandomize=True, max_examples=300, deadline=None)


def refusal(load, *arguments):
    with pytest.raises(InputError) as caught:
        load(*arguments)
    return [str(problem) for problem in caught.value.problems]


def exactly(values):
    return [(type(value), value) for value in values]


def test_a_whole_file():
    experiment = from_yaml(WHOLE, "f")
    assert (experiment.timeout, experiment.power, experiment.board.tags) == (
        5400,
        Power(rate=1e5),
        ["virtual"],
    )
    assert experiment.workload.teardown == "echo hello"
    assert experiment.run_count == 60
    assert [tuple(point.params.values()) for point in experiment.grid][:3] == [
        (1, "a", 7),
        (1, "b", 7),
        (6, "a", 7),
    ]
    assert from_json(experiment.model_dump_json().encode()) == experiment


def test_defaults():
    experiment = from_yaml(HEAD, "f")
    assert (experiment.repeat, experiment.timeout, experiment.power) == (1, 600, Power(rate=None))
    assert [point.params for point in experiment.grid] == [{}]


def test_values_stay_as_typed():
    experiment = from_yaml(f"{HEAD}params: {{a: [{', '.join(STAY_TEXT.split())}]}}", "f")
    assert exactly(experiment.params["a"]) == exactly(STAY_TEXT.split())


def test_a_value_is_a_number_only_if_that_loses_nothing():
    experiment = from_yaml(HEAD + "params: {a: [1, 1.0, true, -2.5, 0.00001, 1e-7, '2', !!str 3, '']}", "f")
    assert exactly(experiment.params["a"]) == exactly([1, 1.0, True, -2.5, 1e-5, 1e-7, "2", "3", ""])


def test_json_numbers_stay_as_typed():
    body = b'{"name": 1.50, "workload": {"run": true}, "params": {"a": [1, 1.10, 1e3, "2", 0.5, false]}}'
    experiment = from_json(body)
    assert (experiment.name, experiment.workload.run) == ("1.50", "true")
    assert exactly(experiment.params["a"]) == exactly([1, "1.10", "1e3", "2", 0.5, False])


def test_python_values():
    params = {"a": range(2), "b": (0.5, "x"), "c": np.arange(2), "d": np.float32(0.1), "e": 2**70}
    found = from_mapping({**LEAST, "params": params}).params
    assert exactly(v for values in found.values() for v in values) == exactly([0, 1, 0.5, "x", 0, 1, 0.1, str(2**70)])


@quick
@given(st.text() | st.from_regex(r"-?[0-9]{1,18}(\.[0-9]{1,18})?(e-?[0-9]{1,3})?", fullmatch=True))
def test_typing_a_text_never_changes_it(text):
    assert as_text(typed(text)) == text


@quick
@given(
    st.booleans() | st.integers() | st.floats() | st.text().filter(lambda text: "\0" not in text),
    st.floats(1e-9, 1e6),
)
def test_json_round_trip(value, seconds):
    experiment = from_mapping({**LEAST, "params": {"a": value}, "timeout": seconds})
    again = from_json(experiment.model_dump_json().encode())
    assert again == experiment
    assert exactly(again.params["a"]) == exactly(experiment.params["a"])
    assert as_text(again.params["a"][0]) == as_text(value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("repeats: 3", 'unknown key "repeats"; did you mean "repeat"?'),
        ("Timeout: 3", 'did you mean "timeout"?'),
        ("zzz: 3", "board, roles, workload, params, exclude, include, repeat, warmup,"),
        ("setup: x", 'it belongs under "workload"'),
        ("board: {repeat: 2}", "it belongs at the top level"),
        ("board: virtual", "choose boards by their tags"),
        ("board: {tags: virtual}", "board.tags must be a list"),
        ("board: {tags: ['']}", "is empty"),
        ("repeat: 0", "repeat must be at least 1"),
        ("repeat: 2.5", "repeat must be a whole number"),
        ("repeat: true", "repeat must be a whole number"),
        ("repeat: " + "9" * 400, "repeat must be at most"),
        ("repeat: 100001", "more than the limit of 100,000"),
        ("timeout: 0", "must be more than 0"),
        ("timeout: -5s", "must be more than 0"),
        ("timeout: 10 Hz", "is not a time"),
        ("timeout:", "must be a number with a unit"),
        ("power: 100kHz", "must be false, true or {rate: 100kHz}"),
        ("power: {rate: 1s}", "is not a rate"),
        (f"params: {dict.fromkeys(map(str, range(101)), 1)}", "more than the limit of 100"),
        ("params: [a]", "params must be keys with values"),
        ("params: {a: []}", "the list is empty"),
        ("params: {a: }", "has no value"),
        ("params: {a: [[1]]}", "not a list"),
        ("params: {a: [1, '1']}", "in the list twice"),
        ('params: {a: "x\\0"}', "NUL"),
        ('params: {a: "\\ud800"}', "not Unicode"),
        ("params: {a: " + "é" * 5001 + "}", "limit of 10,000 bytes"),
        *((f"params: {{{name}: 1}}", "environment variable") for name in ("a-b", "1st", "é", '"a\\n"')),
        *((f"params: {{{name}: 1}}", "choose another name") for name in ("PATH", "HOME", "BOARDYARD_X")),
        ("params: {a: " + "x" * 5000 + "}\nrepeat: 100000", "parameters of all runs"),
    ],
    ids=lambda value: value[:30],
)
def test_one_mistake_gives_one_message(line, words):
    [message] = refusal(from_yaml, HEAD + line, "f.yaml")
    assert message.startswith("f.yaml:3: ")
    assert words in message


def test_a_misplaced_key_is_not_also_missing():
    assert refusal(from_yaml, "name: n\nrun: x", "f") == [
        'f:2: the key "run" is in the wrong place; it belongs under "workload"'
    ]


def test_all_mistakes_come_at_once():
    text = "workload:\n  run: ''\nparams:\n  a:\n    - 1\n    - 1\nrepeat: 60000\nrepeat: 1\ntimeout: x\n"
    assert [message.split(":")[1] for message in refusal(from_yaml, text, "f")] == list("126789")


def test_a_huge_grid_is_counted_and_not_expanded():
    params = {f"p{n}": list(range(10)) for n in range(90)}
    assert "over 10^15 runs" in refusal(from_mapping, {**LEAST, "params": params})[0]


def test_the_longest_list_loads():
    experiment = from_yaml(f"{HEAD}params: {{a: {list(range(100_000))}}}", "f")
    assert from_json(experiment.model_dump_json().encode()).run_count == 100_000


def test_files_do_not_count_as_the_users_text():
    files = [{"path": f"data/{n}.jpg", "sha256": f"{n:064x}", "size": n} for n in range(30_000)]
    body = json.dumps({"name": "n", "workload": {"run": "x", "files": files}}).encode()
    assert len(from_json(body, Limits(experiment_bytes=100)).workload.files) == 30_000


def stored(*paths, **more):
    files = [{"path": path, "sha256": "0" * 64, "size": 0, **more} for path in paths]
    return json.dumps({"name": "n", "workload": {"run": "x", "files": files}}).encode()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"{", "not valid JSON"),
        (b'"\xff"', "not valid JSON"),
        (b"[]", "must be keys with values"),
        (b'{"name": "a", "name": "b", "workload": {"run": "x"}}', "twice"),
        (b'{"name": "a", "workload": {"run": "x"}, "\\ud800": 1}', "unicode"),
        (b"[" * 40 + b"]" * 40, "limit of 32 levels"),
        (b"[" * 100_000, "limit of 32 levels"),
        (b"[" + b"1," * 2_000_000, "limit of 1,000,000 bytes"),
        (b'"' + b"x" * 1_000_001 + b'"', "limit of 1,000,000 bytes"),
        (stored("../a"), "not a plain relative path"),
        (stored("a", "a"), "two files"),
        (stored("a/b", "a.b", "a"), "both a file and a folder"),
        (stored("a", mode=1), "only the keys"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_json(body, words):
    assert len(body) < max_json_bytes(Limits())
    [message] = refusal(from_json, body)
    assert words in message


def test_a_mapping_that_contains_itself():
    data = dict(LEAST)
    data["params"] = data
    assert refusal(from_mapping, data) == ["nested deeper than the limit of 32 levels"]


def test_the_published_schema_is_current():
    published = Path(__file__).parents[3] / "docs/experiment.schema.json"
    remedy = "python -m boardyard.experiment.schema > docs/experiment.schema.json"
    assert json.loads(published.read_text()) == json_schema(), remedy


@pytest.mark.parametrize(
    "text",
    [
        WHOLE,
        "name: 123\nboard: {tags: [5, true]}\nworkload: {run: true, setup: ~, files: [1]}",
        *(HEAD + f"power: {value}" for value in ("false", "true", "off", "{}", "{rate: 1000}", "{rate: null}")),
        HEAD + "repeat: {until: 2%}\nchecks: [{name: c, metric: energy, at_most: 5 mJ, at_least: 0, source: measured}]",
        HEAD + "timeout: 2.5\nparams: {a: ~, b: [no, 1.10, '']}",
    ],
)
def test_the_schema_accepts_what_the_file_accepts(text):
    jsonschema.validate(YAML(typ="safe").load(text), json_schema())
    jsonschema.validate(from_yaml(text, "f").model_dump(mode="json"), json_schema())


@pytest.mark.parametrize(
    "more",
    [{"repeats": 1}, {"repeat": 0}, {"params": {"PATH": 1}}, {"params": {"a": []}}, {"timeout": "soon"}],
)
def test_the_schema_refuses_mistakes(more):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**LEAST, **more}, json_schema())
