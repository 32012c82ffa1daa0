"""Predicting a trace's rare values."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from boardyard.wire.tail import Tail, TailQuestion
from boardyard_server.backend import Backend
from boardyard_server.traces.service import find_trace
from boardyard_server.web.dependencies import TheBackend
lazy from boardyard_server.analysis.tail.prediction import predict
lazy from boardyard_server.analysis.tail.samples import Samples

router = APIRouter(prefix="/runs/{run_id}", tags=["traces"])
_fitters = ThreadPoolExecutor(2, "tail")


class TailQuery(TailQuestion):
    name: str
    """The trace's."""


@router.get("/trace/tail")
async def get_tail(run_id: UUID, question: Annotated[TailQuery, Query()], backend: TheBackend) -> Tail:
    """The level that the trace exceeds once in a return period, by extreme value theory."""
    # A fit reads the whole trace, so requests take turns, and wait without a thread or a connection.
    return await asyncio.wrap_future(_fitters.submit(_tail, run_id, question, backend))


def _tail(run_id: UUID, question: TailQuery, backend: Backend) -> Tail:
    with backend.snapshot() as db:
        return predict(Samples.of(find_trace(db, backend.blobs, run_id, question.name)), question)
