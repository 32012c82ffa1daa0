"""An experiment's runs, as the results document has them, a few megabytes at a time."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from pydantic_core import from_json
from sqlalchemy import func, select

from boardyard.wire.results import RunResult
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.runs.documents import chosen_results, run_results
from boardyard_server.runs.service import find_run
from boardyard_server.runs.tables import Run

_PAGE_BYTES = 4 << 20
_FIRST_RUNS, _MOST_RUNS = 16, 2000


def pages_of(backend: Backend, experiment_id: UUID) -> Iterator[list[dict[str, Any]]]:
    """Each page has a snapshot of its own. If the experiment is deleted meanwhile, this raises."""
    with backend.snapshot() as db:
        last = db.scalar(select(func.max(Run.number)).where(Run.experiment_id == experiment_id)) or 0
    start, count = 0, _FIRST_RUNS
    while start <= last:
        with backend.snapshot() as db:
            progress(db, experiment_id)
            page = run_results(db, experiment_id, start, start + count)
        yield from_json(f"[{page}]")
        start += count
        count = max(min(count * _PAGE_BYTES // (len(page) + 1), count * 4, _MOST_RUNS), 1)


def run_of(backend: Backend, run_id: UUID) -> RunResult:
    with backend.snapshot() as db:
        find_run(db, run_id)
        return RunResult.model_validate_json(chosen_results(db, [run_id]))
