"""An experiment's runs, as the results document has them, a few megabytes at a time."""

from collections.abc import Callable, Iterator
from typing import Any
from uuid import UUID

from pydantic_core import from_json
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard.wire.results import RunResult
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress
from boardyard_server.runs.documents import chosen_results, run_results
from boardyard_server.runs.service import find_run
from boardyard_server.runs.tables import Run

_PAGE_BYTES = 4 << 20
_FIRST_RUNS, _MOST_RUNS = 16, 4000


def pages_of(backend: Backend, experiment_id: UUID) -> Iterator[list[dict[str, Any]]]:
    def read(db: Session, start: int, stop: int) -> tuple[str, int]:
        return (page := run_results(db, experiment_id, start, stop)), len(page)

    return (from_json(f"[{page}]") for page in paged(backend, experiment_id, read))


def paged[T](backend: Backend, experiment_id: UUID, read: Callable[[Session, int, int], tuple[T, int]]) -> Iterator[T]:
    """`read` gives the runs with a span of numbers, and their size in bytes.

    Each page has a snapshot of its own. If the experiment is deleted meanwhile, this raises.
    """
    with backend.snapshot() as db:
        last = db.scalar(select(func.max(Run.number)).where(Run.experiment_id == experiment_id)) or 0
    start, count = 0, _FIRST_RUNS
    while start <= last:
        with backend.snapshot() as db:
            progress(db, experiment_id)
            page, size = read(db, start, start + count)
        yield page
        start += count
        count = max(min(count * _PAGE_BYTES // (size + 1), count * 4, _MOST_RUNS), 1)


def run_of(backend: Backend, run_id: UUID) -> RunResult:
    with backend.snapshot() as db:
        find_run(db, run_id)
        return RunResult.model_validate_json(chosen_results(db, [run_id]))
