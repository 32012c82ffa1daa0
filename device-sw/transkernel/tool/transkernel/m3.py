"""A Cortex-M3 in Unicorn, which has no exceptions: their entry and return are done here as the hardware does them."""

import functools
import struct
import threading
from collections.abc import Iterator
from pathlib import Path

import unicorn
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection
from unicorn import Uc, UcError, arm_const

from transkernel.errors import TranskernelError
from transkernel.machine import LR, NEVER, PC, SP, Machine

_SYSTEM_CONTROL, _CFSR = 0xE000E000, 0xE000ED28
_DWT = 0xE0001000
_MEM_MANAGE, _BUS_FAULT, _USAGE_FAULT = 4, 5, 6
_IACCVIOL, _PRECISERR, _UNDEFINSTR, _INVSTATE = 1 << 0, 1 << 9, 1 << 16, 1 << 17
_PREFETCH_ABORT, _BREAKPOINT = 3, 7  # QEMU's numbers
_STACKED = (0, 1, 2, 3, 12, LR, PC)
_THUMB, _PADDED, _EXCEPTION = 1 << 24, 1 << 9, 0x1FF  # of xPSR
_PROCESS_STACK = 2  # of CONTROL
_RETURN_TO_MAIN, _RETURN_TO_PROCESS = 0xFFFFFFF9, 0xFFFFFFFD
_WAITS = {b"\x10\xbf", b"\x20\xbf", b"\xaf\xf3\x01\x80", b"\xaf\xf3\x02\x80"}  # yield and wfe


class CrashError(TranskernelError):
    """The firmware locked up, met a fault that it does not handle, or ran out of time."""


def instructions(code: bytes) -> Iterator[bytes]:
    """Splits Thumb code."""
    offset = 0
    while offset < len(code):
        size = 4 if code[offset + 1] >= 0xE8 else 2
        yield code[offset : offset + size]
        offset += size


@functools.lru_cache(1 << 16)
def _count(code: bytes) -> int:
    return sum(1 for _ in instructions(code))


class CortexM3(Machine):
    """Firmware with its vectors at 0, whose functions can be called. Its entry point is a `bkpt` to return to."""

    def __init__(self, firmware: Path, *, counting: bool = False) -> None:
        """`counting` keeps `instructions`, which DWT_CYCCNT reads too, and is some 50 times slower."""
        super().__init__(unicorn.UC_MODE_THUMB, arm_const.UC_CPU_ARM_CORTEX_M3)
        self.instructions = self.faults = 0
        self.last_fault = ""
        self._exception: int | None = None
        with firmware.open("rb") as file:
            elf = ELFFile(file)
            for segment in elf.iter_segments("PT_LOAD"):
                self.map(segment["p_vaddr"], segment["p_memsz"])
                self.write(segment["p_vaddr"], segment.data())
            table = elf.get_section_by_name(".symtab")
            assert isinstance(table, SymbolTableSection)
            self.symbols: dict[str, int] = {symbol.name: symbol["st_value"] for symbol in table.iter_symbols()}
            self._return: int = elf["e_entry"]
        self._stack = self.read_word(0)
        self.map(self._stack - 0x10000, 0x10000)
        self.map(_SYSTEM_CONTROL, 0x1000)
        self.unicorn.hook_add(unicorn.UC_HOOK_INTR, self._on_exception)
        if counting:
            self.unicorn.hook_add(unicorn.UC_HOOK_BLOCK, self._on_block)
            self.unicorn.mmio_map(_DWT, 0x1000, lambda *_: self.instructions & 0xFFFFFFFF, None, None, None)

    def map_guest(self, address: int, size: int) -> None:
        """Memory that the MPU would not let the M3 execute."""
        self.map(address, size, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)

    def call(self, function: str, *arguments: int, seconds: float | None = None) -> int:
        """Calls a function of up to four words, in Thread mode on the main stack, and returns its r0."""
        self.unicorn.reg_write(arm_const.UC_ARM_REG_IPSR, 0)
        self.unicorn.reg_write(arm_const.UC_ARM_REG_CONTROL, 0)
        self._set_status(_THUMB)
        for number, value in (*enumerate(arguments), (SP, self._stack), (LR, self._return)):
            self.set_register(number, value)
        address: int | None = self.symbols[function]
        with self._limited(seconds) as expired:
            while address is not None:
                address = self._run(address, expired)
        return self.register(0)

    def place(self, address: int) -> str:
        """An address, with the function that it is in."""
        before = [(start, name) for name, start in self.symbols.items() if 0 <= address - start + 1 < 0x2000]
        functions = [(start, name) for start, name in before if start & 1]
        return f"{address:#x}" + (f" (in {max(functions)[1]})" if functions else "")

    def _run(self, address: int, expired: threading.Event) -> int | None:
        """Runs until Unicorn stops, and returns where to go on."""
        self._exception = None
        try:
            self.unicorn.emu_start(address, NEVER)
        except UcError as error:
            return self._after_error(error)
        address = self.register(PC)
        if expired.is_set():
            raise CrashError(f"the M3 ran out of time at {self.place(address)}")
        if self._exception is None:  # wfi
            return address | 1
        if self._exception == _BREAKPOINT and address | 1 == self._return:
            return None
        if address | 1 in (_RETURN_TO_MAIN, _RETURN_TO_PROCESS) and self._status() & _EXCEPTION:
            return self._leave_handler(address | 1)
        if self._exception == _PREFETCH_ABORT:
            return self._enter_handler(_MEM_MANAGE, _IACCVIOL, "a fetch from forbidden memory")
        raise CrashError(f"the M3 stopped at {self.place(address)}; its last fault was {self.last_fault or 'none'}")

    def _after_error(self, error: UcError) -> int:
        if error.errno in (unicorn.UC_ERR_FETCH_PROT, unicorn.UC_ERR_FETCH_UNMAPPED):
            return self._enter_handler(_MEM_MANAGE, _IACCVIOL, "a fetch from forbidden memory")
        if error.errno != unicorn.UC_ERR_INSN_INVALID:
            return self._enter_handler(_BUS_FAULT, _PRECISERR, str(error))
        if not self._status() & _THUMB:
            return self._enter_handler(_USAGE_FAULT, _INVSTATE, "a branch to an even address")
        address = self.register(PC)
        if {self.read(address - 2, 2), self.read(address - 4, 4)} & _WAITS:  # Unicorn gives that error after them.
            return address | 1
        return self._enter_handler(_USAGE_FAULT, _UNDEFINSTR, "an undefined instruction")

    def _enter_handler(self, number: int, cause: int, description: str) -> int:
        status, stack = self._status(), self.register(SP)
        self.faults += 1
        self.last_fault = f"{description} at {self.register(PC):#x}, with lr {self.register(LR):#x}"
        if status & _EXCEPTION:
            raise CrashError(f"a fault handler met {self.last_fault}")
        frame = stack - 32 & ~7
        stacked = [*map(self.register, _STACKED), status & ~_PADDED | (_PADDED if stack & 4 else 0)]
        try:
            self.write(frame, struct.pack("<8I", *stacked))
        except UcError:
            raise CrashError(f"the M3 cannot stack at {frame:#x} after {self.last_fault}") from None
        self.set_register(SP, frame)
        on_process_stack = self.unicorn.reg_read(arm_const.UC_ARM_REG_CONTROL) & _PROCESS_STACK
        self.unicorn.reg_write(arm_const.UC_ARM_REG_CONTROL, 0)
        self._set_status(status & 0xF8000000 | _THUMB | number)
        self.set_register(LR, _RETURN_TO_PROCESS if on_process_stack else _RETURN_TO_MAIN)
        self.write_word(_CFSR, cause)
        return self.read_word(4 * number)

    def _leave_handler(self, exception_return: int) -> int:
        self.unicorn.reg_write(arm_const.UC_ARM_REG_IPSR, 0)
        if exception_return == _RETURN_TO_PROCESS:
            self.unicorn.reg_write(arm_const.UC_ARM_REG_CONTROL, _PROCESS_STACK)
        frame = self.register(SP)
        *values, address, status = struct.unpack("<8I", self.read(frame, 32))
        if address & 1:
            raise CrashError(f"a handler returns to the odd address {address:#x}, which is UNPREDICTABLE")
        for number, value in zip(_STACKED, values, strict=False):
            self.set_register(number, value)
        self.set_register(SP, frame + 32 | (4 if status & _PADDED else 0))
        self._set_status(status & ~_PADDED)
        return int(address) | bool(status & _THUMB)

    def _status(self) -> int:
        return int(self.unicorn.reg_read(arm_const.UC_ARM_REG_XPSR))

    def _set_status(self, status: int) -> None:
        self.unicorn.reg_write(arm_const.UC_ARM_REG_XPSR_NZCVQ, status & 0xF8000000)
        self.unicorn.reg_write(arm_const.UC_ARM_REG_IEPSR, status & 0x0700FDFF)

    def _on_exception(self, emulator: Uc, number: int, _: None) -> None:
        self._exception = number
        emulator.emu_stop()

    def _on_block(self, _emulator: Uc, address: int, size: int, _: None) -> None:
        self.instructions += _count(self.read(address, size))
