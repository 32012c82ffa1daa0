"""The API. It keeps no state of its own, so any number of them can serve one lab."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI
from sqlalchemy import select

from boardyard.experiment.load import max_json_bytes
from boardyard.experiment.schema import json_schema
from boardyard.limits import Limits
from boardyard.wire.lab import ErrorBody, Health
from boardyard.wire.reports import MAX_BATCH_BYTES
from boardyard_server.analysis.history import endpoints as history
from boardyard_server.analysis.summaries import endpoints as summaries
from boardyard_server.analysis.tail import endpoints as tail
from boardyard_server.backend import Backend
from boardyard_server.boards import endpoints as boards
from boardyard_server.builds import endpoints as builds
from boardyard_server.changes import endpoints as changes
from boardyard_server.changes.bus import Bus
from boardyard_server.consoles import endpoints as consoles
from boardyard_server.crates import endpoints as crates
from boardyard_server.events import endpoints as events
from boardyard_server.events.relay import run_relay
from boardyard_server.experiments import drafts, lists
from boardyard_server.experiments import endpoints as experiments
from boardyard_server.exports import endpoints as exports
from boardyard_server.files import endpoints as files
from boardyard_server.health import endpoints as health
from boardyard_server.imports import endpoints as imports
from boardyard_server.monitoring import endpoints as monitoring
from boardyard_server.plots import endpoints as plots
from boardyard_server.reruns import endpoints as reruns
from boardyard_server.reservations import endpoints as reservations
from boardyard_server.runs import endpoints as runs
from boardyard_server.runs import recordings
from boardyard_server.scheduler import endpoints as queue
from boardyard_server.scheduler.loop import run_scheduler
from boardyard_server.schedules import endpoints as schedules
from boardyard_server.settings import Settings
from boardyard_server.traces import endpoints as traces
from boardyard_server.users import endpoints as users
from boardyard_server.web import pages
from boardyard_server.web.bodies import BoundedBodies
from boardyard_server.web.dependencies import TheBackend
from boardyard_server.web.description import DescribedApi
from boardyard_server.web.errors import handle_errors
from boardyard_server.web.guard import API, Guard
from boardyard_server.web.idempotency import Idempotency
from boardyard_server.web.parameters import KnownParameters
from boardyard_server.webhooks import endpoints as webhooks

lab = APIRouter(tags=["lab"])


@lab.get("/health")
def get_health(backend: TheBackend) -> Health:
    """Open to all. It answers 503 while the database is away."""
    with backend.snapshot() as db:
        db.execute(select(1))
    return Health()


@lab.get("/limits")
async def get_limits(backend: TheBackend) -> Limits:
    return backend.settings.limits


@lab.get("/schema/experiment")
def get_experiment_schema() -> dict[str, Any]:
    return json_schema()


@asynccontextmanager
async def _lifespan(_: FastAPI, settings: Settings | None) -> AsyncIterator[dict[str, object]]:
    backend = Backend(settings or Settings())
    bus = Bus(backend.settings.database_url)
    backend.tasks.start()
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(bus.listen()), group.create_task(run_scheduler(backend, bus))]
        tasks.append(group.create_task(run_relay(backend, bus)))
        yield {"backend": backend, "bus": bus}
        for task in tasks:
            task.cancel()
    backend.tasks.stop()
    backend.engine.dispose()


def _most_body_bytes(path: str, limits: Limits) -> int:
    if path == f"{API}/files":
        return max(limits.workload_bytes, limits.artifact_bytes)
    if path == f"{API}/crates":
        return limits.crate_bytes
    if path == f"{API}/imports":
        return limits.import_bytes
    if path.startswith((f"{API}/recordings/", f"{API}/imports/")):
        return MAX_BATCH_BYTES
    if path.startswith((f"{API}/experiments", f"{API}/schedules", f"{API}/drafts/", f"{API}/files/")):
        return max_json_bytes(limits)
    return 1 << 16


def create_app(settings: Settings | None = None) -> FastAPI:
    """Without `settings` it reads them from the environment, once it starts."""
    app = DescribedApi(
        title="Boardyard",
        version=version("boardyard"),
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=partial(_lifespan, settings=settings),
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": ErrorBody}, "5XX": {"model": ErrorBody}},
    )
    subjects = (
        traces,
        tail,
        recordings,
        imports,
        runs,
        experiments,
        summaries,
        history,
        reruns,
        crates,
        exports,
        plots,
        queue,
        drafts,
        builds,
        boards,
        health,
        reservations,
        consoles,
        changes,
        files,
        users,
    )
    for router in (lab, *(subject.router for subject in subjects)):
        app.include_router(router, prefix=API, dependencies=[KnownParameters])
    for subject in (lists, schedules, webhooks, events):
        app.include_router(subject.router, prefix=API, dependencies=[KnownParameters])
    app.include_router(monitoring.router)
    app.include_router(pages.router)
    handle_errors(app)
    app.add_middleware(Idempotency)
    app.add_middleware(BoundedBodies, most=_most_body_bytes)
    app.add_middleware(Guard)
    return app
