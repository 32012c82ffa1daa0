"""Handing work to Celery without waiting for it, or for its broker."""

import logging
import queue
import threading
import time
from collections.abc import Iterable
from enum import StrEnum
from itertools import batched
from uuid import UUID

lazy from celery import Celery

log = logging.getLogger(__name__)
SETTLED_AT_ONCE = 100
_GATHER_SECONDS_EACH, _GATHER_SECONDS = 0.05, 0.4
"""The more attempts have just ended, the longer the next wait to share a message and the worker's transactions."""


class Task(StrEnum):
    SETTLE = "settle"
    MERGE = "merge"
    BUILD = "build"
    IMPORT = "import"
    COLLECT = "collect"
    SWEEP = "sweep"
    DELIVER = "deliver"
    SUBMIT_TIMED = "submit_timed"


type Call = tuple[Task, tuple[str | int, ...]]


def celery_app(broker_url: str) -> Celery:
    app = Celery("boardyard", broker=broker_url)
    app.conf.update(
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
    )
    return app


class Dispatcher:
    """A task that is lost on the way costs only time: PostgreSQL knows of the work, and the sweep finds it."""

    def __init__(self, broker_url: str) -> None:
        self._broker_url = broker_url
        self._waiting: queue.SimpleQueue[Call | None] = queue.SimpleQueue()

    def start(self) -> None:
        threading.Thread(target=self._publish, name="dispatcher", daemon=True).start()

    def stop(self) -> None:
        self._waiting.put(None)

    def send(self, task: Task, *arguments: str | int) -> None:
        self._waiting.put((task, arguments))

    def settle(self, attempts: Iterable[UUID]) -> None:
        self.send(Task.SETTLE, *map(str, attempts))

    def _publish(self) -> None:
        app = celery_app(self._broker_url)
        while True:
            waiting = [self._waiting.get()]
            waiting += [self._waiting.get() for _ in range(self._waiting.qsize())]
            calls = _combined(filter(None, waiting))
            for task, arguments in calls:
                try:
                    app.send_task(task.value, arguments, retry=False)
                except Exception as error:
                    log.warning("the broker did not take a %s task, which the sweep will find: %s", task, error)
            if None in waiting:
                return
            attempts = sum(len(arguments) for task, arguments in calls if task is Task.SETTLE)
            time.sleep(min(attempts * _GATHER_SECONDS_EACH, _GATHER_SECONDS))


def _combined(calls: Iterable[Call]) -> list[Call]:
    """Each call once, and few tasks for all attempts."""
    distinct = dict.fromkeys(calls)
    attempts = dict.fromkeys(one for task, arguments in distinct if task is Task.SETTLE for one in arguments)
    settling: list[Call] = [(Task.SETTLE, some) for some in batched(attempts, SETTLED_AT_ONCE, strict=False)]
    return settling + [call for call in distinct if call[0] is not Task.SETTLE]
