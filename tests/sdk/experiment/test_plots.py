"""The key `plots`."""

import pytest

from boardyard.errors import InputError
from boardyard.experiment.bundle import bundle

HEAD = "name: test\nworkload: {run: 'true'}\nparams: {level: [1, 6, 9], mode: [a, b]}\nplots:\n"


@pytest.fixture
def read(tmp_path):
    def plots_of(*plots, **pins):
        (path := tmp_path / "test.yaml").write_text(HEAD + "".join(f"  - {plot}\n" for plot in plots))
        return bundle(path, pins).experiment.plots

    return plots_of


@pytest.mark.parametrize(
    ("plot", "message"),
    [
        ("{kind: pie, metric: energy}", "heatmap"),
        ("{kind: bars}", 'add "metric"'),
        ("{kind: bars, metric: energy, by: levl}", 'did you mean "level"'),
        ("{kind: bars, metric: energy, where: {level: 2}}", '"2" matches nothing'),
        ("{kind: bars, metric: energy, x: level, by: level}", "name it once"),
        ("{kind: bars, metric: energy, log: x}", "cannot have it; write y"),
        ("{kind: bars, metric: energy, y: mode}", "only heatmap and scatter"),
        ("{kind: bars, metric: energy, titel: x}", 'did you mean "title"'),
        ("{kind: bars, trace: latency}", "latency.p99"),
        ("{kind: cdf, trace: latency, metric: energy}", "remove one"),
        ("{kind: cdf, trace: latency, x: level}", 'use "by"'),
        ("{kind: scatter, metric: energy}", 'needs "x"'),
    ],
)
def test_a_mistake_is_refused_with_its_line(read, plot, message):
    with pytest.raises(InputError) as refusal:
        read("{kind: bars, metric: energy}", plot)
    (problem,) = refusal.value.problems
    assert (problem.line, message in problem.message) == (6, True), problem


def test_log_true_means_the_axis_of_the_values(read):
    cdf, tail = read("{kind: cdf, trace: latency, log: true}", "{kind: tail, trace: latency, log: true}")
    assert [(plot.is_log("x"), plot.is_log("y")) for plot in (cdf, tail)] == [(True, False), (False, True)]


def test_a_pin_narrows_a_plot_or_takes_it_away(read):
    plots = [f"{{kind: bars, metric: energy, where: {{level: {levels}}}}}" for levels in ("9", "[1, 6]")]
    assert [plot.where for plot in read(*plots, level=6)] == [{"level": [6]}]
