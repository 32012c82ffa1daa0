"""An experiment that a lab has."""

import math
import time
from collections.abc import Iterator
from functools import partial
from typing import Self
from uuid import UUID

lazy import polars

from boardyard.client.answers import Answerable
from boardyard.client.exports import Exportable
from boardyard.client.logs import read_log
from boardyard.client.pages import items
from boardyard.client.transport import LONG_POLL, RESTART_SECONDS, Transport, as_id, patiently
from boardyard.wire.base import State
lazy from boardyard.client.table import table_of
lazy from boardyard.wire.plots import PlotData, PlotEntry
lazy from boardyard.wire.queue import QueueEntry
lazy from boardyard.wire.reproducing import Differences
lazy from boardyard.wire.results import BuildStatus, Progress, Results, RunResult

_BUILD_POLL = 1
_PAUSE = 0.1
"""Between two looks at a sweep that is under way, which would otherwise cost the lab two calls for each run."""


class Submission(Answerable, Exportable):
    def __init__(self, transport: Transport, experiment_id: UUID) -> None:
        self._transport, self._path = transport, f"/experiments/{experiment_id}"
        self.id = str(experiment_id)

    def progress(self) -> Progress:
        return self._progress(-1, 0)

    def _progress(self, after: int, wait: float) -> Progress:
        answer = self._transport.get(f"{self._path}/progress", after=after, wait=wait)
        return Progress.model_validate_json(answer.content)

    def watch(self, timeout: float | None = None, every: float | None = None) -> Iterator[Progress]:
        """Its progress now and as it changes, until it is over. Raises `TimeoutError` after `timeout` seconds.

        With `every`, it also comes again after that many seconds without a change.
        """
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        seen = self.progress()
        yield seen
        while not seen.state.final:
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError(f"the experiment {self.id} is still {seen.state} after {timeout} s")
            if seen.state is State.RUNNING and seen.counts[State.QUEUED]:
                time.sleep(min(left, _PAUSE))
            version, wait = seen.version, min(left, LONG_POLL, every or LONG_POLL)
            seen = patiently(partial(self._progress, version, wait), min(left, RESTART_SECONDS))
            if every or seen.version != version:
                yield seen

    def wait(self, timeout: float | None = None) -> Self:
        """Until every run is over, whether it passed or not."""
        for _ in self.watch(timeout):
            pass
        return self

    def queue(self) -> list[QueueEntry]:
        """Why its runs wait: one entry for each lane in which some do."""
        return list(items(self._transport, f"{self._path}/queue", QueueEntry))

    def runs(self, limit: int | None = None, *, state: str | None = None, board: str | None = None) -> list[RunResult]:
        """In the order of the results."""
        return list(items(self._transport, f"{self._path}/runs", RunResult, limit, state=state, board=board))

    def builds(self) -> list[BuildStatus]:
        """Of its built-in workload: one for each architecture of the boards that could take its runs."""
        return list(map(BuildStatus.model_validate, self._transport.get(f"{self._path}/builds").json()))

    def build_log(self, build: BuildStatus, follow: bool = False) -> Iterator[bytes]:
        """What is there now or, with `follow`, all of it as it comes, until the build or the experiment is over."""
        for block in read_log(self._transport, f"/builds/{build.id}/log", _BUILD_POLL if follow else 0):
            if block:
                yield block
            elif follow and patiently(self.progress, RESTART_SECONDS).state.final:
                return

    def results(self, *, runs: bool = True) -> Results:
        """Without `runs`, it has the state and the checks, and lists no runs."""
        return Results.model_validate_json(self._transport.get(self._path, runs=runs).content)

    def document(self) -> bytes:
        """The results as the lab's own JSON, with any fields that this client does not know."""
        return self._transport.get(self._path).content

    def table(self, conditions: bool = False, warmup: bool = False) -> polars.DataFrame:
        """One row a run, in the order of the grid; warm-up runs only with `warmup`. See `boardyard.client.table`."""
        return table_of(self._transport.get(self._path).json()["runs"], conditions, warmup)

    def plots(self) -> list[PlotEntry]:
        """Those of its file, or else the lab's choice. `export("one.pdf", plot=1)` draws one."""
        return list(map(PlotEntry.model_validate, self._transport.get(f"{self._path}/plots").json()))

    def plot(self, number: int) -> PlotData:
        """What a plot shows, as numbers. The first is 1."""
        return PlotData.model_validate_json(self._transport.get(f"{self._path}/plots/{number}").content)

    def rerun(self, *, key: str | None = None) -> Self:
        """A new experiment with the same files, inputs, builds, order and seed. `key` is as for `Lab.submit`."""
        answer = self._transport.post_once(f"{self._path}/rerun", "", key)
        return type(self)(self._transport, UUID(answer.json()["id"]))

    def differences(self, against: UUID | str | None = None) -> Differences:
        """The conditions in which its runs differ from those of its original, or of any other experiment."""
        other = None if against is None else str(as_id(against, "an experiment"))
        return Differences.model_validate_json(self._transport.get(f"{self._path}/differences", against=other).content)

    def cancel(self) -> Progress:
        return Progress.model_validate_json(self._transport.call("POST", f"{self._path}/cancel").content)

    def delete(self) -> None:
        """With its runs, traces, logs and artifacts, for good."""
        self._transport.call("DELETE", self._path)
