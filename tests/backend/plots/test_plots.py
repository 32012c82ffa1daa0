"""Plots of real experiments: their data, their pictures and the report."""

import io
import json
import os
import subprocess
import sys
from html.parser import HTMLParser
from itertools import count

import numpy as np
import pytest
from pypdf import PdfReader

from boardyard.traces.chunk import MAX_SAMPLES
from boardyard.wire.base import BoardSpec
from boardyard.wire.reports import Noted
from boardyard_server.analysis.statistics.intervals import median
from tests.backend.plots.making import events, made, metric, power

ODD = "_$x^ \\bad{$ <b>&--"
GRID = {"level": [1, 9], "mode": ["fast", ODD]}


def figures(panel, *names):
    return {series.label: tuple(getattr(series, name) for name in names) for series in panel.series}


def test_medians_are_of_like_runs_that_passed(server):
    given, numbers = {}, count(1)

    def reports(level, mode):
        if (number := next(numbers)) == 20:
            return None
        given.setdefault((mode, level), []).append(value := float(number**2))
        return [metric("cost", value, "mJ"), metric("size", number, "B")]

    reference = {"value": "40 mJ", "label": "Table 2"}
    checks = [
        {"name": "one", "metric": "cost", "of": {"level": 9}, "at_most": 1, "reference": reference},
        {"name": "ratio", "metric": "cost", "over": {"level": 9}, "at_most": 1, "reference": reference | {"value": 2}},
    ]
    plots = [
        {"kind": "bars", "metric": "cost", "by": "level"},
        {"kind": "lines", "metric": ["cost", "size"], "where": {"mode": "fast"}},
        {"kind": "heatmap", "metric": "cost"},
        {"kind": "scatter", "x": "size", "metric": "cost", "by": "level"},
        {"kind": "bars", "metric": "cots"},
    ]
    experiment = made(server, server.agent(), reports, params=GRID, repeat=5, checks=checks, plots=plots)
    bars, lines, heat, scatter, mistaken = (experiment.plot(entry.number) for entry in experiment.plots())

    (panel,) = bars.panels
    assert (panel.x.categories, panel.y.unit, panel.y.sources) == (["1", "9"], "J", ["measured"])
    for series, mode in zip(panel.series, GRID["mode"], strict=True):
        assert series.label == f"mode={mode}"
        for place, level in enumerate("19"):
            values = np.array(given[mode, level]) / 1000
            expected = median(values)
            assert sorted(series.repeats[place]) == pytest.approx(sorted(values))
            assert series.y[place] == pytest.approx(expected.value)
            assert (series.low[place], series.high[place]) == pytest.approx(expected.interval or (None, None))
    assert [(one.value, one.at) for one in panel.references] == [(0.04, [1])]
    assert bars.notes == ["Of 20 runs, those that have not passed are left out: 1 failed."]

    assert [(one.y.unit, one.series[0].x) for one in lines.panels] == [("J", [1, 9]), ("B", [1, 9])]
    (cells,) = heat.panels[0].series
    assert {(GRID["mode"][int(y)], "19"[int(x)]): v for x, y, v in zip(cells.x, cells.y, cells.value, strict=True)} == (
        pytest.approx({key: np.median(values) / 1000 for key, values in given.items()})
    )
    points = [pair for one in scatter.panels for series in one.series for pair in zip(series.x, series.y, strict=True)]
    assert [one.title for one in scatter.panels] == ["mode=fast", f"mode={ODD}"]
    assert np.array(sorted(points)) == pytest.approx(np.array([(n, n**2 / 1000) for n in range(1, 20)]))
    assert (mistaken.panels, 'did you mean "cost"' in mistaken.notes[0]) == ([], True)
    assert server.http.get(f"/experiments/{experiment.id}/plots/6").status_code == 404


def test_sources_and_board_types_are_never_pooled(server):
    boards = [BoardSpec(name=name, kind="local", tags=[name, "any"]) for name in ("jetson", "pi")]
    sources = iter(["measured", "modelled"] * 2)
    plots = [{"kind": "bars", "metric": "cost"}]
    experiment = made(
        server,
        server.agent(boards=boards),
        lambda: [metric("cost", 1 if (source := next(sources)) == "measured" else 100, "J", source)],
        board=[{"tags": ["jetson"]}, {"tags": ["pi"]}],
        repeat=2,
        plots=plots,
    )
    (panel,) = experiment.plot(1).panels
    assert {label: set(y) for label, (y,) in figures(panel, "y").items()} == {"measured": {1}, "modelled": {100}}
    assert panel.y.sources == ["measured", "modelled"]


def test_a_trace_s_distribution_pools_its_repeats_and_its_course_keeps_gaps(server):
    random, samples = np.random.default_rng(6), []
    watts = np.r_[np.full(2000, 0.5), 7, np.full(999, 0.5), np.full(100, np.nan), np.full(900, 2)]

    def reports():
        samples.append(random.pareto(3, 3000) + 1)
        return [*power(watts), *events("latency", samples[-1], "us")]

    experiment = made(server, server.agent(), reports, repeat=2)
    plots = {(entry.kind, entry.default): experiment.plot(entry.number) for entry in experiment.plots()}
    cdf, tail, course = (plots[kind, True].panels[0].series[0] for kind in ("cdf", "tail", "lines"))
    pooled = np.sort(np.concatenate(samples)) * 1e-6
    assert cdf.y == pytest.approx(pooled.searchsorted(np.array(cdf.x) * (1 + 1e-12)) / 6000)
    assert tail.y == pytest.approx(pooled[np.rint(np.array(tail.x) * 6000).astype(int)])
    assert (cdf.x[0], tail.y[-1], len(tail.curves)) == pytest.approx((pooled[0], pooled[-1], 2))
    assert len(cdf.x) <= 600
    assert max(filter(None, course.high)) == 7
    assert all(3 <= x <= 3.1 for x, y in zip(course.x, course.y, strict=True) if y is None)
    assert None in course.y


def test_a_long_trace_keeps_its_greatest_sample(server):
    values = np.random.default_rng(1).lognormal(-9, 1, 2 * MAX_SAMPLES + 1)
    experiment = made(server, server.agent(), lambda: events("latency", values))
    (tail,) = (experiment.plot(one.number).panels[0].series[0] for one in experiment.plots() if one.kind == "tail")
    assert tail.y == pytest.approx(np.sort(values)[np.rint(np.array(tail.x) * len(values)).astype(int)], rel=5e-4)
    assert tail.y[-1] == values.max()


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_users_text_stays_text_in_the_report_and_the_pictures(server, tmp_path):
    name = "</title><script>1</script>"
    experiment = made(
        server,
        server.agent(),
        lambda mode: [metric(ODD, len(mode), "<i>", "emulated")],
        name=name,
        params={"mode": GRID["mode"]},
        checks=[{"name": name, "metric": ODD, "at_most": 3, "every_run": True}],
        plots=[{"kind": "cdf", "metric": ODD, "title": ODD}, {"kind": "bars", "metric": ODD}],
    )
    answer = server.http.get(f"/experiments/{experiment.id}/export", params={"format": "html"})
    page = Page(answer.text)
    assert answer.headers["Content-Security-Policy"].startswith("sandbox")
    assert not page.tags & {"script", "i", "link", "iframe"}
    assert [address.partition(",")[0] for address in page.addresses] == ["data:image/svg+xml;base64"] * 2
    for words in (name, ODD, "Checks: 0 of 1 passed", "Summaries", "emulated", "Conditions", "Definition"):
        assert words in page.text

    first, _ = PdfReader(io.BytesIO(experiment.export(tmp_path / "all.pdf").read_bytes())).pages
    assert f"mode={ODD}" in first.extract_text()
    assert "emulated" in first.extract_text()
    assert {font.get_object()["/Subtype"] for font in first["/Resources"]["/Font"].values()} == {"/Type0"}

    command = [sys.executable, "-m", "boardyard", "plots", experiment.id, "--json", "-o", tmp_path / "figures"]
    env = os.environ | {"BOARDYARD_URL": server.url, "BOARDYARD_TOKEN": server.token}
    printed = json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)
    assert [plot["kind"] for plot in printed] == ["cdf", "bars"]
    saved = min((tmp_path / "figures").iterdir()).read_bytes()
    assert saved == server.http.get(f"/experiments/{experiment.id}/plots/1/svg").content


def test_the_report_of_a_current_alone_has_its_charge_and_the_runs_notes(server):
    def reports():
        return [*power([0.002] * 1000, "measured", "current", "A"), Noted(text="assumed <1 kHz>")]

    experiment = made(server, server.agent(), reports, repeat=2)
    page = Page(server.http.get(f"/experiments/{experiment.id}/export", params={"format": "html"}).text)
    for words in ("2.000 mC", "2.000 mA", "assumed <1 kHz>"):
        assert words in page.text
