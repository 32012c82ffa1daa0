"""What a name and a seed stand for: a case, and the setups to run it under in each mode."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from transkernel.machine import MODES

from . import programs
from .cases import Case
from .encodings import ENCODINGS, encoding_of
from .report import describe
from .rig import Rig, Setup
from .single import Singles

COMPOUND = ("block", "program", "fallback", "flush")


class MismatchError(AssertionError):
    pass


@dataclass
class Tally:
    """Guest instructions are those that ran translated and were compared, in any mode."""

    instructions: Counter[str] = field(default_factory=Counter)
    cases: Counter[str] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    words: set[int] = field(default_factory=set)

    def add(self, other: Tally) -> None:
        self.instructions += other.instructions
        self.cases += other.cases
        self.events += other.events
        self.words |= other.words


def trial(rig: Rig, name: str, seed: int, sets: int, modes: Sequence[str] = MODES, tally: Tally | None = None) -> None:
    """`name` is an encoding, one of COMPOUND, or a word in hexadecimal. A mismatch is raised, shrunk and described."""
    case = _case(rig, name, Random(f"{name} {seed}"), sets)
    expected = rig.reference.run(case)
    counts = []
    for mode in modes:
        setup = _setup(name, mode, Random(f"{name} {seed} {mode}"))
        if name == "program" and mode == MODES[seed % len(MODES)]:
            setup = replace(setup, counting=True)
        if mismatch := rig.check(case, setup, expected):
            again = f"python -m {__package__} {name} --mode {mode} --seed {seed} --sets {sets}"
            raise MismatchError(f"{again}\n{describe(rig, rig.shrink(mismatch))}")
        if tally and name in COMPOUND:
            counts.append(_count(rig, setup, tally))
    if tally:
        tally.cases[name] += 1
        tally.words.update(case.subjects)
        if name in ("fallback", "flush"):
            tally.instructions[name] += sum(counts)
        else:  # Each mode ran the same instructions. Those around a single one are not counted.
            each = max(counts) if name == "program" else len(case.states) * (case.length if name == "block" else 1)
            tally.instructions[name] += each * len(modes)


def _case(rig: Rig, name: str, chance: Random, sets: int) -> Case:
    if name in COMPOUND:
        return programs.draw("block" if name == "block" else "program", chance, sets)
    singles = Singles(rig.reference, rig.below_stack)
    if name in ENCODINGS:
        return singles.draw(ENCODINGS[name], chance, sets)
    encoding = encoding_of(word := int(name, 16))
    if not encoding:
        raise ValueError(f"{name} is no defined integer instruction")
    if case := singles.of(encoding, word, chance, sets):
        return case
    raise ValueError(f"found no operands with which {name} leaves SP, the PC and its address in memory")


def _setup(name: str, mode: str, chance: Random) -> Setup:
    setup = Setup.draw(mode, chance)
    if name not in COMPOUND:
        return setup
    setup = replace(setup, memory_size=128 << 10, seed=chance.getrandbits(32))
    if name == "fallback":
        stretch = chance.choice((1, 1, 3, 0))
        return replace(setup, fuel=chance.choice((10, 40, 120)), longest_stretch=stretch, fall_back=True)
    if name == "flush":
        setup = replace(setup, memory_size=8 << 10, fuel=chance.choice((0, 30, 100)), fall_back=chance.random() < 0.3)
        return replace(setup, flush=setup.fuel > 0, longest_stretch=chance.choice((0, 4)))
    return setup


def _count(rig: Rig, setup: Setup, tally: Tally) -> int:
    """Returns the guest instructions of the last run, or 0 if it had no counters."""
    statistics = rig.translator.statistics()
    tally.events.update({event: statistics[event] for event in ("flushes", "pins", "rewritten")})
    tally.events["handed over"] += rig.handed_over
    return statistics["guest_instructions"]
