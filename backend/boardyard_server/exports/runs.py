"""An experiment's runs as a table, one row a run."""

import pickle
from collections.abc import Iterator
from functools import partial
from uuid import UUID

import polars as pl

from boardyard.client.table import Key, Layout, frame_of
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.exports.cells import read_page
from boardyard_server.exports.pages import paged
from boardyard_server.exports.spools import spool
from boardyard_server.exports.tables import as_csv, as_parquet


def csv(backend: Backend, experiment_id: UUID, **options: bool) -> Iterator[bytes]:
    return as_csv(_frames(backend, experiment_id, **options))


def parquet(backend: Backend, experiment_id: UUID, **options: bool) -> Iterator[bytes]:
    with backend.snapshot() as db:
        about = progress(db, experiment_id).model_dump(mode="json", include={"id", "name", "state"})
    return as_parquet(_frames(backend, experiment_id, **options), {"experiment": about})


def _frames(
    backend: Backend, experiment_id: UUID, conditions: bool = False, warmup: bool = False
) -> Iterator[pl.DataFrame]:
    """The last run may add a column, so the rows wait on disk until all have been seen."""
    layout, pages = Layout(conditions, warmup), 0
    with spool() as aside:
        read = partial(read_page, experiment_id=experiment_id, warmup=warmup)
        for runs, metrics in paged(backend, experiment_id, read):
            for name, remarks in metrics.remarks():
                layout.show(name, {"unit", *remarks})
            pickle.dump((layout.take(runs), metrics), aside)
            pages += 1
        columns = layout.columns()
        aside.seek(0)
        for _ in range(pages):
            cells, metrics = pickle.load(aside)
            for name, shown in layout.metrics.items():
                cells |= {Key("metrics", name, field): values for field, values in metrics.fields(name, shown)}
            yield frame_of(cells, columns)
