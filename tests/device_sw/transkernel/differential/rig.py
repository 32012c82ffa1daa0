"""Runs a case translated, and compares the outcome with the reference's."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
from unicorn import UC_HOOK_CODE, UC_HOOK_EDGE_GENERATED

from transkernel.m3 import CrashError
from transkernel.m3_translator import Translator
from transkernel.machine import APSR_MASK, REGISTER_NAMES, SP

from . import host_code
from .cases import (
    APSR,
    CACHES,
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
)
from .reference import LostError, Outcome, Reference

_PADS_END = PADS + PAD_COUNT * PAD_SIZE
_UDF = 0xE7F000F0


@dataclass(frozen=True)
class Setup:
    """How the translator is configured and driven. None of it may change an outcome."""

    mode: str
    pads: str = "outside"  # or "cold", or "unsupported": the exit that they cause
    constant: bool = True
    memory: int = CACHES[0]
    memory_size: int = 16 << 10
    counting: bool = False
    longest_stretch: int = 0
    fuel: int = 0  # above 0, each set runs in slices of up to this many instructions
    flush: bool = False  # between slices
    fall_back: bool = False  # after a few slices, for the A32 to finish
    seed: int = 0

    @classmethod
    def draw(cls, mode: str, chance: Random) -> Setup:
        pads = chance.choice(("outside", "cold", "unsupported"))
        return cls(mode, pads, chance.random() < 0.8, chance.choice(CACHES), counting=chance.random() < 0.3)


@dataclass
class Mismatch:
    case: Case
    setup: Setup
    set: int | None  # None if it is not known, as after a crash
    differences: list[str]


class Rig:
    def __init__(self, firmware: Path, *, stepping: bool = False) -> None:
        """`stepping` checks alignment before each translated instruction, and is much slower."""
        self.reference, self.translator = Reference(), Translator(firmware)
        self.below_stack = self.translator.layout.constants["TK_BELOW_STACK"]
        self.seconds = 20.0
        self.handed_over = 0  # how many sets of the last check the A32 finished
        self._problems: list[str] = []
        self.translator.map_guest(TEXT, 0x10000)
        self.translator.map_guest(WINDOWS - SPARE_STACK, SPARE_STACK + WINDOWS_SIZE)
        self.translator.write(PADS, _UDF.to_bytes(4, "little") * (PAD_COUNT * PAD_SIZE // 4))
        self.translator.unicorn.hook_add(UC_HOOK_EDGE_GENERATED, self._on_new_code)
        for cache in CACHES * stepping:
            self.translator.unicorn.hook_add(UC_HOOK_CODE, self._on_step, begin=cache, end=cache + (1 << 20))

    def start(self, case: Case, setup: Setup) -> None:
        self.translator.write(TEXT, case.text.tobytes())
        self.translator.write(WINDOWS, case.memory.tobytes())
        text = [(TEXT, TEXT + TEXT_SIZE, setup.constant and not case.writes_text)]
        self.translator.start(
            setup.mode,
            text + [(PADS, _PADS_END, True)] * (setup.pads != "outside"),
            cold=range(PADS, _PADS_END, PAD_SIZE) if setup.pads == "cold" else (),
            memory=setup.memory,
            memory_size=setup.memory_size,
            counting=setup.counting or setup.fuel > 0,
            longest_stretch=setup.longest_stretch,
        )

    def check(self, case: Case, setup: Setup, expected: Outcome | None = None) -> Mismatch | None:
        """A difference from `expected` counts once the slower, mended reference confirms it."""
        if expected and ((found := self._compare(case, setup, expected)) is None or found.set is None):
            return found
        with self.reference.mended(case):
            return self._compare(case, setup, self.reference.run(case))

    def _compare(self, case: Case, setup: Setup, expected: Outcome) -> Mismatch | None:
        self._problems.clear()
        try:
            got, exits = self._run(case, setup)
            if setup.fall_back:
                got = self.reference.run(case, since=got)
        except (CrashError, LostError) as error:
            return Mismatch(case, setup, None, [*self._problems[:1], str(error)])
        if self._problems:
            return Mismatch(case, setup, None, self._problems[:1])
        wrong_bytes = self._wrong_bytes(case, expected, got)
        wrong = (got.states != expected.states).any(axis=1) | np.isin(case.windows, wrong_bytes // case.window)
        wrong_text = np.flatnonzero(got.text != expected.text) if case.writes_text else []
        if not (wrong.any() or len(wrong_bytes) or len(wrong_text)):
            return None
        row = int(wrong.argmax())
        pairs = zip((*REGISTER_NAMES, "apsr"), expected.states[row], got.states[row], strict=True)
        differences = [f"{name} should be {want:08x}, is {have:08x}" for name, want, have in pairs if want != have]
        own = wrong_bytes[wrong_bytes // case.window == case.windows[row]] if wrong.any() else wrong_bytes
        for index in np.unique(own // 4)[:8]:
            want, have = (outcome.memory.view(np.uint32)[index] for outcome in (expected, got))
            differences.append(f"[{WINDOWS + 4 * index:08x}] should be {want:08x}, is {have:08x}")
        differences += [f"[{TEXT + 4 * index:08x}] should be {expected.text[index]:08x}" for index in wrong_text]
        cause = self.translator.exit_name(int(exits[row]))
        differences.append(f"exit: {cause}" + (f", after {self.translator.last_fault}" if cause == "fault" else ""))
        return Mismatch(case, setup, row, differences)

    def _run(self, case: Case, setup: Setup) -> tuple[Outcome, np.ndarray]:
        translator = self.translator
        self.start(case, setup)
        runs = translator.new("emulated_run", len(case.states))
        runs["r"], runs["apsr"] = case.states[:, :APSR], case.states[:, APSR]
        runs["stack_end"] = case.states[:, SP] if case.stack_start is None else case.window_starts + case.window
        runs["fuel"], runs["slices"], runs["flush"] = 2**31 - 1, 2**32 - 1, setup.flush
        if setup.fuel:  # By window, so that a set keeps its slices when it is run alone.
            draws = np.random.default_rng(setup.seed).integers(0, 1 << 30, (len(case.memory) // case.window, 2))
            runs["fuel"] = 1 + draws[case.windows, 0] % setup.fuel
            if setup.fall_back:
                runs["slices"] = 1 + draws[case.windows, 1] % 3
        runs = translator.run_each(runs, self.seconds)
        self.handed_over = int((runs["exit"] == translator.layout.constants["TK_EXIT_FUEL"]).sum())
        states = np.column_stack([runs["r"], runs["apsr"] & APSR_MASK])
        memory = np.frombuffer(translator.read(WINDOWS, len(case.memory)), np.uint8)
        text = np.frombuffer(translator.read(TEXT, TEXT_SIZE), np.uint32) if case.writes_text else case.text
        return Outcome(states, memory, text), runs["exit"]

    def _wrong_bytes(self, case: Case, expected: Outcome, got: Outcome) -> np.ndarray:
        """Leaves out what is just under SP at the end, and what was so at the start and has not been stored to."""
        offsets = np.flatnonzero(expected.memory != got.memory)
        first, last = np.zeros((2, len(case.memory) // case.window), np.int64)
        first[case.windows], last[case.windows] = case.states[:, SP], expected.states[:, SP]
        owners = offsets // case.window
        under_first, under_last = first[owners] - WINDOWS - offsets, last[owners] - WINDOWS - offsets
        if case.stack_start is not None:
            return offsets[(under_last <= 0) | (offsets % case.window < case.stack_start)]
        untouched = expected.memory[offsets] == case.memory[offsets]
        free = (under_last > 0) & (under_last <= self.below_stack)
        return offsets[~(free | untouched & (under_first > 0) & (under_first <= self.below_stack))]

    def shrink(self, mismatch: Mismatch) -> Mismatch:
        """One set, the plainest setup, and as few instructions as still go wrong."""
        self.seconds, kept = 1, self.seconds
        rows = range(len(mismatch.case.states)) if mismatch.set is None else [mismatch.set]
        for row in rows:
            alone = replace(mismatch.case)
            alone.keep([row])
            if found := self._check_anew(alone, mismatch.setup):
                mismatch = found
                break
        for plainer in ({"fall_back": False}, {"flush": False}, {"fuel": 0, "fall_back": False}, {"counting": False}):
            mismatch = self._check_anew(mismatch.case, replace(mismatch.setup, **plainer)) or mismatch
        for index in reversed(mismatch.case.removable):
            smaller = replace(mismatch.case, text=mismatch.case.text.copy())
            smaller.text[index] = NOP
            mismatch = self._check_anew(smaller, mismatch.setup) or mismatch
        self.seconds = kept
        return mismatch

    def _check_anew(self, case: Case, setup: Setup) -> Mismatch | None:
        for cache in CACHES:  # Else Unicorn might not show us unchanged code again.
            self.translator.unicorn.ctl_remove_cache(cache, cache + (1 << 20))
        return self.check(case, setup)

    def _on_new_code(self, _unicorn, block, _previous, _) -> None:
        if block.pc >= CACHES[0] and (found := host_code.problem(block.pc, self.translator.read(block.pc, block.size))):
            self._problems.append(found)

    def _on_step(self, _unicorn, address, size, _) -> None:
        if found := host_code.misalignment(self.translator.read(address, size), self.translator.register):
            self._problems.append(f"at {address:#x}, {found}")
