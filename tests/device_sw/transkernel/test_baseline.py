"""That the baseline is as good as a generic translator, and right where only it can go wrong."""

from random import Random

import numpy as np
import pytest

from transkernel.building import built
from transkernel.m3 import instructions
from transkernel.machine import PC, SP

from .differential.cases import CODE, PADS, TEXT, TEXT_SIZE, Case, branch, move_wide, operands, random_states
from .differential.rig import Rig, Setup

WINDOW, SETS = 1024, 32
TABLE_3_4 = (0xE6910222, 0xE2910106, 0xE0410002)  # ldr r0, [r1], r2, lsr #4; adds r0, r1, #0x80000001; sub r0, r1, r2
ADD, SUB, ADDS, CMP = 0xE0800000, 0xE0400000, 0xE0900000, 0xE1500000


def data(operation, rd, rn, rm):
    return operation | rn << 16 | rd << 12 | rm


@pytest.fixture(scope="module")
def rig():
    return Rig(built("emulated.elf"))


def case_of(words, chance):
    words = [*words, branch(CODE + 4 * len(words), PADS)]
    text = operands(chance, TEXT_SIZE // 4)
    text[(CODE - TEXT) // 4 :][: len(words)] = words
    memory, states = operands(chance, SETS * WINDOW // 4).view(np.uint8), random_states(chance, SETS)
    case = Case("block", text, CODE, len(words), states, WINDOW, memory, np.arange(SETS), words)
    states[:, SP], states[:, PC] = case.window_starts + WINDOW // 2, CODE
    return case


def host_instructions(rig, *words):
    """How many each of a block's instructions becomes."""
    rig.start(case_of(words, Random(0)), Setup("baseline"))
    lines = rig.translator.listing(CODE, CODE + 4 * len(words))
    counts = [len([*instructions(line.code)]) for line in lines if line.guest_bytes]
    assert len(counts) == len(words)
    return counts


def test_table_3_4_takes_no_more_than_the_papers_baseline(rig):
    assert 7 < sum(host_instructions(rig, *TABLE_3_4)) <= 27


def test_a_register_is_loaded_once_and_stored_once_in_a_block(rig):
    assert host_instructions(rig, *[data(ADD, 0, 0, 1)] * 4) == [3, 1, 1, 2]


def test_flags_that_are_overwritten_cost_nothing(rig):
    assert host_instructions(rig, data(CMP, 0, 2, 3), data(CMP, 0, 0, 1))[0] == 0
    with_flags, without = (host_instructions(rig, data(add, 0, 0, 1), data(CMP, 0, 2, 3)) for add in (ADDS, ADD))
    assert with_flags == without


def test_constants_are_folded_and_copies_propagated(rig):
    assert sum(host_instructions(rig, 0xE3A00001, 0xE1A01200, data(ADD, 0, 0, 1), 0xE1A01000)) == 3  # r0 = r1 = 17


def crowded(chance):
    """Two rounds over the registers, so that the first's results are all live and none is ever stored."""
    numbers = [*range(13), 14]
    words = []
    for _ in range(2):
        chance.shuffle(numbers)
        words += [data(chance.choice((ADD, SUB, ADDS, 0xE0B00000)), n, n, chance.choice(numbers)) for n in numbers]
        words.append(0xE0A00090 | numbers[0] << 16 | numbers[1] << 12 | numbers[2] << 8 | numbers[3])  # umlal
    return words


def constants(chance):
    """Any data processing, on values that are all known when it is translated, and a conditional move after it."""
    words = [word for number in range(4) for word in move_wide(number, int(operands(chance, 1)[0]))]
    for result in range(4, 10):
        operation, sets_flags = chance.randrange(16), chance.randrange(2)
        compares, moves = 8 <= operation < 12, operation in (13, 15)
        shift = chance.choice((chance.randrange(128) << 5, chance.randrange(4) << 8 | chance.randrange(4) << 5 | 16))
        first = 0 if moves else chance.randrange(4)
        word = 0xE0000000 | operation << 21 | (sets_flags | compares) << 20 | shift
        words.append(data(word, 0 if compares else result, first, chance.randrange(4)))
    return [*words, chance.randrange(14) << 28 | 0x03A0A001]


def long(chance):
    """More nodes than the intermediate form holds at once."""
    return [chance.choice((0xE88D0000, 0xE89D0000)) | chance.getrandbits(13) | 1 << 14 for _ in range(63)]  # stm, ldm


@pytest.mark.parametrize(("draw", "seeds"), [(crowded, 20), (constants, 100), (long, 3)])
def test_it_agrees_with_native(rig, draw, seeds):
    for seed in range(seeds):
        chance = Random(seed)
        mismatch = rig.check(case_of(draw(chance), chance), Setup("baseline", memory_size=128 << 10))
        assert not mismatch, (seed, mismatch.differences)
