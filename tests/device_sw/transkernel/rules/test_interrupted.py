"""Each rule against A32, on an M3 that takes an exception at every instruction and so loses what is under SP."""

import struct
from random import Random

import pytest
import unicorn
from unicorn import Uc, UcError, arm_const

from transkernel.decoded import Decoded
from transkernel.machine import PC, SP, Machine, State
from transkernel.native import A32

from ..differential.encodings import ENCODINGS
from .host import ADDRESS, STACKED, STATE, Rules, Translation

AREA, AREA_SIZE, CODE = 0x4000, 0x8000, 0x20000
BELOW_STACK, FRAME = 256, 32
FLAG_BITS, GE_BITS = 0xF8000000, 0x000F0000
FAMILIES = {
    "data": ("data-", "move-", "compare-", "jump-", "movw", "extract", "insert", "msr"),
    "single": ("word-", "half-", "signed-", "dual-", "swp", "ldrex"),
    "multiple": ("multiple",),
    "multiply": ("multiply-", "mla", "mls", "umaal", "sm", "pkh"),
}


class Pair:
    def __init__(self, chance: Random) -> None:
        self.chance = chance
        self.content = struct.pack(f"<{AREA_SIZE // 4}I", *(self.pointer() for _ in range(AREA_SIZE // 4)))
        self.accesses: list[tuple[bool, int]] = []
        self.guest, self.host = A32(), Machine(unicorn.UC_MODE_THUMB, arm_const.UC_CPU_ARM_CORTEX_M3)
        self.guest.map(AREA, AREA_SIZE)
        self.guest.unicorn.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, self._on_access)
        self.host.map(AREA, AREA_SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
        self.host.map(CODE, 4096)
        self.host.map(STATE, 4096)
        self.host.unicorn.hook_add(unicorn.UC_HOOK_CODE, self._interrupt)
        self.host.unicorn.hook_add(unicorn.UC_HOOK_INTR, lambda emulator, *_: emulator.emu_stop())

    def pointer(self) -> int:
        return self.chance.randrange(AREA + 0x2000, AREA + AREA_SIZE - 0x2000, 4)

    def _on_access(self, _emulator: Uc, access: int, address: int, size: int, *_: object) -> None:
        self.accesses += [(access == unicorn.UC_MEM_WRITE, byte) for byte in range(address, address + size)]

    def _interrupt(self, *_: object) -> None:
        self.host.write(self.host.register(SP) - FRAME, b"\xee" * FRAME)

    def run_guest(self, memory: bytes, before: State, decoded: Decoded) -> State | None:
        """None if the operands lead outside the memory, or under SP by anything but a store through SP."""
        self.guest.write_code(AREA, memory)
        self.guest.unicorn.reg_write(arm_const.UC_ARM_REG_CPSR, 0x1D3)
        self.guest.state = before
        self.accesses.clear()
        if self.guest.run(limit=1).cause != "limit":
            return None
        after, stack = self.guest.state, before.registers[SP]
        if after.registers[SP] % 4 or not AREA + BELOW_STACK <= after.registers[SP] < AREA + AREA_SIZE:
            return None
        under = [stored for stored, byte in self.accesses if 0 < stack - byte <= BELOW_STACK]
        if under and not (all(under) and decoded.rn == SP):
            return None
        aligned = decoded.size == 8 or decoded.list
        return None if aligned and self.accesses and self.accesses[0][1] % 4 else after

    def run_host(self, memory: bytes, before: State, code: bytes) -> State:
        host, end = self.host, CODE + len(code)
        host.write(AREA, memory)
        host.write(CODE, code + b"\x00\xbe")  # bkpt
        host.unicorn.ctl_remove_cache(CODE, CODE + 4096)
        host.write_word(STATE, before.apsr & GE_BITS)
        host.unicorn.reg_write(arm_const.UC_ARM_REG_XPSR, before.apsr & FLAG_BITS | 1 << 24)
        for number in range(PC):
            host.set_register(number, before.registers[number])
        try:
            host.unicorn.emu_start(CODE | 1, 0)
        except UcError:  # A jump to the guest's address, or a failure that the PC will show.
            assert host.register(PC) != end
        registers = [host.register(number) for number in range(16)]
        if registers[PC] == end:
            registers[PC] = ADDRESS + 4
        flags = host.unicorn.reg_read(arm_const.UC_ARM_REG_XPSR) & FLAG_BITS
        return State(registers, flags | host.read_word(STATE))

    def check(self, rules: Rules, translation: Translation) -> bool:
        """False if no operands were found."""
        chance, decoded = self.chance, rules.decode(translation.word)
        at = ADDRESS - AREA
        memory = self.content[:at] + struct.pack("<I", translation.word) + self.content[at + 4 :]
        for _ in range(4):
            values = [
                chance.choice((self.pointer(), self.pointer(), chance.randrange(40), chance.getrandbits(32)))
                for _ in range(15)
            ]
            before = State([*values, ADDRESS], chance.getrandbits(32) & (FLAG_BITS | GE_BITS))
            before.registers[SP] = self.pointer()
            if wanted := self.run_guest(memory, before, decoded):
                break
        else:
            return False

        got = self.run_host(memory, before, translation.content)
        ignored = translation.dead_registers
        if decoded.writes >> PC and translation.target == STACKED:
            got.registers[PC] = self.host.read_word(got.registers[SP])
            got.registers[SP] += 4
        elif decoded.writes >> PC and translation.target != PC:
            got.registers[PC] = got.registers[translation.target]
            ignored |= 1 << translation.target
        for state in (got, wanted):
            state.registers[PC] &= ~3
            state.registers[:] = [0 if ignored >> number & 1 else each for number, each in enumerate(state.registers)]
            state.apsr &= ~(translation.dead_flags << 28)
        assert got == wanted, translation.describe()
        assert self._kept(self.host, before, wanted) == self._kept(self.guest, before, wanted), translation.describe()
        return True

    def _kept(self, machine: Machine, before: State, after: State) -> bytearray:
        """The memory, less what is under SP. What the guest stores at or above its new SP always counts."""
        content = machine.read(AREA, AREA_SIZE)
        kept = bytearray(content)
        for state in (before, after):
            kept[state.registers[SP] - AREA - BELOW_STACK : state.registers[SP] - AREA] = bytes(BELOW_STACK)
        for stored, byte in self.accesses:
            if stored and byte >= after.registers[SP] and after.registers[SP] < before.registers[SP]:
                kept[byte - AREA] = content[byte - AREA]
        return kept


def compare(rules: Rules, family: str, seed: int, each: int) -> tuple[int, int]:
    """Returns how many instructions were compared, and of how many."""
    chance = Random(seed)
    pair = Pair(chance)
    translations = list(rules.sample(chance, each, [name for name in ENCODINGS if name.startswith(FAMILIES[family])]))
    return sum(pair.check(rules, translation) for translation in translations), len(translations)


@pytest.mark.parametrize(("family", "each"), [("data", 25), ("single", 40), ("multiple", 150), ("multiply", 50)])
def test_rules_match_a32_whenever_an_exception_comes(rules: Rules, family: str, each: int) -> None:
    compared, drawn = compare(rules, family, 1, each)
    assert compared > drawn / 2 > 400
