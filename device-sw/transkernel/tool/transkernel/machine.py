"""What the two processors in Unicorn share: memory, and a guest's registers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from unicorn import UC_ARCH_ARM, UC_PROT_ALL, Uc, arm_const

MODES = ("baseline", "registers", "full")  # in the order of `enum tk_mode`
SP, LR, PC = 13, 14, 15
APSR_MASK = 0xF80F0000  # N, Z, C, V, Q and GE
REGISTER_NAMES = (*(f"r{number}" for number in range(13)), "sp", "lr", "pc")
REGISTER_IDS: tuple[int, ...] = tuple(getattr(arm_const, f"UC_ARM_REG_{name.upper()}") for name in REGISTER_NAMES)
NEVER = 0xFFFF_FF00  # Unicorn wants an address to stop at. No code is here.

_PAGE = 4096


@dataclass
class State:
    """A guest's r0 to r15 and APSR. The PC is the next instruction's address, with bit 0 set for Thumb."""

    registers: list[int]
    apsr: int = 0


class Machine:
    def __init__(self, mode: int, model: int) -> None:
        self.unicorn = Uc(UC_ARCH_ARM, mode, model)

    def map(self, address: int, size: int, access: int = UC_PROT_ALL) -> None:
        """Gives zeroed memory to each page of a range that has none yet."""
        start, end = address // _PAGE * _PAGE, -(-(address + size) // _PAGE) * _PAGE
        for first, last, _ in [*sorted(self.unicorn.mem_regions()), (end, end, 0)]:
            if start < min(first, end):
                self.unicorn.mem_map(start, min(first, end) - start, access)
            start = max(start, last + 1)

    def read(self, address: int, size: int) -> bytes:
        return bytes(self.unicorn.mem_read(address, size))

    def write(self, address: int, content: bytes) -> None:
        """For data. Unicorn would go on running the code that was there."""
        self.unicorn.mem_write(address, content)

    def read_word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 4), "little")

    def write_word(self, address: int, word: int) -> None:
        self.write(address, word.to_bytes(4, "little"))

    def register(self, number: int) -> int:
        return int(self.unicorn.reg_read(REGISTER_IDS[number]))

    def set_register(self, number: int, value: int) -> None:
        self.unicorn.reg_write(REGISTER_IDS[number], value)

    @contextmanager
    def _limited(self, seconds: float | None) -> Iterator[threading.Event]:
        """Stops the emulator after that time, and sets the event. Unicorn's own timeout keeps a second core busy."""
        expired = threading.Event()
        if seconds is None:
            yield expired
            return

        def expire() -> None:
            expired.set()
            self.unicorn.emu_stop()

        timer = threading.Timer(seconds, expire)
        timer.start()
        try:
            yield expired
        finally:
            timer.cancel()
