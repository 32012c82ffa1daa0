"""A guest as a process: its first state, its system calls, and its run on the A32 processor."""

import errno
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from unicorn import UC_PROT_ALL, UC_PROT_EXEC, UC_PROT_READ, UcError, arm_const

from transkernel.errors import TranskernelError
from transkernel.guest import END, STACK, Guest
from transkernel.machine import PC, REGISTER_NAMES, SP, Machine, State
from transkernel.native import A32

_EXITS, _WRITE = (1, 248), 4  # Linux's numbers for Arm's EABI
_MOST_OUTPUT = 64 << 20
_VFP_ACCESS, _VFP_ON = 0xF << 20, 1 << 30  # of CPACR and FPEXC


class GuestError(TranskernelError):
    """The guest did not reach its exit."""


@dataclass(frozen=True)
class Outcome:
    state: State
    """Before the call that exits."""
    memory: list[bytes]
    """Of each segment."""
    output: bytes
    instructions: int
    """Without system calls; 0 if they were not counted."""

    @property
    def status(self) -> int:
        return self.state.registers[0] & 0xFF


@dataclass
class Process:
    """What outlasts a fallback. It serves the same calls as firmware/guest.c."""

    guest: Guest
    seconds: float
    echo: Callable[[int, bytes], object] | None = None
    """Gets each write's descriptor and bytes."""
    output: bytearray = field(default_factory=bytearray)
    calls: int = 0
    began: float = field(default_factory=time.monotonic)

    def first_state(self) -> State:
        state = State([0] * 16)
        state.registers[SP], state.registers[PC] = END, self.guest.entry
        return state

    def seconds_left(self) -> float:
        left = self.began + self.seconds - time.monotonic()
        if left <= 0:
            raise GuestError(f"the guest has not exited after {self.seconds:g} s; --timeout gives it longer")
        return left

    def serve(self, machine: Machine, registers: list[int]) -> bool:
        """Puts the call's result into r0. False if it is the exit."""
        self.calls += 1
        if registers[7] in _EXITS:
            return False
        result = self._write(machine, *registers[:3]) if registers[7] == _WRITE else -errno.ENOSYS
        registers[0] = result & 0xFFFF_FFFF
        return True

    def outcome(self, machine: Machine, state: State, instructions: int) -> Outcome:
        memory = [machine.read(segment.address, len(segment.content)) for segment in self.guest.segments]
        return Outcome(state, memory, bytes(self.output), instructions)

    def _write(self, machine: Machine, descriptor: int, address: int, size: int) -> int:
        if descriptor not in (1, 2):
            return -errno.EBADF
        if not self.guest.segments[0].address <= address <= END - size:
            return -errno.EFAULT
        try:
            content = machine.read(address, size)
        except UcError:
            return -errno.EFAULT
        if len(self.output) + size > _MOST_OUTPUT:
            raise GuestError(f"the guest writes more than {_MOST_OUTPUT >> 20} MiB, which is all that is compared")
        self.output += content
        if self.echo:
            self.echo(descriptor, content)
        return size


def loaded_a32(guest: Guest, *, counting: bool = False) -> A32:
    """It has a floating-point unit, so that it can finish what the M3 cannot."""
    a32 = A32(counting=counting)
    a32.unicorn.reg_write(arm_const.UC_ARM_REG_C1_C0_2, _VFP_ACCESS)
    a32.unicorn.reg_write(arm_const.UC_ARM_REG_FPEXC, _VFP_ON)
    a32.map(STACK, END - STACK)
    for segment in sorted(guest.segments, key=lambda segment: not segment.writable):  # They may share a page.
        a32.map(segment.address, len(segment.content), UC_PROT_ALL if segment.writable else UC_PROT_READ | UC_PROT_EXEC)
        a32.write(segment.address, segment.content)
    return a32


def run_native(guest: Guest, seconds: float, *, counting: bool) -> Outcome:
    process, a32 = Process(guest, seconds), loaded_a32(guest, counting=counting)
    state = finish_on_a32(process, a32, process.first_state())
    return process.outcome(a32, state, a32.instructions - process.calls if counting else 0)


def finish_on_a32(process: Process, a32: A32, state: State) -> State:
    timer = threading.Timer(process.seconds_left(), a32.unicorn.emu_stop)
    timer.start()
    try:
        while True:
            a32.state = state
            stop, state = a32.run(), a32.state
            process.seconds_left()
            if stop.cause != "svc":
                place = process.guest.place(state.registers[PC])
                raise GuestError(f"the guest crashed on the A32 processor, near {place}: {stop.detail}")
            if not process.serve(a32, state.registers):
                state.registers[PC] -= 2 if state.registers[PC] & 1 else 4
                return state
    finally:
        timer.cancel()


def differences(guest: Guest, translated: Outcome, native: Outcome) -> list[str]:
    pairs = [
        *zip(REGISTER_NAMES, translated.state.registers, native.state.registers, strict=True),
        ("APSR", translated.state.apsr, native.state.apsr),
    ]
    if translated.instructions and native.instructions:
        pairs.append(("the count of instructions", translated.instructions, native.instructions))
    found = [
        f"{name} is {ours:#x} translated, and {theirs:#x} native" for name, ours, theirs in pairs if ours != theirs
    ]
    for segment, left, right in zip(guest.segments, translated.memory, native.memory, strict=True):
        if left != right:
            places = [at for at, (one, other) in enumerate(zip(left, right, strict=True)) if one != other]
            found.append(f"{len(places):,} bytes of memory differ, from {segment.address + places[0]:#x}")
    if translated.output != native.output:
        found.append("the output differs")
    return found
