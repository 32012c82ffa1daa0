"""Reading what the SQL function `pack_figures` writes. All numbers are big-endian.

A run's head names two legends, each a JSON list. Its layout has `[name, unit, source, scope]` for each of its
cells. Its setting has `[role, board, throttled, architecture, kind, meter, tags]` for each of its roles.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard.errors import BoardyardError
from boardyard.sources import Source
from boardyard_server.analysis.figures.columns import Coded, Column, Ints, Kind
from boardyard_server.scheduler.fleet import LIKE

VERSION = 1
HEAD = np.dtype(
    [
        ("version", ">i2"),
        ("id", "V16"),
        *((name, ">i8") for name in ("number", "point", "repeat", "lane", "layout", "setting")),
    ]
)
CELL = np.dtype([("value", ">f8"), ("marks", ">u4")])
"""The marks are the coverage in billionths, and above that two flags."""
_WHOLE, _CLIPPED, _UNRESOLVED = 10**9, 1 << 30, 1 << 31
NO_CELL = np.array([(np.nan, _WHOLE)], CELL).tobytes()


def heads_of(data: bytes) -> NDArray[np.void]:
    heads = np.frombuffer(data, HEAD)
    if (heads["version"] != VERSION).any():
        raise BoardyardError("a later release of Boardyard stored these figures; upgrade this server")
    return heads


def pack(metrics: Mapping[str, Mapping[str, Any]]) -> tuple[list[Any], bytes]:
    """The layout and the cells of a run that the database has not packed: a warm-up, or one that did not pass."""
    layout, cells = [], []
    for name, one in metrics.items():
        flags = _CLIPPED * bool(one.get("clipped")) | _UNRESOLVED * bool(one.get("unresolved"))
        layout.append((name, one["unit"], one["source"], one.get("scope")))
        cells.append((one["value"], round(min(max(one.get("coverage", 1), 0), 1) * _WHOLE) | flags))
    return layout, np.array(cells, CELL).tobytes()


class Part(NamedTuple):
    """One role's entry in a setting."""

    role: str
    board: str | None
    throttled: bool = False
    architecture: str | None = None
    kind: str | None = None
    meter: str | None = None
    tags: list[str] | None = None

    @property
    def board_type(self) -> str:
        """In words, what `scheduler.fleet.likeness` tells apart."""
        tags = [tag for tag in self.tags or () if tag.startswith(LIKE)] or self.tags or ()
        words = dict.fromkeys(filter(None, (self.kind, self.architecture, *sorted(tags))))
        return " ".join([*words, *([f"meter:{self.meter}"] if self.meter else [])])


def board_type(parts: Sequence[Part]) -> str | None:
    return ", ".join(f"{one.role}: {one.board_type}" if one.role else one.board_type for one in parts) or None


class Cells:
    """The metrics of an experiment's runs, one run after another, from which columns are cut when they are wanted."""

    def __init__(self, cells: NDArray[np.void], starts: Ints, layout: Ints, layouts: Iterable[list[Any]]) -> None:
        """The last of `cells` is `NO_CELL`. Run `i` has those from `starts[i]` on, as `layouts[layout[i]]` says."""
        self._cells, self._starts, self._layout, self._count = cells, starts, layout, 0
        self.places: dict[str, list[tuple[int, int, Kind]]] = {}
        for entries in layouts:
            for place, (name, unit, source, scope) in enumerate(entries):
                self.places.setdefault(name, []).append((self._count, place, Kind(unit, Source(source), scope)))
            self._count += 1

    def column(self, name: str) -> Column:
        offsets = np.full(self._count, -1)
        kinds: list[Kind | None] = [None] * self._count
        for layout, place, kind in self.places.get(name, ()):
            offsets[layout], kinds[layout] = place, kind
        offset = offsets[self._layout]
        # NumPy gathers plain bytes several times faster than records.
        chosen = self._cells.view(f"V{CELL.itemsize}").take(np.where(offset < 0, -1, self._starts + offset)).view(CELL)
        marks = chosen["marks"].astype(np.uint32)
        return Column(
            values=chosen["value"].astype(np.float64),
            kind=Coded.of(self._layout, kinds),
            coverage=(marks & (_CLIPPED - 1)) / _WHOLE,
            clipped=marks & _CLIPPED > 0,
            unresolved=marks & _UNRESOLVED > 0,
        )
