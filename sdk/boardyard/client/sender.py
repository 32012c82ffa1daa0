"""Compressing and sending a recording's chunks in the background, a few batches at a time."""

import threading
from collections import defaultdict, deque
from functools import partial
from uuid import UUID

from boardyard.client.transport import Transport, patiently
from boardyard.traces.chunk import Chunk, Grid, Habit, encode
from boardyard.wire.reports import MAX_BATCH_BYTES, Report, Samples, pack_batch, pack_frame

_IN_FLIGHT = 3
_BATCH_BYTES = MAX_BATCH_BYTES // 2
"""Before compression. A request costs as much as a megabyte of samples, so batches are as large as can be."""
_WAITING_BYTES = (_IN_FLIGHT + 1) * _BATCH_BYTES
_FRAME_BYTES = 2000
"""More than a frame takes beside its samples."""
_PATIENCE = 3600
"""Seconds that the lab may be away."""


class Sender:
    def __init__(
        self, transport: Transport, attempt: UUID, path: str | None = None, patience: float = _PATIENCE
    ) -> None:
        self._transport, self._attempt, self._patience = transport, attempt, patience
        self._path = path or f"/recordings/{attempt}/reports"
        self._changed = threading.Condition()
        self._chunks: deque[tuple[Samples, Chunk]] = deque()
        self._habits: defaultdict[str, Habit] = defaultdict(Habit)
        self._unacknowledged = 0
        self._failure: Exception | None = None
        self._closed = False
        for _ in range(_IN_FLIGHT):
            threading.Thread(target=self._work, name="boardyard-sender", daemon=True).start()

    def send(self, *reports: Report) -> None:
        """Now, in the caller's thread, and so before whatever is put later. Any call renews the lease."""
        self._post([pack_frame(self._attempt, report) for report in reports])

    def _post(self, frames: list[bytes]) -> None:
        patiently(partial(self._transport.call, "POST", self._path, content=pack_batch(frames)), self._patience)

    def _frame(self, report: Samples, chunk: Chunk) -> bytes:
        return pack_frame(self._attempt, report, encode(chunk, quick=True, habit=self._habits[report.trace]))

    def put(self, chunks: list[tuple[Samples, Chunk]]) -> None:
        """It never waits, so that an interrupt does not lose a chunk that has its number. It keeps the arrays."""
        if chunks:
            with self._changed:
                self._chunks += chunks
                self._unacknowledged += sum(_weight(chunk) for _, chunk in chunks)
                self._changed.notify_all()

    def wait(self, *, drained: bool) -> None:
        """Until the lab has all that was put, or else enough of it. Raises what made sending fail."""
        most = 0 if drained else _WAITING_BYTES
        with self._changed:
            self._changed.wait_for(lambda: self._failure or self._unacknowledged <= most)
            if self._failure:
                raise self._failure

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._chunks)
                if self._closed:
                    return
                taken, weight = [], 0
                while self._chunks and weight + _weight(self._chunks[0][1]) <= _BATCH_BYTES:
                    taken.append(self._chunks.popleft())
                    weight += _weight(taken[-1][1])
            failure = None
            try:
                self._post([self._frame(report, chunk) for report, chunk in taken])
            except Exception as error:
                failure = error
            with self._changed:
                self._unacknowledged -= weight
                self._failure = self._failure or failure
                self._changed.notify_all()


def _weight(chunk: Chunk) -> int:
    return _FRAME_BYTES + chunk.codes.nbytes + (0 if isinstance(chunk.when, Grid) else chunk.when.nbytes)
