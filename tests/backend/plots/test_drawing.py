"""Whatever runs report, its plot can be drawn."""

from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from boardyard.experiment.plots import Plot
from boardyard.sources import Source
from boardyard.wire.base import State
from boardyard.wire.plots import PlotData
from boardyard_server.analysis.figures import Coded, Column, Figures, Kind
from boardyard_server.plots.choosing import with_axes
from boardyard_server.plots.drawing import picture
from boardyard_server.plots.logs import mend_logs
from boardyard_server.plots.metrics import of_metrics
from boardyard_server.plots.references import References

KINDS = ("bars", "lines", "cdf", "tail", "scatter", "heatmap")


def figures_of(values, points, types=("one",)):
    """The runs go round the points, and round the board types."""
    rows = np.arange(len(values))
    same, never = rows * 0, rows < 0
    column = Column(np.array(values, float), Coded(same, [Kind("J", Source.MEASURED, None)]), same + 1.0, never, never)
    return Figures(
        ids=np.zeros(len(rows), "V16"),
        state=Coded(same, [State.PASSED]),
        repeat=rows // len(points),
        point=rows % len(points),
        points=dict(enumerate(points)),
        board_axis=False,
        board=Coded(same, ["board"]),
        board_type=Coded(rows % len(types), types),
        boards=Coded(same, [("board",)]),
        throttled=never,
        roles=[],
        names=["energy"],
        make=lambda _: column,
    )


def data_of(figures, kind, **keys):
    plot = with_axes(Plot(kind=kind, metric="energy", x="a" if kind == "scatter" else None, **keys), figures)
    panels, caption, notes = of_metrics(plot, figures, References([], figures), 0.999)
    notes += [note for panel in panels for note in mend_logs(panel)]
    return PlotData(number=1, kind=kind, title="Title", default=False, panels=panels, caption=caption, notes=notes)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("values", [[0], [5, 5], [-1, 0, 1e-30, 1e300, np.nan, 1e90]], ids=str)
def test_awkward_values_are_drawn(kind, values):
    points = [{"a": "x" * 300 + "\n\x01-->", "b": 1}, {"a": "", "b": 1}][: len(values)]
    data = data_of(figures_of(values, points), kind, log=True)
    assert data.panels
    assert fromstring(picture([data], "svg")).tag.endswith("svg")


def test_board_types_become_series():
    data = data_of(figures_of([1, 100, 3, 300], [{}], ("local x86_64 meter:a", "local x86_64 meter:b")), "bars")
    assert {one.label: one.y for one in data.panels[0].series} == {"meter:a": [2], "meter:b": [200]}


@pytest.mark.parametrize("kind", KINDS)
def test_what_does_not_fit_is_said(kind):
    points = [{"a": a, "b": b, "c": c} for a in range(20) for b in range(20) for c in range(20)]
    data = data_of(figures_of(range(len(points)), points), kind)
    assert len(data.panels) <= 12
    assert all(len(panel.series) <= 16 for panel in data.panels)
    assert data.notes[0].startswith("The runs of a series differ in b, c" if kind == "scatter" else "Only the first 12")
