"""Bodies of plain bytes."""

from collections.abc import Callable, Generator, Iterator, Mapping
from typing import Any
from urllib.parse import quote

import anyio.from_thread
import anyio.to_thread
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from boardyard_server.backend import Backend

BINARY = "application/octet-stream"
_CONTENT = {BINARY: {"schema": {"type": "string", "format": "binary"}}}
BINARY_BODY = {"requestBody": {"required": True, "content": _CONTENT}}
BINARY_ANSWER: dict[int | str, dict[str, Any]] = {200: {"content": _CONTENT}}


def download_headers(name: str) -> dict[str, str]:
    """What holds a user's text is always a download, and never a page of this origin."""
    escaped = quote(name, safe="")
    plain = f'filename="{name}"; ' if escaped == name else ""  # curl reads only this form
    return {
        "Content-Disposition": f"attachment; {plain}filename*=UTF-8''{escaped}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }


async def consume_body[T](request: Request, backend: Backend, consume: Callable[[Iterator[bytes]], T]) -> T:
    """Hand a body that is bound for the blob store to `consume`, piece by piece."""
    body = request.stream()

    async def next_piece() -> bytes | None:
        return await anext(body, None)

    def pieces() -> Iterator[bytes]:
        backend.need_room(int(request.headers.get("content-length", 0)), database=False)
        yield from iter(lambda: anyio.from_thread.run(next_piece), None)

    # An upload lasts as long as its sender likes, so it does not take one of the threads that requests share.
    return await anyio.to_thread.run_sync(consume, pieces(), limiter=anyio.CapacityLimiter(1))


class ClosingResponse(StreamingResponse):
    """Closes its generator when the reader goes away, so that a connection that it holds is given back at once."""

    def __init__(self, pieces: Generator[bytes], headers: Mapping[str, str], media_type: str = BINARY) -> None:
        super().__init__(pieces, media_type=media_type, headers=headers)
        self._pieces = pieces

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            await run_in_threadpool(self._pieces.close)
