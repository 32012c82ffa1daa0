"""A POST that is sent again with the same `Idempotency-Key` is not done again: it gets the first one's answer."""

import json
import logging
from datetime import UTC, datetime

from sqlalchemy import update
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from boardyard_server.backend import Backend
from boardyard_server.changes import topics
from boardyard_server.database.engine import OUTAGES
from boardyard_server.web.errors import answer, refusal
from boardyard_server.web.guard import API, cookie_name
from boardyard_server.web.keys import CLAIM, Claim, UsedKey

log = logging.getLogger(__name__)
HEADER = "Idempotency-Key"
LONGEST_KEY = 255
UPLOADS = (f"{API}/files", f"{API}/imports", f"{API}/crates")
"""These are too large to hold. A file is stored under its hash, so it needs no key."""
_LARGEST_ANSWER = 1 << 20
_ANSWER_SECONDS = 10
"""How long after its commit a request's answer may still be on its way."""
_REPLAYED = {"Idempotent-Replayed": "true"}


class Idempotency:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or scope["path"] in UPLOADS or not scope["state"].get("caller"):
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        if (key := request.headers.get(HEADER)) is None:
            return await self._app(scope, receive, send)
        if not 0 < len(key) <= LONGEST_KEY:
            return await refusal(422, f"an {HEADER} has 1 to {LONGEST_KEY} characters")(scope, receive, send)
        try:
            claim = _claim(request, key, await request.body())
            earlier = await _earlier_answer(request, claim)
        except (HTTPException, ClientDisconnect, *OUTAGES) as error:
            earlier = answer(error)
        if earlier:
            return await earlier(scope, receive, send)
        token = CLAIM.set(claim)
        try:
            exchange = _Exchange(request, await request.body(), claim, send)
            await self._app(scope, exchange.receive, exchange.send)
        finally:
            CLAIM.reset(token)


def _claim(request: Request, key: str, body: bytes) -> Claim:
    scheme, _, credential = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        credential = request.cookies.get(cookie_name(request), "")
    target = json.dumps([request.scope["path"], request.scope["query_string"].hex()]).encode()
    return Claim.of(request.state.backend.engine, request.state.caller.id, key, credential.strip(), target + body)


async def _earlier_answer(request: Request, claim: Claim) -> Response | None:
    def look() -> UsedKey | None:
        with request.state.backend.snapshot() as db:
            used: UsedKey | None = db.get(UsedKey, claim.digest)
            return used

    if (used := await run_in_threadpool(look)) is None:
        return None
    if used.fingerprint != claim.fingerprint:
        return refusal(422, f"this {HEADER} was used for another request, or with another token; choose a new one")
    if not used.answered:
        left = _ANSWER_SECONDS - (datetime.now(UTC) - used.created_at).total_seconds()
        used = await request.state.bus.poll(claim.topic, look, lambda seen: not seen or seen.answered, left) or used
    if used.answer is not None:
        head, _, body = claim.unseal(used.answer).partition(b"\n")
        status, headers = json.loads(head)
        return Response(body, status, dict(headers) | _REPLAYED)
    if used.location:
        return RedirectResponse(API + used.location, 303, _REPLAYED)
    return refusal(409, f"the request with this {HEADER} was carried out, at least in part, and its answer is not kept")


class _Exchange:
    """Gives the application the body that was read, and keeps its answer."""

    def __init__(self, request: Request, body: bytes, claim: Claim, send: Send) -> None:
        self._request, self._claim, self._send = request, claim, send
        self._unread: bytes | None = body
        self._kept: bytes | None = None
        self._superseded = False

    async def receive(self) -> Message:
        if self._unread is None:
            return await self._request.receive()
        body, self._unread = self._unread, None
        return {"type": "http.request", "body": body}

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            await self._start(message)
        elif self._kept is not None:
            self._kept += message.get("body", b"")
            if len(self._kept) > _LARGEST_ANSWER:
                self._kept = None
        if self._superseded:
            return
        if self._claim.written and message["type"] == "http.response.body" and not message.get("more_body"):
            await run_in_threadpool(self._store, self._request.state.backend)
        await self._send(message)

    async def _start(self, message: Message) -> None:
        status = message["status"]
        if status >= 400 and not self._claim.written:
            # The cause may be a twin that committed meanwhile, and whose answer is then the right one.
            try:
                twins = await _earlier_answer(self._request, self._claim)
            except OUTAGES as error:
                twins = answer(error)
            if twins:
                self._superseded = True
                await twins(self._request.scope, self.receive, self._send)
        elif status < 500:
            headers = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in message["headers"]]
            self._kept = json.dumps([status, headers]).encode() + b"\n"

    def _store(self, backend: Backend) -> None:
        claim = self._claim
        sealed = None if self._kept is None else claim.seal(self._kept)
        try:
            with backend.transaction() as db:
                this = update(UsedKey).where(UsedKey.digest == claim.digest)
                db.execute(this.values(answered=True, answer=sealed, location=claim.location))
                topics.announce(db, claim.topic)
        except OUTAGES as error:
            log.warning("an answer was sent, and not kept for a repeat: %s", error)
