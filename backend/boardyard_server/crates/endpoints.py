import threading
from collections.abc import Iterator

from fastapi import APIRouter, Request, Response

from boardyard.wire.reproducing import ImportedCrate
from boardyard_server.crates.scratch import scratch_file
from boardyard_server.web.binary import BINARY_BODY, consume_body
from boardyard_server.web.dependencies import TheBackend, TheCaller
lazy from boardyard_server.crates.loading import import_crate

router = APIRouter(tags=["experiments"])
_AT_ONCE = threading.BoundedSemaphore(2)
"""It bounds the memory and the connections that imports take."""


@router.post("/crates", status_code=201, openapi_extra=BINARY_BODY, responses={200: {"model": ImportedCrate}})
async def upload_crate(request: Request, response: Response, backend: TheBackend, caller: TheCaller) -> ImportedCrate:
    """The body is a zip that a lab exported as `crate`. The answer is 200 if this lab has the experiment already."""

    def take(pieces: Iterator[bytes]) -> ImportedCrate:
        with scratch_file(backend) as file:  # a zip is read from its end
            for piece in pieces:
                backend.need_room(len(piece), database=False)
                file.write(piece)
            with _AT_ONCE:
                return import_crate(backend, file, caller)

    imported = await consume_body(request, backend, take)
    response.status_code = 201 if imported.created else 200
    return imported
