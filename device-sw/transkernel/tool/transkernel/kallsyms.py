"""The table of symbols that a 32-bit Linux 4.20 to 6.18 keeps in its own image."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from transkernel.errors import TranskernelError

_DIGITS = b"".join(b"%d\0" % digit for digit in range(10))
"""A character that names use is its own token."""
_TOKENS = 256
_MARKED = 256
"""A marker gives the place of each so-manyth name."""
_LONGEST_NAME = 512
_FEWEST_MARKERS = 8


@dataclass(frozen=True, slots=True)
class Symbol:
    address: int
    kind: str
    """As `nm` has it: t, T, W ..."""
    name: str


def read_symbols(image: bytes) -> list[Symbol]:
    """In the order of their addresses."""
    words = memoryview(image)[: len(image) // 4 * 4].cast("I")
    for tokens, start, end in _token_tables(image):
        for count_at in _counts(words, start // 4):
            if not (names := _names(image, 4 * count_at + 4, words[count_at], tokens)):
                continue
            # The offsets, and then their base, come before all else until Linux 6.4, and after all else since.
            for first in (count_at - 1 - len(names), end // 4):
                *offsets, base = words[max(first, 0) : first + len(names) + 1].tolist() or [0]
                if len(offsets) == len(names) and base and offsets[0] == 0 and offsets == sorted(offsets):
                    return [Symbol(base + at, name[0], name[1:]) for at, name in zip(offsets, names, strict=True)]
    raise TranskernelError("no table of symbols was found; this needs Linux 4.20 to 6.18 with KALLSYMS")


def _token_tables(image: bytes) -> Iterator[tuple[list[str], int, int]]:
    """The tokens, where they start, and where the index that follows them ends."""
    for digits in re.finditer(_DIGITS, image):
        later = image[digits.start() : digits.start() + 8192].split(b"\0")[: _TOKENS - ord("0")]
        index_at = (digits.start() + sum(len(token) + 1 for token in later) + 3) // 4 * 4
        if index_at + 2 * _TOKENS > len(image):
            continue
        index = struct.unpack_from(f"<{_TOKENS}H", image, index_at)
        start = digits.start() - index[ord("0")]
        tokens = image[start:index_at].split(b"\0")[:_TOKENS]
        if index == tuple(accumulate((len(token) + 1 for token in tokens[:-1]), initial=0)):
            yield [token.decode("latin-1") for token in tokens], start, index_at + 2 * _TOKENS


def _counts(words: memoryview, before: int) -> Iterator[int]:
    """The words that may be the number of symbols, which the names follow, and then the markers."""
    for first in range(before - 1, 0, -1):
        if words[first]:
            continue
        last = first
        while last + 1 < before and _MARKED <= words[last + 1] - words[last] <= _MARKED * _LONGEST_NAME:
            last += 1
        if last - first >= _FEWEST_MARKERS:
            latest = first - words[last] // 4
            for at in range(latest, max(latest - _MARKED * _LONGEST_NAME // 4, 0), -1):
                if (words[at] - 1) // _MARKED == last - first:
                    yield at
            return


def _names(image: bytes, at: int, count: int, tokens: list[str]) -> list[str] | None:
    """Each with its kind in front. None if these are not names."""
    names = []
    for _ in range(count):
        length, at = image[at], at + 1
        if length & 0x80:
            length, at = length & 0x7F | image[at] << 7, at + 1
        name = image[at : at + length].decode("latin-1").translate(tokens)
        at += length
        if not name[:1].isalpha() or at + 2 > len(image):
            return None
        names.append(name)
    return names
