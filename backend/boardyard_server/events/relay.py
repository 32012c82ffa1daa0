"""What follows from events: verdicts, events' numbers, webhooks' deliveries, and the release of chained experiments.

Every API process does this when something is published, and the sweep does in case none is up.
"""

import asyncio
import logging

from boardyard_server.analysis.checks.service import conclude_due
from boardyard_server.backend import Backend
from boardyard_server.chains.service import release_due
from boardyard_server.changes import topics
from boardyard_server.changes.bus import Bus
from boardyard_server.database.engine import OUTAGES
from boardyard_server.dispatch import Task
from boardyard_server.events.log import BATCH, give_numbers
from boardyard_server.webhooks.deliveries import enqueue

log = logging.getLogger(__name__)
_GATHER_SECONDS = 0.1
"""A busy lab's events share a pass, and a pass does not compete with the start of the run that caused it."""
_RETRY_SECONDS = 1


def relay(backend: Backend) -> bool:
    """Whether it made deliveries."""
    conclude_due(backend)
    more, to_deliver = True, False
    while more:
        with backend.transaction() as db:
            numbers = give_numbers(db)
            to_deliver |= bool(numbers) and enqueue(db, numbers)
        more = len(numbers) == BATCH
    release_due(backend)
    return to_deliver


async def run_relay(backend: Backend, bus: Bus) -> None:
    with bus.subscribe([topics.PUBLISHED]) as changes:
        while True:
            await asyncio.sleep(_GATHER_SECONDS)
            await changes.next(0)
            seconds = None
            try:
                if await asyncio.to_thread(relay, backend):
                    backend.tasks.send(Task.DELIVER)
            except Exception as error:
                log.warning("events were not relayed: %s", error, exc_info=not isinstance(error, OUTAGES))
                seconds = _RETRY_SECONDS
            await changes.next(seconds)
