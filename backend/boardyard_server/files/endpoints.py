from functools import partial

import anyio.to_thread
from fastapi import APIRouter, Request
from fastapi.responses import StreamingResponse
from sqlalchemy import exists, select

from boardyard.errors import NotFoundError
from boardyard.wire.base import Sha256
from boardyard.wire.lab import Upload
from boardyard_server.backend import Backend
from boardyard_server.builds.tables import BuiltFile, ExperimentBuild
from boardyard_server.files import service
from boardyard_server.files.tables import StoredFile, WorkloadFile
from boardyard_server.files.uploaders import note_upload
from boardyard_server.runs.tables import Attempt, Run
from boardyard_server.users.service import Kind
from boardyard_server.web.binary import BINARY, BINARY_ANSWER, BINARY_BODY, consume_body, download_headers
from boardyard_server.web.dependencies import TheBackend, TheCaller

router = APIRouter(tags=["files"])


@router.post("/files", status_code=201, openapi_extra=BINARY_BODY)
async def upload_file(request: Request, backend: TheBackend, caller: TheCaller) -> Upload:
    """The body is the file's content. One that no experiment uses is deleted after a day."""
    upload = await consume_body(request, backend, partial(service.store, backend))
    if caller.kind is Kind.AGENT:
        await anyio.to_thread.run_sync(note_upload, backend, caller.id, upload.sha256)
    return upload


@router.post("/files/missing")
def missing_files(hashes: list[Sha256], backend: TheBackend) -> list[str]:
    """Which of these have to be uploaded."""
    with backend.transaction() as db:
        return sorted(set(hashes) - service.hold(db, hashes).keys())


@router.get("/files/{sha256}", responses=BINARY_ANSWER, response_class=StreamingResponse)
def download_file(sha256: Sha256, backend: TheBackend, caller: TheCaller) -> StreamingResponse:
    query = select(StoredFile).where(StoredFile.sha256 == sha256)
    if caller.kind is Kind.AGENT:
        theirs = (
            select(Run.experiment_id).join(Attempt).where(Attempt.agent_id == caller.id, Attempt.ended_at.is_(None))
        )
        given = exists().where(WorkloadFile.sha256 == sha256, WorkloadFile.experiment_id.in_(theirs))
        built = exists().where(
            BuiltFile.sha256 == sha256,
            BuiltFile.build_id == ExperimentBuild.build_id,
            ExperimentBuild.experiment_id.in_(theirs),
        )
        query = query.where(given | built)
    with backend.snapshot() as db:
        if (file := db.scalar(query)) is None:
            raise NotFoundError(f"there is no file {sha256}")
    return attachment(backend, file, sha256)


def attachment(backend: Backend, file: StoredFile, name: str) -> StreamingResponse:
    headers = download_headers(name) | {"Content-Length": str(file.size)}
    return StreamingResponse(backend.blobs.stream(file.blob), media_type=BINARY, headers=headers)
