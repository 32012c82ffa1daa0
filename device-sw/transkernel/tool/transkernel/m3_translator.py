"""The real translator on a Cortex-M3 in Unicorn: transkernel.h for Python. `make emulated` builds its firmware."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from transkernel.errors import TranskernelError
from transkernel.m3 import CortexM3
from transkernel.m3_layout import Layout
from transkernel.machine import State

CACHE = 0x9D90_0000
"""A fallback rewrites data that equals a return address, so this is no likely count, text or float.
Guests may be anywhere from 2 MiB up, but 0x9D900000 to 0xA1000000."""

_CONFIGURATION, _EXCHANGE, _EXCHANGE_SIZE = 0xA010_0000, 0xA020_0000, 1 << 20
_layout = functools.cache(Layout)


@dataclass(frozen=True)
class Line:
    """A piece of a block: `struct tk_line`, with the host's bytes."""

    guest: int
    guest_bytes: int
    host: int
    code: bytes
    data: bytes
    rule: int


class Translator(CortexM3):
    """Load the guest with `map_guest` and `write`, then `start`, set `state`, and `run`."""

    def __init__(self, firmware: Path, *, counting: bool = False) -> None:
        """`counting` gives the translator a clock, and so `host_instructions`."""
        super().__init__(firmware, counting=counting)
        self.layout = _layout(firmware)
        self._clock = self.symbols["emulated_clock"] if counting else 0
        self._context = self.symbols["emulated_context"]
        self.map(_CONFIGURATION, _EXCHANGE + _EXCHANGE_SIZE - _CONFIGURATION)
        self._caches: set[int] = set()

    def start(
        self,
        mode: str,
        text: Sequence[tuple[int, int, bool]],
        *,
        cold: Sequence[int] = (),
        roots: Sequence[tuple[int, int]] = (),
        memory: int = CACHE,
        memory_size: int = 1 << 18,
        counting: bool = False,
        longest_stretch: int = 0,
    ) -> None:
        """As `struct tk_config`. Each of `text` is a start, an end, and whether it is constant."""
        if memory not in self._caches:
            self._caches.add(memory)
            self.map(memory, self.layout.constants["TK_LARGEST_MEMORY"])
        config = self.new("tk_config")
        address = _CONFIGURATION + config.nbytes
        for array, count, values in (("text", "text", text), ("cold", "cold", cold), ("roots", "root", roots)):
            content = np.array(values, "<u4").tobytes()
            self.write(address, content)
            config[array], config[f"{count}_count"] = address, len(values)
            address += len(content)
        config["mode"] = self.layout.constants[f"TK_{mode.upper()}"]
        config["memory"], config["memory_size"], config["clock"] = memory, memory_size, self._clock
        config["counting"], config["longest_stretch"] = counting, longest_stretch
        self.write(_CONFIGURATION, config.tobytes())
        self.write(self._context, self.new("tk_context").tobytes())
        if problem := self.call("tk_start", _CONFIGURATION):
            raise TranskernelError(self.read(problem, 300).partition(b"\0")[0].decode())

    @property
    def state(self) -> State:
        context = self._load("tk_context", self._context)[0]
        return State(context["r"].tolist(), int(context["apsr"]))

    @state.setter
    def state(self, state: State) -> None:
        self._change_context(r=state.registers, apsr=state.apsr)

    def run(self, stack_end: int, fuel: int = 2**31 - 1, seconds: float | None = None, stack_start: int = 0) -> str:
        """Returns the exit's name, such as `unsupported`."""
        self._change_context(stack_start=stack_start, stack_end=stack_end, fuel=fuel)
        return self.exit_name(self.call("tk_run", self._context, seconds=seconds))

    def run_each(self, runs: NDArray[np.void], seconds: float | None = None) -> NDArray[np.void]:
        """Takes `new("emulated_run", count)`, and returns each as it is after its fallback."""
        self.write(_EXCHANGE, runs.tobytes())
        self.call("emulated_run_each", _EXCHANGE, len(runs), seconds=seconds)
        return self._load("emulated_run", _EXCHANGE, len(runs))

    def fall_back(self) -> None:
        self.call("tk_fall_back")

    def flush(self) -> None:
        self.call("tk_flush")

    def statistics(self) -> dict[str, Any]:
        """`struct tk_statistics`: numbers, and lists of them."""
        found = self._load("tk_statistics", self.call("tk_statistics"))
        return {name: found[name][0].tolist() for name in found.dtype.names or ()}

    def translate(self, address: int, end: int) -> NDArray[np.void]:
        """The `struct tk_line`s of the block at `address`, from `tk_list`."""
        capacity = _EXCHANGE_SIZE // self.layout.structures["tk_line"].itemsize
        return self._load("tk_line", _EXCHANGE, self.call("tk_list", address, end, _EXCHANGE, capacity))

    def listing(self, address: int, end: int) -> list[Line]:
        """As `translate`, with the host's code."""
        lines = []
        for line in self.translate(address, end):
            guest, guest_bytes, host, rule = (int(line[name]) for name in ("guest", "guest_bytes", "host", "rule"))
            content = self.read(host, int(line["host_bytes"]))
            split = len(content) - int(line["data_bytes"])
            lines.append(Line(guest, guest_bytes, host, content[:split], content[split:], rule))
        return lines

    def exit_name(self, number: int) -> str:
        return self.layout.enumerations["tk_exit"][number].removeprefix("TK_EXIT_").lower()

    def new(self, structure: str, count: int = 1) -> NDArray[np.void]:
        return np.zeros(count, self.layout.structures[structure])

    def _load(self, structure: str, address: int, count: int = 1) -> NDArray[np.void]:
        kind = self.layout.structures[structure]
        return np.frombuffer(self.read(address, kind.itemsize * count), kind).copy()

    def _change_context(self, **members: object) -> None:
        context = self._load("tk_context", self._context)
        for name, value in members.items():
            context[name] = value
        self.write(self._context, context.tobytes())
