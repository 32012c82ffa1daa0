"""An experiment's runs as a table, one row a run."""

import pickle
from collections.abc import Iterator
from uuid import UUID

import polars as pl

from boardyard.client.table import Layout, frame_of
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.exports.pages import pages_of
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
    layout, pages = Layout(conditions, warmup, detailed=True), 0
    with spool() as aside:
        for runs in pages_of(backend, experiment_id):
            pickle.dump(layout.take(runs), aside)
            pages += 1
        columns = layout.columns()
        aside.seek(0)
        for _ in range(pages):
            yield frame_of(pickle.load(aside), columns)
