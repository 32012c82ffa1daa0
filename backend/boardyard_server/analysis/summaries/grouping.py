"""Which runs go together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boardyard.experiment.grid import BOARD
from boardyard.wire.summaries import Params
from boardyard_server.analysis.figures.columns import Figures, Ints
from boardyard_server.analysis.figures.selecting import axis


@dataclass(frozen=True)
class Groups:
    figures: Figures
    of: Ints
    """Each run's group."""
    params: list[Params]
    """Each group's value on every axis that is not pooled."""
    by: list[str]
    pooled: list[str]
    fixed: Params

    def __len__(self) -> int:
        return len(self.params)

    def part(self, start: int, stop: int) -> Groups:
        if start == 0 and stop >= len(self):
            return self
        rows = np.flatnonzero((self.of >= start) & (self.of < stop))
        part = self.figures.take(rows), self.of[rows] - start, self.params[start:stop]
        return Groups(*part, self.by, self.pooled, self.fixed)


def group(figures: Figures, by: Sequence[str] | None = None) -> Groups:
    """In the order of the grid. Without `by` each point is a group, and the board axis is never pooled."""
    axes = figures.axes | {name: axis(figures, name) for name in by or ()}
    varying = [name for name, values in axes.items() if len(values.distinct()) > 1]
    lanes = [BOARD] if figures.board_axis else []
    keys = [name for name in dict.fromkeys([*lanes, *(axes if by is None else by)]) if name in varying]
    code = np.zeros(len(figures), np.int64)
    for name in keys:
        if code.max(initial=0) >= 1 << 40:
            code = np.unique(code, return_inverse=True)[1]
        code = code * len(axes[name].values) + axes[name].codes
    _, first, of = np.unique(code, return_index=True, return_inverse=True)
    # A parameter that changes only in step with the keys, as rules of `include` can make it, tells nothing apart.
    pooled = [name for name in varying if (axes[name].codes[first][of] != axes[name].codes).any()]
    kept = {
        name: [one.values[at] for at in one.codes[first].tolist()] for name, one in axes.items() if name not in pooled
    }
    params = [{name: values[place] for name, values in kept.items()} for place in range(len(first))]
    fixed = {name: values[0] for name, values in kept.items() if values and name not in varying}
    return Groups(figures, of, params, [*dict.fromkeys(n for n in (*keys, *varying) if n in kept)], pooled, fixed)
