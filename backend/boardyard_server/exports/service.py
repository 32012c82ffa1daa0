"""Choosing what to export, and under which name."""

import re
import unicodedata
from collections.abc import Generator
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import select

from boardyard.errors import InputError, NotFoundError
from boardyard.wire.exports import ExportOptions
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.experiments.tables import Experiment
from boardyard_server.exports.formats import Format, Writer, format_for
from boardyard_server.runs.tables import Run
from boardyard_server.traces.streams import Readers

readers = Readers()
_LONGEST_WORDS = 60


@dataclass(frozen=True)
class Export:
    format: Format
    name: str
    """Of letters, digits, dots and hyphens, so that it is safe in a header and on any disk."""
    pieces: Generator[bytes]


def of_experiment(backend: Backend, experiment_id: UUID, options: ExportOptions) -> Export:
    """An experiment with one run stands for that run, where only a run will do."""
    format = format_for(options)
    with backend.snapshot() as db:
        name = progress(db, experiment_id).name
        if format.experiment and not (format.run and options.trace is not None):
            return _export(backend, format, format.experiment, experiment_id, name, options)
        runs = db.scalars(select(Run.id).where(Run.experiment_id == experiment_id, ~Run.warmup).limit(2)).all()
    if len(runs) != 1:
        what = "a trace" if format.experiment else f"the format {format.name}"
        raise InputError(f"{what} is of one run, and the experiment has several; give the id of one, such as {runs[0]}")
    return of_run(backend, runs[0], options)


def of_run(backend: Backend, run_id: UUID, options: ExportOptions) -> Export:
    format = format_for(options)
    with backend.snapshot() as db:
        found = db.execute(select(Experiment.id, Experiment.name).join(Run).where(Run.id == run_id)).first()
    if found is None:
        raise NotFoundError(f"there is no run {run_id}")
    if format.run is None:
        raise InputError(f"the format {format.name} is of a whole experiment; give the id of this run's, {found.id}")
    return _export(backend, format, format.run, run_id, found.name, options)


def _export(backend: Backend, format: Format, writer: Writer, id: UUID, name: str, options: ExportOptions) -> Export:
    given = options.model_dump(exclude_defaults=True, exclude={"format", "file"})
    if surplus := [key for key in given if key not in writer.options]:
        whose = "a run" if writer is format.run else "an experiment"
        taken = ", ".join(writer.options) or "none"
        raise InputError(f'the {format.name} export of {whose} has no option "{surplus[0]}"; it takes {taken}')
    if options.start is not None and options.stop is not None and options.start > options.stop:
        raise InputError(f"the span starts at {options.start} s, which is after its stop at {options.stop} s")

    def pieces() -> Generator[bytes]:
        with readers.admit():
            yield from writer.write(backend, id, given)

    words = (name, str(id)[:8], options.trace or "", "" if options.plot is None else str(options.plot))
    return Export(format, "-".join(filter(None, map(_slug, words))) + format.suffixes[0], pieces())


def _slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub("[^a-z0-9]+", "-", letters.lower())[:_LONGEST_WORDS].strip("-")
