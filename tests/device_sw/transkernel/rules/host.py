"""The rules and the encoder, built for this host."""

import ctypes
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import capstone

from transkernel.decoded import Decoded
from transkernel.machine import LR, PC

from ..decode.spelling import TRANSLATOR
from ..differential.encodings import BRANCH, ENCODINGS, EXCHANGE

ADDRESS, STATE = 0x8000, 0x30000  # of the guest's instruction, and of `struct tk_rule_state`
STACKED = 17
GENERAL = (*range(13), LR)
THUMB = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)

_NUMBERS = "word address state dead_registers dead_flags target room translated full rule_class count halfwords"


class Translation(ctypes.Structure):
    _fields_ = [*((name, ctypes.c_uint32) for name in _NUMBERS.split()), ("code", ctypes.c_uint16 * 256)]

    @property
    def content(self) -> bytes:
        return bytes(self.code)[: 2 * self.halfwords]

    @property
    def lines(self) -> list[str]:
        return [f"{name} {rest}".strip() for _, _, name, rest in THUMB.disasm_lite(self.content, 0)]

    def describe(self) -> str:
        given = f"dead registers {self.dead_registers:#x} and flags {self.dead_flags:#x}, target {self.target}"
        return f"{self.word:#010x} ({given}): {'; '.join(self.lines)}"


@dataclass(frozen=True)
class Rules:
    library: ctypes.CDLL

    @classmethod
    def build(cls, folder: Path) -> Rules:
        sources = [path for names in ("decode*.c", "thumb*.c", "rules/*.c") for path in TRANSLATOR.glob(names)]
        sources.append(Path(__file__).with_name("shim.c"))
        options = ("-std=c2x", "-shared", "-fPIC", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")
        subprocess.run(["cc", *options, f"-I{TRANSLATOR}", *sources, "-o", folder / "rules.so"], check=True)
        return cls(ctypes.CDLL(folder / "rules.so"))

    def decode(self, word: int) -> Decoded:
        self.library.tk_decode(ctypes.c_uint32(word), ctypes.byref(decoded := Decoded()))
        return decoded

    def translate(
        self, word: int, dead_registers: int = 0, dead_flags: int = 0, target: int = PC, room: int = 256
    ) -> Translation:
        translation = Translation(word, ADDRESS, STATE, dead_registers, dead_flags, target, room)
        self.library.translate(ctypes.byref(translation))
        return translation

    def sample(self, chance: Random, each: int, names: list[str] | None = None) -> Iterator[Translation]:
        """Instructions of each encoding, with any registers and flags dead, and the PC sent anywhere."""
        for encoding in (ENCODINGS[name] for name in names or ENCODINGS):
            for _ in range(0 if encoding in (BRANCH, EXCHANGE) else each * encoding.weight):
                word = encoding.draw(chance, fixed={"d": PC, "S": 0} if encoding.name.startswith("jump-") else {})
                if word is None or (decoded := self.decode(word)).unsupported:
                    continue
                dead = sum(1 << number for number in chance.sample(GENERAL, chance.choice((0, 0, 1, 2, 7))))
                unwritten = [number for number in GENERAL if not decoded.writes >> number & 1]
                target = chance.choice((PC, STACKED, chance.choice(unwritten or [PC])))
                if decoded.writes >> PC and target != PC:
                    word = word & 0x0FFFFFFF | 0xE0000000
                yield self.translate(word, dead, chance.choice((0, 15, chance.randrange(16))), target)
