"""Single rows with a wrong time. The way there and back would count as time that passed."""

from collections.abc import Iterable, Iterator

import numpy as np

from boardyard.traces.chunk import Times


def in_line[T](blocks: Iterable[tuple[Times, T]], notes: list[str]) -> Iterator[tuple[Times, T]]:
    """A row that does not lie between its two neighbours, though they are in order, gets the nearer one's time."""
    count, before = 0, np.empty(0, np.int64)
    pending = iter(blocks)
    block = next(pending, None)
    while block:
        (times, values), block = block, next(pending, None)
        joined = np.concatenate((before, times, block[0][:1] if block else times[:0]))
        first, before = len(before), times[-1:].copy()
        if (joined[1:] < joined[:-1]).any():
            left, own, right = joined[:-2], joined[1:-1], joined[2:]
            placed = np.where(left < right, np.clip(own, left, right), own)
            count += int((placed != own).sum())
            own[:] = placed
            times = joined[first : first + len(times)]
        yield times, values
    if count:
        notes.append(f"Single rows whose time is out of line, which get their neighbour's: {count:,}.")
