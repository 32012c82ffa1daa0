"""Translated code does what an A32 processor does. A failure's first line is the command that repeats it."""

import pytest

from .encodings import ENCODINGS
from .rig import Rig
from .trials import COMPOUND, Tally, trial


@pytest.mark.parametrize("name", ENCODINGS)
def test_an_encoding(rig, name):
    for seed in range(10 * ENCODINGS[name].weight):
        trial(rig, name, seed, sets=32)


@pytest.mark.parametrize("name", ["block", "program"])
def test_random_code(rig, name):
    for seed in range(25):
        trial(rig, name, seed, sets=16)


def test_the_a32_finishes_the_work_after_a_fallback_at_any_point(rig):
    tally = Tally()
    for seed in range(25):
        trial(rig, "fallback", seed, sets=24, tally=tally)
    assert tally.events["handed over"] > 500
    assert tally.events["rewritten"] > 50


def test_a_small_cache_and_flushes_at_any_point_change_nothing(rig):
    tally = Tally()
    for seed in range(12):
        trial(rig, "flush", seed, sets=3, tally=tally)
    assert tally.events["flushes"] > 100
    assert tally.events["pins"] > 5


def test_host_code_keeps_sp_and_its_wide_accesses_aligned(firmware):
    rig = Rig(firmware, stepping=True)
    for name in [*ENCODINGS, *COMPOUND[:2]]:
        for seed in range(100, 100 + (ENCODINGS[name].weight if name in ENCODINGS else 2)):
            trial(rig, name, seed, sets=3)
