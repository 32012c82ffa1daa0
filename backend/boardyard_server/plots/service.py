"""An experiment's plots, from what its runs have made so far."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

import numpy as np
from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from boardyard.errors import InputError, NotFoundError
from boardyard.experiment.checks import Check
from boardyard.experiment.plots import Plot
from boardyard.wire.base import State
from boardyard.wire.plots import Picture, PlotData, PlotEntry
from boardyard_server.analysis.figures import Figures, load, matching
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.experiments.tables import Experiment
from boardyard_server.plots.choosing import default_plots, title_of, with_axes
from boardyard_server.plots.logs import mend_logs
from boardyard_server.plots.metrics import Content, of_metrics
from boardyard_server.plots.references import References
from boardyard_server.plots.traces import of_trace
from boardyard_server.runs.crews import crew_of
from boardyard_server.traces.service import describe_traces, find_trace
lazy from boardyard_server.plots.drawing import picture

_PLOTS, _CHECKS = TypeAdapter(list[Plot]), TypeAdapter(list[Check])


class _Plots:
    def __init__(self, backend: Backend, db: Session, experiment_id: UUID, number: int | None = None) -> None:
        """With `number`, only that one is loaded; with 0, none."""
        self._backend, self._db = backend, db
        definition: dict[str, Any] = db.get_one(Experiment, progress(db, experiment_id).id).definition or {}
        self._checks = _CHECKS.validate_python(definition.get("checks", []))
        plots = _PLOTS.validate_python(definition.get("plots", []))
        self._default = not plots
        if self._default:
            figures = load(db, experiment_id, [])
            first = np.flatnonzero(figures.passed)[:1].tolist()
            traces = [one for row in first for one in describe_traces(db, crew_of(db, figures.run_id(row)), None)]
            plots = list(default_plots(figures, self._checks, traces))
        if number and number > len(plots):
            raise NotFoundError(f"there is no plot {number}; the experiment has {len(plots) or 'none so far'}")
        self.plots = {place: plot for place, plot in enumerate(plots, 1) if not number or place == number}
        names = [name for plot in self.plots.values() for name in (*plot.metrics, plot.x) if name]
        self._figures = (
            figures if self._default and number == 0 else load(db, experiment_id, [] if number == 0 else names)
        )

    def _chosen(self, number: int) -> tuple[Plot, Figures, PlotEntry]:
        plot, figures = self.plots[number], self._figures
        if plot.where:
            figures = figures.take(matching(figures, plot.where))
        plot = with_axes(plot, figures)
        return plot, figures, PlotEntry(number=number, kind=plot.kind, title=title_of(plot), default=self._default)

    def entry(self, number: int) -> PlotEntry:
        return self._chosen(number)[2]

    def data(self, number: int) -> PlotData:
        plot, figures, entry = self._chosen(number)
        try:
            panels, caption, notes = self._content(plot, figures)
        except InputError as error:
            panels, caption, notes = [], "", [f"There is nothing to show: {error}"]
        notes = [*notes, *_about_runs(figures), *dict.fromkeys(note for one in panels for note in mend_logs(one))]
        return PlotData(**dict(entry), panels=panels, caption=caption, notes=notes)

    def _content(self, plot: Plot, figures: Figures) -> Content:
        if not figures.passed.any():
            raise InputError("no run has passed")
        references, db, blobs = References(self._checks, figures), self._db, self._backend.blobs
        if trace := plot.trace:
            return of_trace(plot, figures, references, lambda row: find_trace(db, blobs, figures.run_id(row), trace))
        for name in (*plot.metrics, *([plot.x] if plot.x and plot.x not in figures.axes else [])):
            if name not in figures.names and f"{name}.p99" in figures.names:
                raise InputError(f'{name} is a trace; show it with the key "trace", or a metric such as {name}.p99')
            figures.require(name)
        return of_metrics(plot, figures, references, self._backend.settings.least_coverage)


def _about_runs(figures: Figures) -> Iterator[str]:
    counts = {state: int(figures.state.where(state.__eq__).sum()) for state in State if state is not State.PASSED}
    if others := ", ".join(f"{count:,} {state}" for state, count in counts.items() if count):
        yield f"Of {len(figures):,} runs, those that have not passed are left out: {others}."
    if throttled := int((figures.throttled & figures.passed).sum()):
        yield f"In {throttled:,} of {figures.passed.sum():,} runs, the board was throttled."


def entries(backend: Backend, experiment_id: UUID) -> list[PlotEntry]:
    with backend.snapshot() as db:
        plots = _Plots(backend, db, experiment_id, 0)
        return list(map(plots.entry, plots.plots))


def plot_data(backend: Backend, experiment_id: UUID, number: int | None = None) -> list[PlotData]:
    """That of one plot, or of all."""
    if number == 0:
        raise NotFoundError("there is no plot 0; they are numbered from 1")
    with backend.snapshot() as db:
        plots = _Plots(backend, db, experiment_id, number)
        return list(map(plots.data, plots.plots))


def drawn(backend: Backend, experiment_id: UUID, number: int | None, form: Picture) -> bytes:
    """Without `number`, all plots in one file."""
    if not (plots := plot_data(backend, experiment_id, number)):
        raise NotFoundError('the experiment has no plots: it lacks the key "plots", and no run has given a default one')
    return picture(plots, form)


def svg(backend: Backend, experiment_id: UUID, plot: int | None = None) -> bytes:
    return drawn(backend, experiment_id, plot, "svg")


def pdf(backend: Backend, experiment_id: UUID, plot: int | None = None) -> bytes:
    return drawn(backend, experiment_id, plot, "pdf")
