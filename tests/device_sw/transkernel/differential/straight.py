"""Random straight-line code, whose addresses stay in a set's window whatever the operands are."""

from itertools import accumulate
from random import Random

from transkernel.machine import LR, PC, SP

from . import encodings
from .patterns import ALWAYS, Encoding

DATA_SIZE, MIDDLE = 512, 224  # `base` points at the middle of the data.

_CHOICES = [
    *(each for each in encodings.ARITHMETIC if not each.name.startswith("jump-")),
    *encodings.SINGLE,
    *(encodings.MULTIPLE, encodings.STREX, encodings.SWAP, encodings.MRS, *encodings.MSR, *encodings.EFFECTLESS[:3]),
]
_WEIGHTS = list(accumulate(each.weight for each in _CHOICES))


class Straight:
    def __init__(self, chance: Random, frame: int) -> None:
        self.chance = chance
        self.frame = frame  # how many bytes at SP are data
        self.base = chance.randrange(13)
        self.kept = frozenset({self.base})  # registers that nothing may write
        self.lr_is_data = True
        self.words: list[int] = []
        self.subjects: list[int] = []
        self.removable: list[int] = []
        self._last_condition = ALWAYS

    def emit(self, *words: int) -> None:
        self.words += words

    def free(self) -> list[int]:
        return [number for number in range(13) if number not in self.kept]

    def register(self) -> int:
        return self.chance.choice(self.free())

    def instructions(self, count: int) -> None:
        """Conditions come in runs, as IT blocks need."""
        chance = self.chance
        if not self.lr_is_data and LR not in self.kept and chance.random() < 0.3:
            self.emit(0xE1A0E000 | self.register())
            self.lr_is_data = True
        for encoding in chance.choices(_CHOICES, cum_weights=_WEIGHTS, k=count):
            if self._last_condition != ALWAYS and chance.random() < 0.6:
                self._last_condition ^= chance.random() < 0.3
            else:
                self._last_condition = chance.randrange(14) if chance.random() < 0.15 else ALWAYS
            self.instruction(encoding, self._last_condition)

    def instruction(self, encoding: Encoding, condition: int) -> None:
        written = self.free() + [LR] * self.lr_is_data
        read = [*range(14), PC, *[LR] * self.lr_is_data]
        if encoding is encodings.STREX:
            self._exchange_exclusively()
        elif encoding.access:
            self._access(encoding, condition, read, written)
        elif (word := encoding.draw(self.chance, read, written, {"c": condition})) is not None:
            self._subject(word, removable=encoding is not encodings.MRS)
            if encoding is encodings.MRS:  # An application's other bits are UNKNOWN: bfc them.
                self.emit(*[word & 0xF000F000 | clearing for clearing in (0x07CF001F, 0x07DA0A1F)])

    def _access(self, encoding: Encoding, condition: int, read: list[int], written: list[int]) -> None:
        chance = self.chance
        base, index = chance.sample(self.free(), 2)
        fixed = {"c": condition, "n": base, "m": index, "j": chance.randrange(8)}
        fixed["r"] = sum(1 << number for number in set(chance.choices(written, k=chance.randint(1, 8))))
        if "y" in encoding.places:
            fixed["y"] = chance.randrange(3)
            fixed["i"] = chance.randrange(32 if fixed["y"] else 3)
        elif encoding.name == "word-immediate":
            fixed["i"] = chance.randrange(128) & chance.choice((-1, -4))
        if "i" in encoding.places and "m" not in encoding.places and chance.random() < 0.5:
            fixed |= {"n": self.base, "P": 1, "W": 0}
            if self.frame >= 8 and chance.random() < 0.5:
                offset = chance.randrange(self.frame - 7) & -4
                fixed |= {"n": SP, "U": 1, "j": offset >> 4, "i": offset & (15 if "j" in encoding.places else -1)}
        if encoding.name == "dual-immediate" and "i" not in fixed:
            fixed["i"] = 4 * chance.randrange(4)
        if encoding.name.startswith("dual"):
            written = [number for number in written if number + 1 in written]
        word = encoding.draw(chance, read, written, fixed) if written else None
        if word is None:
            return
        access = encoding.access(encoding.fields(word))
        if access.base == base:
            self._point(base, access.alignment)
        if access.index is not None:
            self.emit(0xE2000000 | self.register() << 16 | index << 12 | 31 & -access.alignment)
        self._subject(word)

    def _exchange_exclusively(self) -> None:
        """With a retry, since a fallback between the two loses the reservation."""
        pairs = [number for number in self.free() if number % 2 == 0 and number + 1 in self.free()]
        value, size = self.chance.choice(pairs), self.chance.randrange(4) << 21
        base, status = self.chance.sample([each for each in self.free() if each not in (value, value + 1)], 2)
        self._point(base, 8)
        self._subject(0xE1900F9F | size | base << 16 | value << 12, removable=False)
        self.emit(0xE2800001 | value << 16 | value << 12)
        self._subject(0xE1800F90 | size | base << 16 | status << 12 | value, removable=False)
        self.emit(0xE3500000 | status << 16, 0x1AFFFFFA)

    def _point(self, register: int, alignment: int) -> None:
        self.emit(0xE2000000 | self.register() << 16 | register << 12 | 63 & -alignment)
        self.emit(0xE0800000 | self.base << 16 | register << 12 | register)

    def _subject(self, word: int, *, removable: bool = True) -> None:
        self.removable += [len(self.words)] * removable
        self.subjects.append(word)
        self.emit(word)
