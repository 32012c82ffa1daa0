"""The summary of one experiment."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

import numpy as np

from boardyard_server.analysis.figures import load, select
from boardyard_server.analysis.summaries.grouping import group
from boardyard_server.analysis.summaries.pools import places_of, pools
from boardyard_server.analysis.summaries.questions import Question
from boardyard_server.analysis.summaries.ranking import chosen, named_metrics, ranked
from boardyard_server.analysis.summaries.writing import document, import_scipy_meanwhile
from boardyard_server.backend import Backend
from boardyard_server.experiments.service import progress

_FIGURES = ("count", "median", "low", "high", "mean", "mean_low", "mean_high", "deviation", "q1", "q3", "min", "max")


def summarise(backend: Backend, experiment_id: UUID, asked: Question, offset: int, limit: int) -> Iterator[bytes]:
    """A `Summary`, in pieces."""
    import_scipy_meanwhile()
    with backend.snapshot() as db:
        about = progress(db, experiment_id)
        figures = load(db, experiment_id, asked.metrics or None, asked.battery)
        named = named_metrics(db, experiment_id)
    metrics = chosen(figures, asked.metrics, asked.main, named)
    every = group(figures := select(figures, asked.where), asked.by)
    groups = every.part(offset, offset + limit)
    counts = (np.bincount(of, minlength=len(groups)).tolist() for of in (groups.of, groups.of[groups.figures.passed]))
    head = about.model_dump(include={"id", "name", "state"}) | {
        "by": groups.by,
        "pooled": groups.pooled,
        "fixed": groups.fixed,
        "boards": sorted({board for boards in figures.boards.distinct(figures.passed) for board in boards}),
        "metrics": ranked(figures, named)[1],
        "total": len(every),
        "groups": [
            {"params": params, "runs": runs, "passed": passed}
            for params, runs, passed in zip(groups.params, *counts, strict=True)
        ],
    }

    def series_of(metric: str) -> Iterator[dict[str, Any]]:
        for pool in pools(groups, metric, backend.settings.least_coverage):
            odd = np.flatnonzero(pool.described.outlier)
            yield {
                "metric": metric,
                **pool.like._asdict(),
                "at": pool.at,
                **{name: getattr(pool.described, name) for name in _FIGURES},
                "doubts": places_of(pool.doubts, pool.at),
                "outliers": {
                    "at": pool.at[pool.places[odd]],
                    "run": groups.figures.run_ids(pool.rows[odd]),
                    "value": pool.values[odd],
                },
            }

    return document(head, metrics, series_of)
