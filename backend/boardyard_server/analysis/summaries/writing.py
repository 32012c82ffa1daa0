"""An answer's JSON, sent a metric at a time while the next ones are worked out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from threading import Thread
from typing import Any

import numpy as np
from pydantic_core import to_json

_AT_ONCE = 3


@cache
def import_scipy_meanwhile() -> None:
    """A process's first answer would otherwise wait a quarter of a second for it, after waiting for PostgreSQL."""
    Thread(target=import_module, args=["scipy.special"]).start()


def document(
    head: Mapping[str, Any], metrics: Sequence[str], series_of: Callable[[str], Iterator[dict[str, Any]]]
) -> Iterator[bytes]:
    """`head`, with the `series` of each metric. NumPy lets other threads run while it sorts."""

    def written(metric: str) -> list[bytes]:
        return [to_json(one, inf_nan_mode="null", fallback=np.ndarray.tolist) for one in series_of(metric)]

    yield to_json(head)[:-1] + b',"series":['
    comma = b""
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        for pieces in threads.map(written, metrics, buffersize=2 * _AT_ONCE):
            if pieces:
                yield comma + b",".join(pieces)
                comma = b","
    yield b"]}"
