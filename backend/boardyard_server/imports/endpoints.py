"""Two ways in: a whole file, which the lab reads; or samples that a client has read, staged and then committed."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from boardyard.errors import InputError, NotFoundError, Problem
from boardyard.readers.options import Options
from boardyard.wire.base import Name
from boardyard.wire.imports import ImportCommit, PendingImport, Staging, StagingRequest
from boardyard.wire.reports import unpack_batch
from boardyard.wire.results import Progress, Results
from boardyard_server.backend import Backend
from boardyard_server.changes import topics
from boardyard_server.changes.bus import Bus
from boardyard_server.database.engine import Lock, take_lock
from boardyard_server.dispatch import Task
from boardyard_server.experiments import service as experiments
from boardyard_server.experiments.tables import Experiment
from boardyard_server.imports import staging, uploads
from boardyard_server.imports.tables import Import, Upload
from boardyard_server.users.service import Caller
from boardyard_server.web.binary import BINARY_BODY, consume_body
from boardyard_server.web.dependencies import TheBackend, TheBus, TheCaller, Wait, need_owner
from boardyard_server.web.guard import API
from boardyard_server.web.idempotency import HEADER

router = APIRouter(prefix="/imports", tags=["imports"])
_JSON = "application/json"
_LABEL = r"^[^\x00-\x1f\x7f=]{1,200}=[^\x00-\x1f\x7f]{1,200}$"
_PENDING: dict[int | str, dict[str, Any]] = {202: {"model": PendingImport}}


class _Parameters(Options):
    file: Name = "upload"
    """The file's name, for messages and the run's conditions."""
    name: Name | None = None
    """Of the experiment; by default the file's."""
    label: list[Annotated[str, Field(pattern=_LABEL)]] = Field(default=[], max_length=100)
    """NAME=VALUE, for the experiment's history."""
    wait: Annotated[float, Query(ge=0, le=86_400)] = 3600
    """Seconds after which the answer is 202, if the lab is still at it."""


@router.post("", status_code=201, response_model=Results, responses=_PENDING, openapi_extra=BINARY_BODY)
async def import_file(
    request: Request, given: Annotated[_Parameters, Query()], backend: TheBackend, bus: TheBus, caller: TheCaller
) -> Response:
    """The body is the file, gzipped or not. Hanging up before the file has been read drops the import."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InputError("the body must be the file itself and not a form, as `curl --data-binary @FILE` sends it")
    if HEADER in request.headers:
        raise InputError(f"an upload takes no {HEADER}; with `wait=0` its answer comes at once, with the import's id")
    options = given.model_dump(include=set(Options.model_fields), exclude_defaults=True)
    about = {"name": given.name or given.file, "labels": dict(pair.split("=", 1) for pair in given.label)}
    upload = Upload(file=given.file, about=about, options=options, actor=caller.actor, address=caller.address)
    import_id = await consume_body(request, backend, partial(uploads.receive, backend, caller.id, upload))

    answer = asyncio.ensure_future(_outcome(backend, bus, import_id, given.wait, 201))
    hang_up = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait((answer, hang_up), return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    except ClientDisconnect, InputError:
        with suppress(NotFoundError):
            await run_in_threadpool(discard_import, import_id, backend, caller)
        raise
    finally:
        answer.cancel()
        hang_up.cancel()


@router.get("/{import_id}", response_model=Results, responses=_PENDING)
async def get_import(import_id: UUID, backend: TheBackend, bus: TheBus, wait: Wait = 0) -> Response:
    """Its results, or 422 with why its file was refused, or 202 while the lab is still at it."""
    return await _outcome(backend, bus, import_id, wait, 200)


async def _outcome(backend: Backend, bus: Bus, import_id: UUID, wait: float, status: int) -> Response:
    def is_over() -> bool:
        with backend.snapshot() as db:
            if (staged := db.get(Import, import_id)) is None:
                return experiments.progress(db, import_id).state.final
            if staged.problems:
                raise InputError([Problem(**problem) for problem in staged.problems])
            return False

    if await bus.poll(topics.experiment(import_id), is_over, bool, wait):
        document = await run_in_threadpool(experiments.results, backend, import_id)
        return StreamingResponse(document, status, media_type=_JSON)
    return Response(
        PendingImport(id=import_id).model_dump_json(), 202, {"Location": f"{API}/imports/{import_id}"}, _JSON
    )


@router.post("/staged", status_code=201)
def begin_import(body: StagingRequest, backend: TheBackend, caller: TheCaller) -> Staging:
    """Nothing of it shows before its commit."""
    backend.need_room(blobs=False)
    with backend.transaction() as db:
        take_lock(db, Lock.RECORD)
        if (staged := db.get(Import, body.id)) is None and db.get(Experiment, body.id) is None:
            staged = Import(id=body.id, owner_id=caller.id, attempts=[], expires_at=datetime.now(UTC))
            staging.renew(backend, staged)
            staging.restart(db, staged, body.files)
            db.add(staged)
        if not staged or staged.upload or (staged.owner_id, len(staged.attempts)) != (caller.id, body.files):
            raise InputError(f"the id {body.id} is taken; choose a new random one")
        return Staging(attempts=staged.attempts, lease=staging.lease(backend).total_seconds())


@router.post("/{import_id}/reports", status_code=204, openapi_extra=BINARY_BODY)
async def stage_reports(import_id: UUID, request: Request, backend: TheBackend, caller: TheCaller) -> None:
    """A batch of traces and compressed chunks, as the SDK sends it. It renews the lease."""
    frames = unpack_batch(await request.body())

    def store() -> None:
        with backend.snapshot() as db:
            _need_staged(db, import_id, caller)
        staging.stage(backend, import_id, frames)

    await run_in_threadpool(store)


@router.post("/{import_id}/commit")
def commit_import(import_id: UUID, body: ImportCommit, backend: TheBackend, caller: TheCaller) -> Progress:
    """Make the experiment. Calling it again changes nothing."""
    with backend.transaction() as db:
        if staged := db.get(Import, import_id, with_for_update=True):
            _need_staged(db, import_id, caller)
            staging.commit(backend, db, staged, body, caller)
        return experiments.progress(db, import_id)


@router.delete("/{import_id}", status_code=204)
def discard_import(import_id: UUID, backend: TheBackend, caller: TheCaller) -> None:
    """One that is not committed."""
    with backend.transaction() as db:
        staged = staging.lock(db, import_id)
        need_owner(caller, staged.owner_id)
        staging.discard(db, staged)
    backend.tasks.send(Task.COLLECT)


def _need_staged(db: Session, import_id: UUID, caller: Caller) -> None:
    if (staged := db.get(Import, import_id)) is None or staged.upload:
        raise NotFoundError(f"there is no staged import {import_id}; one whose sender falls silent is dropped")
    need_owner(caller, staged.owner_id)
