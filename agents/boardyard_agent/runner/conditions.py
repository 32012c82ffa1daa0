"""The conditions on a board with Linux, recorded around the measured command. What a board lacks is left out."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress

import numpy as np

from boardyard.errors import BoardyardError
from boardyard.traces.chunk import Array, Chunk, Times
from boardyard.traces.cutter import Cutter
from boardyard.wire.reports import OF_THE_BOARD, TraceSpec
from boardyard.wire.results import THROTTLED
from boardyard_agent.machines.kernel_log import Message, log_script, new_messages
from boardyard_agent.machines.processor import Processor, first_script
from boardyard_agent.machines.protocol import Machine
from boardyard_agent.machines.survey import Survey
from boardyard_agent.runner.intake import Intake
from boardyard_agent.runner.recorder import Recorder

SYSFS = "/sys"
PERIOD_SECONDS = 1.0
_RELEASE = "/proc/sys/kernel/osrelease"
_KERNEL = f'read -r v 2>/dev/null < {_RELEASE} || v=$(uname -r); echo "+\t{_RELEASE}\t$v"\n'
_PATIENCE_SECONDS = 10.0
_MARK_BYTES, _LOG_BYTES = 4096, 65536
_MESSAGES_KEPT, _MESSAGE_CHARACTERS = 60, 300


@asynccontextmanager
async def watch_conditions(machine: Machine, intake: Intake, recorder: Recorder) -> AsyncIterator[Callable[[], None]]:
    """It gives a call that lets the last look begin before the block is left."""
    before = await machine.ask(_KERNEL + first_script(SYSFS) + log_script(_MARK_BYTES))
    processor = Processor(SYSFS, before)
    release = Survey(before).text(_RELEASE)
    recorder.conditions(({"kernel": release} if release else {}) | processor.settings())
    traces = _Traces(processor, intake, recorder)
    ended = asyncio.Event()
    # The command does not wait for the first reading.
    following = asyncio.create_task(traces.follow(machine, ended))

    async def look_last() -> str | None:
        await ended.wait()
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await following
                return await machine.ask(processor.last_script() + log_script(_LOG_BYTES))
        except BoardyardError, TimeoutError:
            return None

    looking, after = asyncio.create_task(look_last()), ""
    try:
        yield ended.set
        ended.set()
        # Noted only here: where the board went down, the run's reason says so, however soon the look failed.
        if (answer := await looking) is None:
            recorder.note("The board did not answer after the command, so the run's conditions are incomplete.")
        after = answer or ""
        last = Survey(after)
        if any(file in last for file in processor.files):
            traces.add(np.array([time.monotonic_ns()]), np.array([list(map(last.number, processor.files))]))
    finally:
        following.cancel()
        looking.cancel()
        recorder.conditions(processor.extremes())
        _record_throttling(processor.throttling(after), recorder)
        _record_messages(new_messages(before, after), recorder)


class _Traces:
    """A run that is over before its second reading gets no traces; its conditions say all there is."""

    def __init__(self, processor: Processor, intake: Intake, recorder: Recorder) -> None:
        self._processor, self._source, self._recorder = processor, intake.source, recorder
        self._waiting: list[tuple[tuple[str, str], Chunk]] = []
        self._open: dict[tuple[str, str], Cutter] = {}
        self._first: int | None = None

    async def follow(self, machine: Machine, ended: asyncio.Event) -> None:
        if not self._processor.files:
            return
        try:
            async with machine.watch(self._processor.files, PERIOD_SECONDS) as watch:
                while not ended.is_set():
                    with suppress(TimeoutError):
                        await asyncio.wait_for(ended.wait(), PERIOD_SECONDS)
                    self.add(*await watch.read())
                self.add(*await watch.read())
        except BoardyardError as error:
            self._recorder.note(f"Temperature and frequency were not followed to the end: {str(error).rstrip('.')}.")

    def add(self, times: Times, readings: Array) -> None:
        if not len(times):
            return
        self._first = self._first or int(times[0])
        self._waiting += [(key, Chunk(values, times)) for key, values in self._processor.take(readings).items()]
        if times[-1] - self._first < PERIOD_SECONDS * 1e9:
            return
        for (name, unit), chunk in self._waiting:
            if (name, unit) not in self._open and len(chunk.present()):
                spec = TraceSpec(name=OF_THE_BOARD + name, unit=unit, source=self._source)
                self._open[name, unit] = self._recorder.open(spec)
            if trace := self._open.get((name, unit)):
                self._recorder.samples(trace, chunk)
        self._waiting.clear()


def _record_throttling(signs: Sequence[str] | None, recorder: Recorder) -> None:
    if signs is not None:
        recorder.conditions({THROTTLED: bool(signs)})
    if signs:
        recorder.note(f"The board was throttled: {'; '.join(signs)}.")


def _record_messages(messages: Sequence[Message] | None, recorder: Recorder) -> None:
    if messages is None:
        return
    texts = {f"kernel.log.{n:04}": message.text[:_MESSAGE_CHARACTERS] for n, message in enumerate(messages, 1)}
    kept = list(texts.items())
    del kept[_MESSAGES_KEPT // 2 : -_MESSAGES_KEPT // 2]
    recorder.conditions({"kernel.messages": len(messages), **dict(kept)})
    if error := next((message for message in messages if message.is_error), None):
        recorder.note(f"The kernel logged an error during the run: {error.text[:_MESSAGE_CHARACTERS]}")
