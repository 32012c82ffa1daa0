"""fio's latency logs (`write_lat_log`): `ms, latency, direction, block size[, offset, priority, issue time]`.

With `log_window_value=both`, a window's maximum follows its mean.
"""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import batched, dropwhile
from statistics import median

import numpy as np

from boardyard.readers.latency.traces import LATENCY, assumed_unit, pick, seconds
from boardyard.readers.lines import cut_off, head_lines, read_lines
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import HEAD_BYTES, SourceFile
from boardyard.traces.chunk import MAX_CLOCK, Chunk
from boardyard.wire.reports import TraceSpec

NAME = "fio"
OPTIONS = ("unit", "column")

_DIRECTIONS = ("read", "write", "trim")
_WINDOW_MAX = f"{LATENCY}.window_max"
_GAP, _WHOLE = r'[ "]*+[,;\t][ "]*+', "([0-9]{1,15})"
_REST = rf'(?:{_GAP}(?:0[xX])?[0-9a-fA-F]++){{0,3}}[\s",;]*'
_PLAIN = re.compile(rf'[ "]*{_WHOLE}{_GAP}{_WHOLE}{_GAP}([012]){_GAP}{_WHOLE}{_REST}')
_BOTH = re.compile(rf'[ "]*{_WHOLE}{_GAP}{_WHOLE}{_GAP}{_WHOLE}{_GAP}([012]){_GAP}(0){_REST}')
_OTHER_LOG = re.compile(r"_(bw|iops)(\.[0-9]+)?\.log\b[^/]*$")
_SINCE_EPOCH = 10**12  # ms
_LEAST_NANOSECONDS = 1000
_BATCH = 1 << 16


def _blank(text: str) -> bool:
    return text.strip('\t ",;')[:1] in ("", "#")


def _layout(head: bytes) -> tuple[re.Pattern[str], list[re.Match[str]]]:
    """The pattern of its rows, and the first rows. There are none if they follow a table's heading."""
    lines = [line for line in head_lines(head)[: -1 if len(head) == HEAD_BYTES else None] if not _blank(line)]
    rows = list(dropwhile(lambda line: not (_PLAIN.fullmatch(line) or _BOTH.fullmatch(line)), lines))
    titles = lines[: len(lines) - len(rows)]
    if any(len(re.findall(r"[^,;\t]*[^,;\s][^,;\t]*", title[:1000])) > 3 for title in titles):
        return _PLAIN, []
    plain, both = ([*filter(None, map(pattern.fullmatch, rows[:200]))] for pattern in (_PLAIN, _BOTH))
    pattern, found = (_BOTH, both) if len(both) > len(plain) else (_PLAIN, plain)
    return pattern, found if 2 * len(found) >= len(rows[:200]) else []


def recognises(head: bytes) -> bool:
    pattern, rows = _layout(head)
    return bool(rows) and (b", " in head or all(int(row[pattern.groups]) % 512 == 0 for row in rows))


def read(source: SourceFile, options: Options) -> Measurement:
    pattern, rows = _layout(source.head)
    if not rows:
        raise source.refusal(None, "it has no rows of a fio log: time, latency, direction, block size")
    if options.unit is None:
        if other := _OTHER_LOG.search(source.name):
            raise source.refusal(None, f"its name is that of fio's {other[1]} log; if it has latencies, give --unit ns")
        if (usual := median(int(row[2]) for row in rows)) < _LEAST_NANOSECONDS and "slat" not in source.name:
            raise source.refusal(
                None, f"a latency of {usual:g} is short for ns; give --unit us for fio 2, or --unit ns for fio 3"
            )
    names = [LATENCY, _WINDOW_MAX] if pattern is _BOTH else [LATENCY]
    measurement = Measurement([TraceSpec(name=name, unit="s") for name in names], iter(()), format="fio latency log")
    if options.unit is None:
        measurement.assumed.append(assumed_unit("nanoseconds (ns)", "as fio 3 writes them; fio 2 wrote us"))
    if not any(int(row[pattern.groups]) for row in rows):
        measurement.notes.append(
            "Its block sizes are 0, so each sample sums up a window (log_avg_msec), and is not one request. "
            "Percentiles and tails are those of the windows."
        )
    if _SINCE_EPOCH <= (first := int(rows[0][1])) < MAX_CLOCK / 1e6:
        measurement.started_at = datetime.fromtimestamp(first / 1000, UTC)
    measurement.chunks = _chunks(source, options, pattern, measurement)
    return measurement


def _rows(source: SourceFile, pattern: re.Pattern[str], notes: list[str]) -> Iterator[tuple[str, ...]]:
    begun = False
    for number, text, ended in read_lines(source):
        if found := pattern.fullmatch(text):
            begun = True
            yield found.groups()
        elif begun and not _blank(text):
            if ended:
                raise source.refusal(number, "the line is not whole numbers: time, latency, direction, block size")
            notes.append(cut_off(number))


def _chunks(
    source: SourceFile, options: Options, pattern: re.Pattern[str], measurement: Measurement
) -> Iterator[tuple[str, Chunk]]:
    wanted = options.column and _DIRECTIONS.index(pick(source, options.column.lower(), _DIRECTIONS, "direction"))
    counts, zero = np.zeros(len(_DIRECTIONS), np.int64), None
    for batch in batched(_rows(source, pattern, measurement.notes), _BATCH, strict=False):
        rows = np.array(batch, np.int64)
        if wanted is not None and not len(rows := rows[rows[:, -2] == wanted]):
            continue
        counts += np.bincount(rows[:, -2], minlength=len(counts))
        zero = int(rows[0, 0]) if zero is None else zero
        if np.abs(times := rows[:, 0] - zero).max() >= MAX_CLOCK // 10**6:
            raise source.refusal(None, "its times span more than a century")
        for column, trace in enumerate(measurement.traces, 1):
            values = seconds(source, rows[:, column].astype(np.float64), options.unit or "ns")
            yield trace.name, Chunk(values, times * 10**6)
    if zero is None:
        raise source.refusal(None, f"the log has no {options.column}s")
    held = [f"{name} ({count:,})" for name, count in zip(_DIRECTIONS, counts, strict=True) if count]
    choice = "; --column picks one" if len(held) > 1 else ""
    measurement.understood.append(f'"{LATENCY}" has the rows of {" and ".join(held)}{choice}.')
