"""How far a figure can be trusted."""

from enum import StrEnum


class Source(StrEnum):
    """From strongest to weakest."""

    MEASURED = "measured"
    REPLAYED = "replayed"
    EMULATED = "emulated"
    MODELLED = "modelled"


_RANKS = {source: rank for rank, source in enumerate(Source)}


def weakest(*sources: Source) -> Source:
    """The source of a figure that is derived from figures with these sources."""
    return max(sources, key=_RANKS.__getitem__)
