"""Tells the instructions in a kernel's text from the data among them.

A zImage has no mapping symbols. So a word is an instruction unless the code shows it to be data, whether or not it
decodes, and whether or not a branch leads to it. Data that this misses is taken for instructions, and counts against
the translator where it is refused.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from transkernel.kernel import Kernel

LITERAL, JUMP_TABLE, FUNCTION_TABLE, PADDING = "literals", "jump tables", "tables of functions", "padding"
_NEAR = 1 << 16
"""A table of jumps leads to its own function."""


@dataclass
class Text:
    runs: list[range] = field(default_factory=list)
    """The addresses of instructions that follow each other in one function."""
    data: Counter[str] = field(default_factory=Counter)
    """How many words there are of each kind."""


def read_text(kernel: Kernel) -> Text:
    text, starts = Text(), {symbol.address for symbol in kernel.symbols}
    for section in kernel.text:
        words = memoryview(kernel.read(section.start, len(section) // 4 * 4)).cast("I").tolist()
        data = find_data(words, section, starts)
        text.data.update(data.values())
        cuts = sorted({*data, *((at - section.start) // 4 for at in starts if at in section), 0, len(words)})
        for first, end in pairwise(cuts):
            if (first := first + (first in data)) < end:
                text.runs.append(range(section.start + 4 * first, section.start + 4 * end, 4))
    return text


def find_data(words: list[int], section: range, functions: set[int]) -> dict[int, str]:
    """The kind of each word of data, by its index. A word that is known to be data is not read as an instruction."""
    data: dict[int, str] = {}
    for index, word in enumerate(words):
        if index in data:
            continue
        if word == 0:  # `andeq r0, r0, r0`, which no compiler emits
            data[index] = PADDING
        elif (
            word in functions and len([each for each in words[max(index - 1, 0) : index + 2] if each in functions]) > 1
        ):
            data[index] = FUNCTION_TABLE
        elif word & 0x000F0000 == 0x000F0000 and word >> 28 != 15:  # based on the PC
            if word & 0x0FFFFFF0 == 0x079FF100:  # ldr pc, [pc, rm, lsl #2]
                entry = index + 2
                while entry < len(words) and words[entry] in section and abs(words[entry] - section[4 * index]) < _NEAR:
                    data[entry] = JUMP_TABLE
                    entry += 1
            for offset in _loaded(word, words[index + 1 : index + 2]):
                if 0 <= (target := index + 2 + offset // 4) < len(words):
                    data[target] = LITERAL
    return data


def _loaded(word: int, following: list[int]) -> range:
    """The offsets from the PC of the words that an instruction loads."""
    sign = 1 if word & 1 << 23 else -1
    if word & 0x0F300000 == 0x05100000:  # ldr, ldrb
        offset, size = sign * (word & 0xFFF), 4
    elif word & 0x0F600090 == 0x01400090 and (word & 0x00100060 > 0x00100000 or word & 0x00100060 == 0x40):
        offset, size = sign * (word >> 4 & 0xF0 | word & 15), 4 if word & 1 << 20 else 8  # ldrh, ldrsb, ldrsh; ldrd
    elif word & 0x0FF00000 == 0x02800000 and any(_loads_pair(each, word >> 12 & 15) for each in following):
        rotation = word >> 7 & 30  # adr, for a pair that ldrd can't reach from the PC
        offset, size = ((word & 0xFF) * 0x1_0000_0001 >> rotation) & 0xFFFF_FFFF, 8
    else:
        return range(0)
    return range(offset, offset + size, 4)


def _loads_pair(word: int, base: int) -> bool:
    return word & 0x0FFF0FFF == 0x01C000D0 | base << 16
