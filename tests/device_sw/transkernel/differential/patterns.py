"""An encoding as the architecture's manual draws it, and random words that fit it."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from types import SimpleNamespace as Fields

from transkernel.machine import LR, PC, SP

ALWAYS = 14
WRITTEN, READ = "dht", "nmsav"  # The letters of registers. `t` is loaded or stored, and `v` is only stored.
EVERY_REGISTER = range(16)


@dataclass(frozen=True)
class Access:
    """Where an instruction reaches: `size` bytes at `base`, plus or minus an offset if `before`."""

    base: int
    size: int
    alignment: int = 1
    loads: Sequence[int] = ()  # the registers, in the order of their addresses
    constant: int = 0
    index: int | None = None
    shift: tuple[int, int] = (0, 0)  # the index's, as encoded: type and amount
    add: bool = True
    before: bool = True


class Encoding:
    """`pattern` has a character for each bit, from bit 31: 0, 1, or its field's letter. `c` is the condition.

    `defined` leaves out what is UNPREDICTABLE or another instruction. The PC is no operand unless `pc` has its letter.
    """

    def __init__(
        self,
        name: str,
        pattern: str,
        defined: Callable[[Fields], object] = lambda _: True,
        *,
        pc: str = "",
        access: Callable[[Fields], Access] | None = None,
        weight: int = 1,
    ) -> None:
        self.name, self.access, self.weight, self._defined, self._pc = name, access, weight, defined, pc
        bits = pattern.replace(" ", "")
        assert len(bits) == 32, name
        self._value = int("".join(bit if bit in "01" else "0" for bit in bits), 2)
        self._mask = int("".join("1" if bit in "01" else "0" for bit in bits), 2)
        self.places: dict[str, tuple[int, int]] = {}
        position = 32
        for letter, run in itertools.groupby(bits):
            width = len(list(run))
            position -= width
            if letter not in "01":
                assert letter not in self.places, name
                self.places[letter] = position, width
        self._no_pc = [letter for letter in self.places if letter in WRITTEN + READ and letter not in pc]

    def fields(self, word: int) -> Fields:
        return Fields(**{letter: word >> at & (1 << width) - 1 for letter, (at, width) in self.places.items()})

    def replace(self, word: int, letter: str, value: int) -> int:
        at, width = self.places[letter]
        return word & ~((1 << width) - 1 << at) | value << at

    def holds(self, word: int) -> bool:
        if word & self._mask != self._value or ("c" in self.places and word >> 28 == 15):
            return False
        fields = self.fields(word)
        return all(getattr(fields, letter) != PC for letter in self._no_pc) and bool(self._defined(fields))

    def draw(
        self,
        chance: Random,
        read: Sequence[int] = EVERY_REGISTER,
        written: Sequence[int] = EVERY_REGISTER,
        fixed: Mapping[str, int] = {},
    ) -> int | None:
        """A defined word, or None if the limits seem to allow none. Registers often overlap, or are special."""
        for _ in range(200):
            word, taken = self._value, [SP, LR, PC]
            for letter, (at, width) in self.places.items():
                if letter in fixed:
                    value = fixed[letter]
                elif letter == "c":
                    value = ALWAYS if chance.random() < 0.5 else chance.randrange(14)
                elif letter in WRITTEN + READ:
                    allowed = written if letter in WRITTEN else read
                    value = chance.choice(taken if chance.random() < 0.3 else range(8 << chance.getrandbits(1)))
                    if value not in allowed:
                        value = chance.choice(allowed)
                    taken += (value, value, value)
                else:
                    value = _number(chance, width)
                word |= value << at
            if self.holds(word):
                return word
        return None


def _number(chance: Random, width: int) -> int:
    """Half are uniform. The rest are short, or at a power of two, where encodings of the host begin and end."""
    kind = chance.random()
    if width <= 4 or kind < 0.5:
        return chance.getrandbits(width)
    bits = chance.randint(0, width)
    if kind < 0.8:
        return chance.getrandbits(bits) & chance.choice((-1, -4))
    return (1 << bits) - chance.choice((0, 0, 1, 1, 2, 4)) & (1 << width) - 1
