"""The reference: an ARMv7-A processor in Unicorn."""

from dataclasses import dataclass
from typing import Literal

from unicorn import (
    UC_ERR_INSN_INVALID,
    UC_HOOK_BLOCK,
    UC_HOOK_INTR,
    UC_MODE_ARM,
    UC_TLB_VIRTUAL,
    Uc,
    UcError,
    arm_const,
)

from transkernel.machine import APSR_MASK, NEVER, PC, Machine, State

_SUPERVISOR_CALL = 2  # QEMU's number of the exception
_THUMB = 1 << 5


@dataclass(frozen=True)
class Stop:
    """Why a run ended. After `svc` the PC is past the instruction, so that the next run goes on."""

    cause: Literal["until", "limit", "svc", "undefined", "fault"]
    detail: str = ""


class A32(Machine):
    """A Cortex-A15, which has the division instructions, in a privileged mode and with no MMU."""

    def __init__(self, *, counting: bool = False) -> None:
        """`counting` keeps `instructions`, for A32 code that ends at a branch or `svc`, and is some 50 times slower."""
        super().__init__(UC_MODE_ARM, arm_const.UC_CPU_ARM_CORTEX_A15)
        self.instructions = 0
        self._exception: int | None = None
        self.unicorn.ctl_set_tlb_mode(UC_TLB_VIRTUAL)  # Stores no longer look for code to drop, and are 8 times faster.
        self.unicorn.hook_add(UC_HOOK_INTR, self._on_exception)
        if counting:
            self.unicorn.hook_add(UC_HOOK_BLOCK, self._on_block)

    def write_code(self, address: int, code: bytes) -> None:
        self.write(address, code)
        self.unicorn.ctl_remove_cache(address, address + len(code))

    @property
    def state(self) -> State:
        status = self._status()
        registers = [self.register(number) for number in range(16)]
        registers[PC] |= bool(status & _THUMB)
        return State(registers, status & APSR_MASK)

    @state.setter
    def state(self, state: State) -> None:
        self.unicorn.reg_write(arm_const.UC_ARM_REG_CPSR, self._status() & ~APSR_MASK | state.apsr & APSR_MASK)
        for number, value in enumerate(state.registers):
            self.set_register(number, value)

    def run(self, until: int = NEVER, limit: int = 0, seconds: float | None = None) -> Stop:
        """Runs from the PC until it is `until`, or to a limit: of instructions, unless that is 0, or of time."""
        self._exception = None
        try:
            with self._limited(seconds):
                self.unicorn.emu_start(self.register(PC) | bool(self._status() & _THUMB), until, count=limit)
        except UcError as error:
            return Stop("undefined" if error.errno == UC_ERR_INSN_INVALID else "fault", str(error))
        if self._exception == _SUPERVISOR_CALL:
            return Stop("svc")
        if self._exception is not None:
            return Stop("fault", f"exception {self._exception}")
        return Stop("until" if self.register(PC) == until else "limit")

    def _status(self) -> int:
        return int(self.unicorn.reg_read(arm_const.UC_ARM_REG_CPSR))

    def _on_exception(self, unicorn: Uc, number: int, _: None) -> None:
        self._exception = number
        unicorn.emu_stop()

    def _on_block(self, _unicorn: Uc, _address: int, size: int, _: None) -> None:
        self.instructions += size // 4
