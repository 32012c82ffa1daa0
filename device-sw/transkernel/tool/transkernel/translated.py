"""A guest's run under the translator, with a fallback to the A32 processor for what the M3 cannot do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from transkernel.building import built
from transkernel.guest import END, STACK, Guest
from transkernel.m3 import CrashError
from transkernel.m3_translator import Translator
from transkernel.machine import PC
from transkernel.process import GuestError, Outcome, Process, finish_on_a32, loaded_a32

_SVC, _NO_CONDITION = 0x0F00_0000, 0xF
_FUEL = 10_000_000
_CAUSES = {
    "cold": "a cold function",
    "unsupported": "an instruction with no translation",
    "thumb": "Thumb code",
    "outside": "an address outside the guest's text",
    "no_room": "a code cache full of return addresses",
}


@dataclass(frozen=True)
class Translated:
    outcome: Outcome
    statistics: dict[str, Any]
    fallback: str | None
    """Where and why the A32 processor took over."""


def started(guest: Guest, mode: str, cache: int, *, cold: Sequence[int] = (), fuel: bool, clock: bool) -> Translator:
    m3 = Translator(built("emulated.elf"), counting=clock)
    m3.map_guest(STACK, END - STACK)
    for segment in guest.segments:
        m3.map_guest(segment.address, len(segment.content))
        m3.write(segment.address, segment.content)
    text = [(segment.address, segment.end, not segment.writable) for segment in guest.segments if segment.executable]
    roots = [(segment.address + 3 & ~3, segment.end & ~3) for segment in guest.segments if segment.writable]
    m3.start(mode, text, cold=cold, roots=roots, memory_size=cache, counting=fuel)
    return m3


def run_translated(process: Process, m3: Translator) -> Translated:
    guest = process.guest
    cause = _run(process, m3)
    statistics = _named(m3, m3.statistics())
    m3.fall_back()
    state = m3.state
    if cause is None:
        return Translated(process.outcome(m3, state, statistics["guest_instructions"]), statistics, None)

    statistics = _named(m3, m3.statistics())
    fallback = f"{_CAUSES[cause]} at {guest.place(state.registers[PC])}"
    a32 = loaded_a32(guest)
    for start, end in [(STACK, END), *((segment.address, segment.end) for segment in guest.segments)]:
        a32.write(start, m3.read(start, end - start))
    return Translated(process.outcome(a32, finish_on_a32(process, a32, state), 0), statistics, fallback)


def _run(process: Process, m3: Translator) -> str | None:
    """The cause of a fallback, or None at the guest's exit."""
    m3.state = process.first_state()
    while True:
        try:
            cause = m3.run(END, _FUEL, process.seconds_left(), stack_start=STACK)
        except CrashError:
            process.seconds_left()
            raise
        state = m3.state
        address = state.registers[PC]
        if cause == "fuel":
            continue
        if cause == "fault":
            raise GuestError(f"the guest crashed on the M3, near {process.guest.place(address)}: {m3.last_fault}")
        if cause != "unsupported" or not _is_system_call(m3.read_word(address)):
            return cause
        if not process.serve(m3, state.registers):
            return None
        state.registers[PC] += 4
        m3.state = state


def _is_system_call(word: int) -> bool:
    return word & _SVC == _SVC and word >> 28 != _NO_CONDITION


def rule_classes(m3: Translator) -> dict[int, str]:
    return _names(m3, "tk_rule_class", "TK_RULE_")


def _names(m3: Translator, enumeration: str, prefix: str) -> dict[int, str]:
    names = m3.layout.enumerations[enumeration].items()
    return {
        number: name.removeprefix(prefix).lower()
        for number, name in names
        if name.startswith(prefix) and not name.endswith("_CLASSES")
    }


def _named(m3: Translator, statistics: dict[str, Any]) -> dict[str, Any]:
    """With the names of the firmware's metrics: an exit to the engine and one to its embedder are both `exits`."""

    def counts(field: str, names: dict[int, str]) -> dict[str, int]:
        return {name: statistics[field][number] for number, name in names.items()}

    exits = counts("services", _names(m3, "tk_service", "TK_SERVICE_")) | counts(
        "exits", _names(m3, "tk_exit", "TK_EXIT_")
    )
    plain = {name: value for name, value in statistics.items() if isinstance(value, int)}
    return plain | {"rules": counts("rules", rule_classes(m3)), "exits": exits}
