"""A run that a lab has."""

from collections.abc import Iterator
from urllib.parse import quote
from uuid import UUID

from boardyard.client.exports import Exportable
from boardyard.client.logs import read_log
from boardyard.client.transport import LONG_POLL, Transport
from boardyard.errors import NotFoundError
lazy from boardyard.client.trace import Trace
lazy from boardyard.wire.results import RunDetail
lazy from boardyard.wire.traces import TraceInfo


class Run(Exportable):
    def __init__(self, transport: Transport, run_id: UUID) -> None:
        self._transport, self._path = transport, f"/runs/{run_id}"
        self.id = str(run_id)

    def detail(self) -> RunDetail:
        return RunDetail.model_validate_json(self._transport.get(self._path).content)

    def cancel(self) -> None:
        self._transport.call("POST", f"{self._path}/cancel")

    def log(self, follow: bool = False, role: str | None = None, attempt: UUID | None = None) -> Iterator[bytes]:
        """What is there now or, with `follow`, all of it as it comes. Of roles, the first is the default.

        `attempt` is the id of one of its `earlier_attempts`.
        """
        which = {name: str(value) for name, value in (("role", role), ("attempt", attempt)) if value is not None}
        return filter(None, read_log(self._transport, f"{self._path}/log", LONG_POLL if follow else 0, **which))

    def artifact(self, path: str) -> Iterator[bytes]:
        with self._transport.stream("GET", f"{self._path}/artifacts/{quote(path, safe='')}") as answer:
            yield from answer.iter_bytes()

    def traces(self) -> list[TraceInfo]:
        return list(map(TraceInfo.model_validate, self._transport.get(f"{self._path}/traces").json()))

    def trace(self, name: str) -> Trace:
        if not (found := self._transport.get(f"{self._path}/traces", name=name).json()):
            names = ", ".join(info.name for info in self.traces()[:20]) or "none"
            raise NotFoundError(f'the run has no trace "{name}"; it has {names}')
        return Trace(self._transport, self._path, TraceInfo.model_validate(found[0]))
