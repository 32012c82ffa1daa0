"""cyclictest's verbose output: `thread: cycle: latency`, with each thread's cycles in bursts."""

import re
from collections.abc import Iterator
from itertools import batched

import numpy as np

from boardyard.readers.latency.traces import LATENCY, MOST_PARTS, assumed_unit, seconds
from boardyard.readers.lines import cut_off, head_lines, read_lines
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import MAX_CLOCK, Array, Chunk
from boardyard.wire.reports import TraceSpec

_CYCLE = re.compile(r" *([0-9]{1,8}): *([0-9]{1,15}): *(-?[0-9]{1,15})(?: +[0-9]+)?\s*")  # --smi adds a count
_INTERVAL = re.compile(r"\s*Thread ([0-9]{1,3}) Interval: ([0-9]{1,12})", re.IGNORECASE)
_WIDTH = 26
_DEFAULT_INTERVAL, _DEFAULT_DISTANCE = 1000, 500  # µs
_BATCH = 1 << 16
_MOST_WAITING = 1 << 20


def recognises(lines: list[str]) -> bool:
    return any(len(line) >= _WIDTH and line[8] == line[17] == ":" and _CYCLE.fullmatch(line) for line in lines)


def read(source: SourceFile, options: Options) -> Measurement:
    if options.column is not None and not (options.column.isdecimal() and len(options.column) < 4):
        raise source.refusal(None, "--column takes a thread's number, from 0")
    measurement = Measurement([TraceSpec(name=LATENCY, unit="s")], iter(()), format="cyclictest verbose output")
    first, distance = (1e6 / options.rate, 0) if options.rate else _intervals(head_lines(source.head))
    if options.rate is None:
        others = f" in thread 0, and {distance} us longer in each next one" if distance else ""
        measurement.assumed.append(f"A cycle takes {first:g} us{others}; --rate gives the cycles in a second.")
    if options.unit is None:
        measurement.assumed.append(assumed_unit("us", "as they are without cyclictest's -N"))
    measurement.chunks = _chunks(source, options, measurement, first, distance)
    return measurement


def _intervals(lines: list[str]) -> tuple[float, int]:
    """Thread 0's interval, and the step to the next thread's. cyclictest prints each with that step added."""
    shown = [int(found[2]) for found in map(_INTERVAL.match, lines) if found]
    if not shown:
        return _DEFAULT_INTERVAL, 0
    distance = max(shown[1] - shown[0], 0) if len(shown) > 1 else _DEFAULT_DISTANCE
    return shown[0] - distance if shown[0] > distance else max(shown[0], 1), distance * (len(shown) > 1)


def _cycles(source: SourceFile, notes: list[str]) -> Iterator[tuple[str, ...]]:
    begun = False
    for number, text, ended in read_lines(source):
        found = _CYCLE.fullmatch(text)
        if found and (ended or len(text) >= _WIDTH):
            begun = True
            yield found.groups()
        elif begun and not ended and text[:1] in " 0123456789":
            notes.append(cut_off(number))
        elif begun and text.lstrip()[:1].isdecimal() and ":" in text:
            raise source.refusal(number, 'the line is not "thread: cycle: latency"')


def _chunks(
    source: SourceFile, options: Options, measurement: Measurement, first: float, distance: int
) -> Iterator[tuple[str, Chunk]]:
    """In the order of time: a cycle waits until every thread has come as far."""
    waiting, reached, zero, count = np.empty((0, 2), np.int64), np.full(MOST_PARTS, -1), None, 0

    def chunk(rows: Array) -> tuple[str, Chunk]:
        return LATENCY, Chunk(seconds(source, rows[:, 1].astype(np.float64), options.unit or "us"), rows[:, 0] - zero)

    for batch in batched(_cycles(source, measurement.notes), _BATCH, strict=False):
        rows = np.array(batch, np.int64)
        if options.column is not None and not len(rows := rows[rows[:, 0] == int(options.column)]):
            continue
        times = rows[:, 1] * (first + rows[:, 0] * float(distance)) * 1000
        if rows[:, 0].max() >= MOST_PARTS or times.max() >= MAX_CLOCK:
            raise source.refusal(None, f"a thread's number is {MOST_PARTS} or more, or a cycle's is out of range")
        np.maximum.at(reached, rows[:, 0], times := np.rint(times).astype(np.int64))
        waiting, count = np.vstack((waiting, np.column_stack((times, rows[:, 2])))), count + len(rows)
        waiting = waiting[np.argsort(waiting[:, 0], kind="stable")]
        zero = int(waiting[0, 0]) if zero is None else zero
        due = max(int(waiting[:, 0].searchsorted(reached[reached >= 0].min())), len(waiting) - _MOST_WAITING)
        if due:
            yield chunk(waiting[:due])
            waiting = waiting[due:]
    if not count:
        raise source.refusal(None, "there are no cycles" + (f" of thread {options.column}" if options.column else ""))
    yield chunk(waiting)
    if (threads := int((reached >= 0).sum())) > 1:
        measurement.understood.append(f'"{LATENCY}" pools the {threads} threads; --column picks one by its number.')
