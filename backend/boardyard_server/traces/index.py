"""What the store works out about each chunk, so that most questions need not decode it."""

import math
from dataclasses import dataclass

import numpy as np

from boardyard.errors import InputError
from boardyard.traces.chunk import CLIPPED, MAX_CLOCK, Array, Chunk, Grid
from boardyard_server.traces import cells
from boardyard_server.traces.sketch import sketch_of
from boardyard_server.traces.trapezoids import segments, unbroken_area

TIERS = 4
"""A chunk's cells are kept at this many levels, each with an eighth of the cells of the one before."""
SAMPLES_PER_CELL = 512
"""At least, in the finest tier. A view that is finer than a chunk's cells therefore decodes at most about twice
this many samples for each point that it returns, however the samples are spaced."""
EVENTS_PER_CELL = 256
"""Fewer, because an event takes longer to decode."""
NO_LEVEL = 127
DATA, SKETCH = 0, TIERS + 1
"""A chunk's parts are numbered: its data, the cells of each tier, its sketch."""

ENTRY = np.dtype(
    [
        ("sequence", "<i8"),
        ("start", "<i8"),  # the earliest sample
        ("stop", "<i8"),  # the end of the latest sample's period; for events, 1 ns after the latest
        ("period", "<f8"),  # 0 for events
        ("end_times", "<i8", 2),  # of the first and the last sample
        ("end_values", "<f8", 2),  # NaN if missing
        ("min", "<f8"),
        ("max", "<f8"),
        ("sum", "<f8"),
        ("integral", "<f8"),  # unscaled value × ns
        ("covered", "<f8"),  # ns
        ("elapsed", "<f8"),  # ns, gaps included and steps back left out
        ("count", "<u4"),
        ("missing", "<u4"),
        ("gaps", "<u4"),
        ("clipped", "<u4"),
        ("steps_back", "<u4"),
        ("levels", "i1", TIERS),
        ("sizes", "<u4", TIERS + 1),  # of the data and of each tier's cells
        ("offsets", "<u8", TIERS + 1),  # of the same, in a sealed blob
    ]
)


@dataclass(frozen=True)
class Indexed:
    entry: Array
    """One `ENTRY`, as an array of length 1."""
    parts: list[bytes]

    @property
    def complete(self) -> bool:
        return len(self.parts) > SKETCH


def index(sequence: int, data: bytes, chunk: Chunk, *, complete: bool) -> Indexed:
    """`data` is the chunk, encoded. Without `complete` there are no cells and no sketch."""
    entries = np.zeros(1, ENTRY)
    entry = entries[0]
    entry["sequence"] = sequence
    entry["levels"] = NO_LEVEL
    lost = chunk.missing()
    present = chunk.codes if lost is None else chunk.codes[~lost]
    entry["count"], entry["missing"] = len(present), len(chunk) - len(present)
    entry["end_values"] = chunk.codes[0], chunk.codes[-1]
    if lost is not None:
        entry["end_values"][lost[[0, -1]]] = np.nan
        entry["gaps"] = np.count_nonzero(lost[1:] & ~lost[:-1]) + lost[0]
    if chunk.flags is not None:
        entry["clipped"] = np.count_nonzero(chunk.flags & CLIPPED)
    _place_in_time(entry, chunk)

    parts = [data]
    if complete:
        levels, tiers = _tiers(cells.in_time_order(chunk))
        entry["levels"] = levels
        parts += [*(tier.tobytes() for tier in tiers), sketch_of(present).tobytes()]
        lows, highs, addends = tiers[-1]["min"], tiers[-1]["max"], tiers[-1]["sum"]
    else:
        lows = highs = addends = present
    entry["min"] = np.fmin.reduce(lows) if len(present) else np.nan
    entry["max"] = np.fmax.reduce(highs) if len(present) else np.nan
    with np.errstate(over="ignore", invalid="ignore"):
        entry["sum"] = addends.sum(dtype=np.float64)
        if isinstance(chunk.when, Grid):
            entry["integral"] = entry["sum"] * chunk.when.period
    entry["sizes"][: len(parts)] = [len(part) for part in parts[:SKETCH]]
    return Indexed(entries, parts)


def _place_in_time(entry: np.void, chunk: Chunk) -> None:
    when, count = chunk.when, len(chunk)
    if isinstance(when, Grid):
        start, last, stop = when.times(np.array([0, count - 1, count]))
        entry["start"], entry["stop"], entry["end_times"] = start, stop, (start, last)
        entry["period"], entry["elapsed"] = when.period, when.period * count
        entry["covered"] = when.period * entry["count"]
        return
    start, latest = int(when.min()), int(when.max())
    if max(-start, latest) >= MAX_CLOCK:
        raise InputError("the chunk's times are out of range")
    entry["start"], entry["stop"], entry["end_times"] = start, latest + 1, (when[0], when[-1])
    steps = np.diff(when)
    entry["steps_back"] = np.count_nonzero(steps < 0)
    entry["elapsed"] = steps.sum(where=steps > 0, dtype=np.float64) if entry["steps_back"] else latest - start
    if entry["steps_back"] or entry["missing"]:
        areas, lengths = segments(when, chunk.floats())
        entry["integral"], entry["covered"] = areas.sum(), lengths.sum()
    else:
        entry["integral"], entry["covered"] = unbroken_area(steps, chunk.codes), latest - start


def _tiers(chunk: Chunk) -> tuple[list[int], list[Array]]:
    most = max(len(chunk) // (SAMPLES_PER_CELL if isinstance(chunk.when, Grid) else EVENTS_PER_CELL), 2)
    if isinstance(chunk.when, Grid):
        level = min(math.ceil(math.log2(chunk.when.period * SAMPLES_PER_CELL)), 62)
    else:
        level = cells.finest_level(chunk.when, most)
    levels, tiers = [level], [cells.cells_of(chunk, 1 << level)]
    while len(tiers) < TIERS:
        most = max(most // 8, 2)
        finer = tiers[-1]
        dropped = cells.finest_level(finer["key"], most + 1)
        levels.append(levels[-1] + dropped)
        tiers.append(cells.merge(finer, finer["key"] >> dropped, cells.CELL))
    return levels, tiers
