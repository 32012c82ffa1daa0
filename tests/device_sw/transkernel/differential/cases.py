"""A test case: a little guest code, and many sets of operands to run it on, each with a window of memory."""

import functools
from dataclasses import dataclass, field
from random import Random

import numpy as np
from numpy.typing import NDArray

from .patterns import ALWAYS

# Both are constants that an instruction can hold, and where Unicorn's M3 stores quickly.
TEXT, WINDOWS = 0x4100_0000, 0x4800_0000
TEXT_SIZE, WINDOWS_SIZE, SPARE_STACK = 0x5000, 1 << 20, 0x4000  # The spare stack is under the windows.
CODE = TEXT + 0x2000
PADS, PAD_COUNT, PAD_SIZE = TEXT + 0x8000, 8, 64
"""A run ends at a pad, which is out of a literal's reach. The last is Thumb code."""
THUMB_PAD = PADS + (PAD_COUNT - 1) * PAD_SIZE | 1
CACHES = (0x0010_0000, 0x2010_0000)  # near the translator, and out of a branch's reach
APSR = 16  # the column after the registers
NOP = 0xE320F000

type Words = NDArray[np.uint32]


@dataclass
class Case:
    name: str
    text: Words  # from TEXT
    start: int
    length: int  # in words
    states: Words  # a row for each set: r0 to r15, and APSR
    window: int  # bytes
    memory: NDArray[np.uint8]  # from WINDOWS
    windows: NDArray[np.intp]  # the number of each set's window
    subjects: list[int]  # the words under test
    stack_start: int | None = None  # in a window. With it, all from there up to SP is dead, and the rest is the stack.
    writes_text: bool = False
    removable: list[int] = field(default_factory=list)  # indices in `text` where a nop would do as well
    data: set[int] = field(default_factory=set)  # indices in `text` that hold no instruction

    def keep(self, sets: NDArray[np.bool] | list[int]) -> None:
        self.states, self.windows = self.states[sets], self.windows[sets]

    @property
    def window_starts(self) -> NDArray[np.intp]:
        return WINDOWS + self.windows * self.window


def branch(source: int, target: int, condition: int = ALWAYS, *, link: bool = False) -> int:
    return condition << 28 | 0x0A000000 | link << 24 | (target - source - 8) >> 2 & 0xFFFFFF


def move_wide(register: int, value: int, condition: int = ALWAYS) -> list[int]:
    halves = ((0x03000000, value & 0xFFFF), (0x03400000, value >> 16))
    return [condition << 28 | base | half >> 12 << 16 | register << 12 | half & 0xFFF for base, half in halves]


def operands(chance: Random, count: int) -> Words:
    """Random words, over half of them at an edge of a word, a half, a byte or a shift."""
    pool = _pool()
    start = chance.randrange(len(pool) - count)
    return pool[start : start + count].copy()


def random_states(chance: Random, count: int) -> Words:
    states = operands(chance, count * 17).reshape(count, 17)
    states[::8, :15] = states[::8, :1]  # Equal operands, and then opposite ones, which give Z.
    states[::16, 0:15:2] = -states[::16, 0:15:2]
    flags = (np.arange(count, dtype=np.uint32) * 7 + chance.getrandbits(5)) << 27  # each of the 32 in turn
    states[:, APSR] = flags | _uniform(chance, count) & 0x000F0000
    return states


def generator(chance: Random) -> np.random.Generator:
    return np.random.default_rng(chance.getrandbits(64))


def _uniform(chance: Random, count: int) -> Words:
    return np.frombuffer(chance.randbytes(4 * count), np.uint32)


@functools.cache
def _pool() -> Words:
    size = 1 << 20
    random = np.random.default_rng(0)
    powers = np.uint32(1) << random.integers(0, 32, size, np.uint32)
    kinds = [
        random.choice(np.array([0, 1, 2, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1, 2**32 - 2], np.uint32), size),
        random.choice(np.array([0, 1, 0x7FFF, 0x8000, 0xFFFF, 0x7F, 0x80], np.uint16), 2 * size).view(np.uint32),
        random.choice(np.array([0, 1, 0x7F, 0x80, 0xFF, 31, 32, 33, 64], np.uint8), 4 * size).view(np.uint32),
        random.integers(0, 40, size, np.uint32),
        (powers - random.integers(0, 2, size, np.uint32)) ^ -random.integers(0, 2, size, np.uint32),
        *[random.integers(0, 2**32, size, np.uint32)] * 3,
    ]
    pool = np.choose(random.integers(0, len(kinds), size), kinds)
    for cache in CACHES:  # A fallback would rewrite a word that is exactly a return address.
        pool[(pool - np.uint32(cache) < 1 << 20) & (pool & 1 == 1)] ^= 1
    return pool
