"""Calls single functions of a guest under the translator, in contexts of their own."""

import numpy as np

from transkernel.guest import END, STACK, Guest
from transkernel.machine import LR, PC, SP
from transkernel.translated import started

SMALLEST = 8 << 10
_STACK_SIZE = 64 << 10


class Driver:
    def __init__(self, guest: Guest, mode="full", cache=64 << 10, *, fuel=True, clock=False) -> None:
        self.symbols = {function.name: function.address for function in guest.functions}
        self.m3 = started(guest, mode, cache, cold=[self.symbols["done"]], fuel=fuel, clock=clock)

    def thread(self, function: str, *arguments: int, number: int = 0) -> Thread:
        return Thread(self, self.symbols[function], arguments, number)

    def call(self, function: str, *arguments: int, fuel: int = 2**31 - 1) -> int:
        return self.thread(function, *arguments).finish(fuel)

    def __getitem__(self, statistic: str):
        return self.m3.statistics()[statistic]


class Thread:
    def __init__(self, driver: Driver, entry: int, arguments: tuple[int, ...], number: int) -> None:
        self.m3 = driver.m3
        self._address, self.stack_end = STACK + 256 * number, END - number * _STACK_SIZE
        self.m3.call("tk_detach", self._address)
        context = self.m3.new("tk_context")
        context["r"][0, : len(arguments)] = arguments
        context["r"][0, [SP, LR, PC]] = self.stack_end, driver.symbols["done"], entry
        context["stack_end"] = self.stack_end
        self.m3.write(self._address, context.tobytes())

    @property
    def registers(self) -> list[int]:
        return self._context()["r"][0].tolist()

    @property
    def stack(self) -> list[int]:
        top = self.registers[SP]
        return np.frombuffer(self.m3.read(top, self.stack_end - top), "<u4").tolist()

    def set_register(self, number: int, value: int) -> None:
        self.m3.write_word(self._address + 4 * number, value)

    def run(self, fuel: int = 2**31 - 1) -> str:
        context = self._context()
        context["fuel"] = fuel
        self.m3.write(self._address, context.tobytes())
        return self.m3.exit_name(self.m3.call("tk_run", self._address, seconds=60))

    def skip(self) -> None:
        self.set_register(PC, self.registers[PC] + 4)

    def finish(self, fuel: int = 2**31 - 1) -> int:
        while (cause := self.run(fuel)) == "fuel":
            pass
        assert cause == "cold"
        return self.registers[0]

    def _context(self):
        kind = self.m3.layout.structures["tk_context"]
        return np.frombuffer(self.m3.read(self._address, kind.itemsize), kind).copy()
