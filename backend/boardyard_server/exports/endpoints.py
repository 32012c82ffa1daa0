from collections.abc import Generator
from contextlib import closing
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from boardyard.wire.exports import ExportFormat, ExportOptions
from boardyard_server.exports import service
from boardyard_server.exports.formats import FORMATS
from boardyard_server.web.binary import ClosingResponse, download_headers
from boardyard_server.web.dependencies import TheBackend

router = APIRouter(tags=["exports"])
Options = Annotated[ExportOptions, Query()]
_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {one.media_type: {} for one in FORMATS}}}


@router.get("/export-formats")
async def list_export_formats() -> list[ExportFormat]:
    return [
        ExportFormat(name=one.name, suffixes=[*one.suffixes], of_experiment=bool(one.experiment), of_run=bool(one.run))
        for one in FORMATS
    ]


@router.get("/experiments/{experiment_id}/export", responses=_FILE, response_class=StreamingResponse)
def export_experiment(experiment_id: UUID, options: Options, backend: TheBackend) -> StreamingResponse:
    """The experiment as a file; by default its runs as CSV. `X-Format` names the format."""
    return _download(service.of_experiment(backend, experiment_id, options))


@router.get("/runs/{run_id}/export", responses=_FILE, response_class=StreamingResponse)
def export_run(run_id: UUID, options: Options, backend: TheBackend) -> StreamingResponse:
    """The run as a file; by default its main trace as CSV. `X-Format` names the format."""
    return _download(service.of_run(backend, run_id, options))


def _download(export: service.Export) -> StreamingResponse:
    """A later failure ends the connection before the body's last chunk, which every HTTP client notices."""

    def pieces() -> Generator[bytes]:
        with closing(export.pieces):
            first = next(export.pieces, b"")
            yield b""
            yield first
            yield from export.pieces

    started = pieces()
    next(started)  # so that an error is still an answer of its own
    headers = download_headers(export.name) | {"X-Format": export.format.name}
    return ClosingResponse(started, headers, export.format.media_type)
