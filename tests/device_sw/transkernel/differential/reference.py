"""Runs all of a case's sets on the A32 in one call: its pads lead to a loop that stores a state and loads the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from unicorn import UC_HOOK_CODE
from unicorn.arm_const import UC_ARM_REG_CPSR

from transkernel.machine import APSR_MASK, PC, State
from transkernel.native import A32

from .cases import (
    APSR,
    NOP,
    PAD_COUNT,
    PAD_SIZE,
    PADS,
    SPARE_STACK,
    TEXT,
    TEXT_SIZE,
    WINDOWS,
    WINDOWS_SIZE,
    Case,
    Words,
    branch,
    move_wide,
)

_LOOP, _STATES = PADS + 0x1000, 0x5000_0000
# The loop's own state is in the two thread registers of CP15, which leaves every core register to the case.
_SAVE = [
    0xEE0D0F50,  # mcr p15, 0, r0, c13, c0, 2
    0xEE1D0F90,  # mrc p15, 0, r0, c13, c0, 4: the current state's address
    0xE9807FFE,  # stmib r0, {r1-r14}
]
_STORE = [
    0xE580103C,  # str r1, [r0, #60]: the pad's address
    0xEE1D1F50,  # mrc p15, 0, r1, c13, c0, 2
    0xE5801000,  # str r1, [r0]
    0xE10F1000,  # mrs r1, apsr
    0xE5801040,  # str r1, [r0, #64]
    0xE2800044,  # add r0, r0, #68
]
_LOAD = [
    0xEE0D0F90,  # mcr p15, 0, r0, c13, c0, 4
    0xE5901040,  # ldr r1, [r0, #64]
    0xE12CF001,  # msr apsr_nzcvqg, r1
    0xF57FF01F,  # clrex
    0xE890FFFF,  # ldm r0, {r0-r15}
]
_Q = 1 << 27
_DONE = _LOOP + 0x100
_THUMB_TO_ARM = 0xBF004778  # bx pc; nop


@dataclass
class Outcome:
    states: Words
    memory: NDArray[np.uint8]
    text: Words


class Reference:
    def __init__(self) -> None:
        self._machine = machine = A32()
        machine.map(TEXT, 0x10000)
        machine.map(WINDOWS - SPARE_STACK, SPARE_STACK + WINDOWS_SIZE)
        machine.map(_STATES, 1 << 20)
        for pad in range(PADS, PADS + PAD_COUNT * PAD_SIZE, PAD_SIZE):
            thumb = pad == PADS + (PAD_COUNT - 1) * PAD_SIZE
            code = [_THUMB_TO_ARM] * thumb + _SAVE + move_wide(1, pad | thumb)
            machine.write(pad, np.array([*code, branch(pad + 4 * len(code), _LOOP)], "<u4").tobytes())
        machine.write(_LOOP, np.array(_STORE + _LOAD, "<u4").tobytes())
        machine.write_word(_DONE, 0xEF000000)

    @contextmanager
    def mended(self, case: Case) -> Iterator[None]:
        """Unicorn's smlad sets Q when its products add up to 2**31, even if a negative accumulator brings the sum back
        in range. The manual tests only the whole sum. These hooks undo that, and are too slow to keep."""
        machine, spurious = self._machine, set()

        def on_instruction(unicorn, address, _size, _) -> None:
            status, word = unicorn.reg_read(UC_ARM_REG_CPSR), machine.read_word(address)
            if address in spurious:
                unicorn.reg_write(UC_ARM_REG_CPSR, status := status & ~_Q)
            spurious.clear()
            if _is_smlad(word) and not status & _Q:
                n, m, a = (machine.register(word >> at & 15) for at in (0, 8, 12))
                if n == m == 0x80008000 and a >> 31:
                    spurious.add(address + 4)

        addresses = (TEXT + 4 * np.flatnonzero(_is_smlad(case.text))).tolist()
        hooks = [machine.unicorn.hook_add(UC_HOOK_CODE, on_instruction, begin=at, end=at + 4) for at in addresses]
        try:
            yield
        finally:
            for hook in hooks:
                machine.unicorn.hook_del(hook)

    def run(self, case: Case, since: Outcome | None = None) -> Outcome:
        """From the case's start, or from where another processor has left each set."""
        machine, since = self._machine, since or Outcome(case.states, case.memory, case.text)
        text = since.text.copy()
        if case.name == "hint":  # Unicorn stops at yield, wfe and wfi, none of which changes any state.
            text[text == case.subjects[0]] = NOP
        machine.write_code(TEXT, text.tobytes())
        machine.write(WINDOWS, since.memory.tobytes())
        last = np.zeros(17, np.uint32)
        last[PC] = _DONE
        machine.write(_STATES, since.states.tobytes() + last.tobytes())
        machine.state = State([_STATES, *[0] * 14, _LOOP + 4 * len(_STORE)])
        stop = machine.run(seconds=20)
        if stop.cause != "svc" or machine.register(PC) != _DONE + 4:
            raise LostError(f"the A32 stopped at {machine.register(PC):#x}: {stop}")
        states = np.frombuffer(machine.read(_STATES, since.states.nbytes), np.uint32).reshape(-1, 17).copy()
        states[:, APSR] &= APSR_MASK
        if case.writes_text:
            text = np.frombuffer(machine.read(TEXT, TEXT_SIZE), np.uint32)
        return Outcome(states, np.frombuffer(machine.read(WINDOWS, len(case.memory)), np.uint8), text)


def _is_smlad(word):
    return (word & 0x0FF000D0 == 0x07000010) & (word >> 12 & 15 != PC)


class LostError(Exception):
    """A set did not reach a pad."""
