"""Calls a Linux kernel's own functions, natively or translated, from a small A32 loop."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from transkernel.kernel import Kernel
from transkernel.m3_translator import Translator
from transkernel.machine import PC, Machine, State
from transkernel.native import A32

_DRIVER, _HEAP, _HEAP_SIZE, _STACK_END = 0xD000_0000, 0xD001_0000, 1 << 19, 0xD000_8000
_TASK = 0xD000_8000  # all zeroes: its canary is all that these functions read of it
_LOOP = [
    0xE8B413CF,  # ldm r4!, {r0-r3, r6-r9, r12}: eight arguments and the function
    0xE88D03C0,  # stm sp, {r6-r9}
    0xE12FFF3C,  # blx r12
    0xE8A50003,  # stm r5!, {r0, r1}
    0xE154000A,  # cmp r4, r10
    0x1AFFFFF9,  # bne to the start
    0xEF000000,  # svc 0
]
_END = _DRIVER + 4 * len(_LOOP) - 4
_READ_TASK = 0xEE1D0F70  # mrc p15, 0, r0, c13, c0, 3


class Caller(ABC):
    def __init__(self, kernel: Kernel, machine: Machine) -> None:
        self.kernel, self.machine, self._free = kernel, machine, _HEAP
        machine.write(kernel.base, kernel.image)
        machine.write(_DRIVER, np.array(_LOOP, "<u4").tobytes())

    def clear(self) -> None:
        self.machine.write(_HEAP, bytes(_HEAP_SIZE))
        self._free = _HEAP

    def put(self, content: bytes | int) -> int:
        """Allocates that content, or so many bytes, followed by zeroes."""
        content = bytes(content)
        address, self._free = self._free, self._free + len(content) + 16 & -8
        assert self._free <= _HEAP + _HEAP_SIZE
        self.machine.write(address, content)
        return address

    def read(self, address: int, size: int) -> bytes:
        return self.machine.read(address, size)

    @property
    def heap(self) -> bytes:
        """With every argument and result."""
        return self.read(_HEAP, _HEAP_SIZE)

    def call(self, name: str, *arguments: int) -> int:
        return self.call_each(name, [arguments])[0]

    def call_each(self, name: str, calls: Iterable[Sequence[int]], bits: int = 32) -> list[int]:
        function = self.kernel.address_of(name)
        rows = np.array([[*each, *[0] * (8 - len(each)), function] for each in calls], np.int64).astype("<u4")
        registers = [0] * 16
        registers[4], registers[5] = self.put(rows.tobytes()), self.put(8 * len(rows))
        registers[10], registers[13], registers[PC] = registers[4] + rows.nbytes, _STACK_END - 16, _DRIVER
        self._run(State(registers))
        results = np.frombuffer(self.read(registers[5], 8 * len(rows)), "<u8")
        return [result & (1 << bits) - 1 for result in results.tolist()]

    @abstractmethod
    def _run(self, state: State) -> None: ...


class Native(Caller):
    def __init__(self, kernel: Kernel) -> None:
        self._a32 = A32()
        self._a32.map(kernel.base, len(kernel.image) + kernel.zeroed)
        self._a32.map(_DRIVER, _HEAP + _HEAP_SIZE - _DRIVER)
        super().__init__(kernel, self._a32)
        self._a32.write(_END + 4, np.array([_READ_TASK & ~(1 << 20), _LOOP[-1]], "<u4").tobytes())
        self._a32.state = State([_TASK, *[0] * 14, _END + 4])
        self._a32.run()

    def _run(self, state: State) -> None:
        self._a32.state = state
        stop = self._a32.run(seconds=20)
        assert (stop.cause, self._a32.register(PC)) == ("svc", _END + 4), f"{stop} at {self._a32.register(PC):#x}"


class Translated(Caller):
    """It serves the one coprocessor read that the stack protector needs. Any other exit is an error."""

    def __init__(self, kernel: Kernel, firmware: Path, mode: str, *, counting: bool = False) -> None:
        self.translator = Translator(firmware, counting=counting)
        self.translator.map_guest(kernel.base, len(kernel.image) + kernel.zeroed)
        self.translator.map_guest(_DRIVER, _HEAP + _HEAP_SIZE - _DRIVER)
        super().__init__(kernel, self.translator)
        text = [(part.start, part.stop, True) for part in (*kernel.text, range(_DRIVER, _END + 4))]
        self.translator.start(mode, text, memory_size=1 << 20, counting=counting)

    def _run(self, state: State) -> None:
        while True:
            self.translator.state = state
            cause = self.translator.run(_STACK_END, seconds=60)
            state = self.translator.state
            address = state.registers[PC]
            if (cause, address) == ("unsupported", _END):
                return
            word = self.translator.read_word(address & -4) if cause == "unsupported" else 0
            assert word & ~0xF000 == _READ_TASK, f"{cause} at {address:#x}, in {self.kernel.symbol_at(address).name}"
            state.registers[word >> 12 & 15] = _TASK
            state.registers[PC] += 4
