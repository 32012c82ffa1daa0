"""`make bench NAME=plots`: each kind of plot, and the report, of 100,000 runs through REST.

The runs' figures are made up, as in the benchmark of summaries.
"""

import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import boardyard
from bench.report import Report
from bench.summaries import GRIDS, finished
from bench.timing import timed
from tests.end_to_end.lab_database import LabDatabase
from tests.labs import RunningLab

_PLOTS = [
    *({"kind": kind, "metric": "energy"} for kind in ("bars", "lines", "cdf", "tail")),
    {"kind": "scatter", "metric": "energy", "x": "duration"},
]
_HEAT_MAP = {"kind": "heatmap", "metric": "energy"}


def main() -> None:
    report = Report()
    with (
        tempfile.TemporaryDirectory() as home,
        RunningLab(Path(home), "--demo", first_experiment=False) as running,
        boardyard.connect(running.url, running.token) as lab,
        closing(LabDatabase(running)) as db,
    ):
        blocker = lab.submit({"name": "blocker", "workload": {"run": "sleep 3000"}, "power": False})
        for name, grid in GRIDS.items():
            plots = [*_PLOTS, *([_HEAT_MAP] if "b" in grid["params"] else [])]
            sweep = finished(lab, db, grid | {"after": blocker.id, "plots": plots})
            for entry in sweep.plots():
                draw = partial(sweep.export, Path(home, "plot.svg"), plot=entry.number)
                report.add(f"{name}: {entry.kind} as SVG, s", timed(draw)[0], at_most=5)
            write = partial(sweep.export, Path(home, "report.html"))
            report.add(f"{name}: the report, with these plots, s", timed(write)[0], at_most=20)
    report.finish()


if __name__ == "__main__":
    main()
