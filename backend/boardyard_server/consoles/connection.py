"""The server's side of a user's console."""

import asyncio
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from fastapi import WebSocket, WebSocketDisconnect
from pydantic import ValidationError
from sqlalchemy import exists, func, select
from sqlalchemy.exc import DataError
from starlette.concurrency import run_in_threadpool

from boardyard.documents.tree import quote
from boardyard.errors import BoardyardError, InputError
from boardyard.wire.holds import SAID, Attach, Ended, EndOfInput, Notice, Took, Window
from boardyard_server.audit.service import record
from boardyard_server.backend import Backend
from boardyard_server.boards.service import board_named
from boardyard_server.changes import topics
from boardyard_server.changes.bus import Bus
from boardyard_server.consoles.access import allowed_until, need_online
from boardyard_server.database.engine import OUTAGES, Lock, take_lock
from boardyard_server.holds.relay import Relay
from boardyard_server.holds.service import give_up, in_the_way, take
from boardyard_server.holds.tables import LIVE, Hold
from boardyard_server.users.service import Caller
from boardyard_server.web import sockets

_FIRST_MESSAGE_SECONDS = 30
_WARNING = timedelta(minutes=5)


class ConsoleConnection:
    def __init__(self, socket: WebSocket, backend: Backend, bus: Bus, caller: Caller, board: str) -> None:
        self._socket, self._backend, self._bus, self._caller, self._board = socket, backend, bus, caller, board
        self._hold: UUID | None = None

    async def serve(self) -> None:
        await self._socket.accept()
        ended = None
        try:
            await self._converse()
        except* WebSocketDisconnect, TimeoutError:
            pass
        except* BoardyardError as refusal:
            ended = Ended(reason=str(refusal.exceptions[0]), refused=self._hold is None)
        except* ValidationError, DataError:
            ended = Ended(reason="the lab cannot read a message of this console", refused=True)
        except* OUTAGES:
            ended = Ended(reason="the lab's database is not available")
        finally:
            with suppress(*OUTAGES):  # The hold is then not wanted any more within a lease's time.
                # A token's end both ends the console and cancels this task, which may be here by then.
                await asyncio.shield(run_in_threadpool(self._leave))
        await sockets.close(self._socket, ended)

    async def _converse(self) -> None:
        async with asyncio.timeout(_FIRST_MESSAGE_SECONDS):
            attach = Attach.model_validate_json(await sockets.receive(self._socket))
        hold_id, obstacle = await run_in_threadpool(self._open, attach)
        self._hold = hold_id
        if obstacle:
            await sockets.send(self._socket, Notice(text=f"Waiting for {obstacle} to end."))
        relay = Relay(self._backend, hold_id, of_agent=False)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._watch(hold_id))
            tasks.create_task(self._deliver(hold_id, relay))
            while True:
                message = await sockets.receive(self._socket)
                if isinstance(message, str) and not isinstance(SAID.validate_json(message), Window | Took | EndOfInput):
                    raise InputError("that is not for a user to say on a console")
                await run_in_threadpool(relay.put, message)

    async def _deliver(self, hold_id: UUID, relay: Relay) -> None:
        """A hold that is gone has had its last message, so that is asked before the messages are taken."""
        changed = {topics.hold(hold_id)}
        with self._bus.subscribe([relay.topic, *changed]) as changes:
            while True:
                over = topics.hold(hold_id) in changed and not await run_in_threadpool(self._exists, hold_id)
                for message in await run_in_threadpool(relay.take):
                    if isinstance(message, str) and isinstance(SAID.validate_json(message), Ended):
                        await run_in_threadpool(self._leave)  # first, since the user may open the next at once
                    await sockets.send(self._socket, message)
                if over:
                    await run_in_threadpool(self._renew, hold_id)  # which raises a better reason, if there is one
                    raise InputError("the lab lost the board's agent, or an admin took the board")
                changed = await changes.next(self._backend.settings.lease_seconds / 3) or {topics.hold(hold_id)}

    async def _watch(self, hold_id: UUID) -> None:
        """Apart from `_deliver`, so that a user who stops reading cannot outstay a reservation."""
        warned = False
        with self._bus.subscribe([topics.user(self._caller.id), topics.hold(hold_id)]) as changes:
            while True:
                left = await run_in_threadpool(self._renew, hold_id)
                if left <= _WARNING and not warned:
                    text = f"The console ends in {left.total_seconds():.0f} s, with your reservation or token."
                    with suppress(TimeoutError):
                        await asyncio.wait_for(sockets.send(self._socket, Notice(text=text)), 1)
                warned = left <= _WARNING
                await changes.next(min(left.total_seconds(), self._backend.settings.lease_seconds / 3))

    def _open(self, attach: Attach) -> tuple[UUID, str | None]:
        with self._backend.transaction() as db:
            take_lock(db, Lock.SCHEDULE)
            board = board_named(db, self._board)
            allowed_until(db, self._caller, board)
            need_online(db, board)
            live = Hold.kind == "console", Hold.wanted_until > func.clock_timestamp(), LIVE
            if db.scalar(select(exists().where(Hold.board == board.name, *live))):
                raise InputError(f"a console of {quote(board.name)} is open already, and a board has one at a time")
            record(db, self._caller, "board.console", board.name)
            hold = take(self._backend, db, "console", board, user_id=self._caller.id, attach=attach)
            return hold.id, in_the_way(db, board)

    def _renew(self, hold_id: UUID) -> timedelta:
        """How long the console may go on."""
        with self._backend.transaction() as db:
            board = board_named(db, self._board)
            end = allowed_until(db, self._caller, board)
            hold = db.get(Hold, hold_id, with_for_update=True)
            now: datetime = db.scalars(select(func.clock_timestamp())).one()
            if hold and hold.wanted_until and hold.wanted_until > now:
                hold.wanted_until = now + self._backend.lease
                if not hold.taken and in_the_way(db, board):
                    hold.lease_until = hold.wanted_until
            return end - now

    def _exists(self, hold_id: UUID) -> bool:
        with self._backend.snapshot() as db:
            return bool(db.scalar(select(exists().where(Hold.id == hold_id, LIVE))))

    def _leave(self) -> None:
        if self._hold:
            with self._backend.transaction() as db:
                give_up(db, Hold.id == self._hold)
            Relay(self._backend, self._hold, of_agent=False).take()
