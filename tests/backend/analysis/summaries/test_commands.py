"""What `results`, `summary`, `compare` and `history` print."""

import pytest

from tests.backend.analysis.summaries.made_up import metric

NOISE = [1.0, 1.02, 0.98, 1.01, 0.99]


@pytest.fixture
def report(farm, command):
    """The results of runs with these outcomes: repeats, or with `a` the values of that parameter."""

    def lines(outcomes, *options, a=None, status=0, **keys):
        given = iter(outcomes)
        shape = {"repeat": len(outcomes)} if a is None else {"params": {"a": a}, "repeat": len(outcomes) // len(a)}
        lines.submission = farm.finish(lambda *_: dict(next(given)), **shape | keys)
        printed = command("results", lines.submission.id, *options, status=status)
        assert max(map(len, command.text.splitlines())) <= 80
        return printed

    return lines


def test_medians_leave_out_failed_runs_and_show_their_source_and_interval(report):
    runs = [{"energy": metric(size * noise, source="modelled")} for noise in NOISE for size in (0.002, 5)]
    failed = {"state": "failed", "reason": "exit status 3", "energy": 0}
    lines = report([*runs[:-1], failed], a=[1, 2], status=1)
    start = lines.index("a passed energy")
    assert lines[start + 1 : start + 4] == ["modelled", "1 5/5 2.000 mJ ±2.0%", "2 4/5 5.025 J"]
    assert {"exit status 3", f"boardyard logs {report.submission.runs(state='failed')[0].id}"} < set(lines)
    assert "energy 1.000 J 980.0 mJ to 1.020 J measured" in report([{"energy": noise} for noise in NOISE])


def test_unlike_values_are_shown_apart(report):
    measured, replayed = ({"energy": metric(1, source=source)} for source in ("measured", "replayed"))
    assert {"1 1/1 1.000 J replayed", "2 1/1 1.000 J measured"} < set(report([replayed, measured], a=[1, 2]))
    lines = report([measured, measured, replayed, measured], a=[1, 2])
    assert {"measured replayed", "1 2/2 1.000 J 1.000 J", "2 2/2 1.000 J –"} < set(lines)
    lines = report([{"energy": metric(1, scope=scope)} for scope in ("supply", "package")])
    assert {"energy 1.000 J measured, supply", "energy 1.000 J measured, package"} < set(lines)
    assert {"x 1.000 J measured", "x 3.000 s measured"} < set(report([{"x": 1}, {"x": metric(3, "s")}]))
    lines = report([{"x": metric(n, "")} for n in range(3)], a=[1, 1.0, True])
    assert {"1 1/1 0", "1.0 1/1 1", "true 1/1 2"} < set(lines)


def test_details_are_left_out(report):
    names = ("latency.p99", "voltage.p99", "power.p50", "idle.power", "idle.energy")
    lines = report([dict.fromkeys(names, 1)])
    assert [line.split()[0] for line in lines if line.endswith("J measured")] == ["idle.power", "latency.p99"]
    assert "For 3 more metrics:" in lines


def test_doubtful_figures_are_marked(report, command):
    doubtful = {"energy ~1.000 J measured", "~ is uncertain: samples are missing; the meter clipped."}
    assert doubtful < set(report([{"energy": metric(1, coverage=0.5, clipped=True)}]))
    assert doubtful < set(command("results", report.submission.runs()[0].id))
    assert "~ is uncertain: some runs have no value." in report([{"energy": 1}, {"energy": metric(None)}])
    lines = report([{"energy": 1}, {"energy": 2, "conditions": {"throttled": True}}], a=[1, 2])
    assert {"1 1/1 1.000 J", "2 1/1 ~2.000 J", "~ is uncertain: the board was throttled."} < set(lines)
    assert "The board was throttled in 1 run." in lines


def test_many_points_and_metrics_fit_the_screen(report, command):
    lines = report([{f"metric_{n:02}": 1 for n in range(14)}] * 60, a=list(range(60)))
    assert "For 20 more points and 4 more metrics:" in lines
    assert sum(line.count("1.000 J") for line in command("results", report.submission.id, "--all")) == 60 * 14


def test_users_text_is_neither_markup_nor_escapes(report, command):
    runs = [{"[red]m\x9b": 1}, {"[red]m\x9b": 1}, {"state": "failed", "reason": "\x1b]0;title\x07"}]
    name, id = "[bold]\x9b", lambda: report.submission.id
    text = "\n".join(report(runs, a=["\x1b[2J\n", "b", "[/b]"], name=name, labels={"\x9b": "\x9b"}, status=1))
    assert all(shown in text for shown in ("[bold]\\x9b", "\\x1b[2J\\n", "[red]m", "[/b]", "\\x1b]0;title\\x07"))
    for words in (("summary", id()), ("compare", id(), "--over", "a=b"), ("history", name, "[red]m\x9b")):
        command(*words)
        assert "\\x1b[2J" in command.text
        assert not {"\x1b", "\x9b"} & set(command.text)


def test_boards_of_the_axis_are_never_pooled_and_warm_ups_count_for_nothing(report):
    runs, lanes = [{"energy": joules} for joules in (900, 900, 1, 3)], [{"tags": ["pi"]}, {"tags": ["jetson"]}]
    lines = report(runs, board=lanes, warmup=1, repeat=1)
    assert {"board passed energy", "pi 1/1 1.000 J", "jetson 1/1 3.000 J", "2 warm-up runs are in no median."} < {
        *lines
    }


def test_summary_and_compare(farm, command):
    def outcome(params, repeat):
        odd = 10 if (params["a"], repeat) == (3, 5) else 1
        return {"energy": params["a"] * [*NOISE, 1][repeat] * odd, "power": metric(2, "W")}

    submission = farm.finish(outcome, params={"a": [1, 3]}, repeat=6)
    lines = command("summary", "test", "-m", "energy", "-m", "battery_life", "--battery", "7Wh")
    assert {"energy, measured", f"{submission.runs()[-1].id} 30.00 J a=3", "battery_life, measured"} < set(lines)
    assert any(line.startswith("1 6/6 3.500 h") for line in lines)
    assert "Each row pools the values of a." in command("summary", submission.id, "--by", "")
    assert command("summary", "test", "--json") == submission.summary().model_dump(mode="json")
    lines = command("compare", "test", "--over", "a=1")
    assert [line for line in lines if line.startswith("3.015 J 1.000 J 3.015") and line.endswith("201.5% higher")]
    assert command("compare", "test", "--over", "a=1", "--json")["series"][0]["ratio"] == [pytest.approx(3.015)]
    assert "KEY=VALUE" in command("summary", "test", "--where", "a", status=2)[0]
    assert "no experiment" in command("summary", "tset", status=2)[0]
    assert "nothing to compare" in command("compare", "test", status=2)[0]


def test_labels_reach_the_history(farm, command, tmp_path):
    for number in range(8):
        joules = 1 if number < 4 else 2
        farm.finish(
            lambda _, n, joules=joules: {"energy": joules * NOISE[n]}, repeat=5, labels={"commit": f"c{number}"}
        )
    (marked,) = (line for line in command("history", "test", "energy") if "%" in line and "interval" not in line)
    assert marked.endswith("c4 5 2.000 J 1.960 to 2.040 J +100.0%")

    file = tmp_path / "test.yaml"
    file.write_text("name: test\nworkload: {run: 'true'}\nlabels: {commit: old, host: 1.10}")
    made = command("run", file, "--label", "commit=0123e4", "--label", "note=a=b", "--json")
    farm.server.lab.experiment(made["id"]).cancel()
    (found,) = command("history", "test", "energy", "--label", "commit=0123e4", "--json")["experiments"]
    assert found["labels"] == {"commit": "0123e4", "host": "1.10", "note": "a=b"}
    assert "is empty" in command("run", file, "--label", "commit=", status=2)[0]
