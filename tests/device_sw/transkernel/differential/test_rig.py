"""The rig notices faults that are planted in the translator's binary."""

import pytest
from unicorn import UC_HOOK_CODE

from . import host_code
from .rig import Rig
from .trials import MismatchError, trial

_RETURN = b"\x70\x47"  # bx lr


def _misread(rig, change):
    """Makes the decoder see each word changed."""
    translator, entry = rig.translator, rig.translator.symbols["tk_decode"] & -2

    def on_entry(*_):
        translator.set_register(0, change(translator.register(0)))

    translator.unicorn.hook_add(UC_HOOK_CODE, on_entry, begin=entry, end=entry)


def _first_mismatch(rig, name, mode):
    with pytest.raises(MismatchError) as caught:  # noqa: PT012
        for seed in range(200):
            trial(rig, name, seed, 32, [mode])
    return str(caught.value)


def _unsigned_bytes(word):
    """sadd8 and its kin as uadd8, which differs in GE alone."""
    return word | 1 << 22 if word & 0x0FF00F90 == 0x06100F90 else word


@pytest.mark.parametrize(
    ("name", "change", "sign"),
    [
        ("parallel", _unsigned_bytes, "apsr should be"),
        ("word-immediate", lambda word: word | 1 << 22 if word & 0x0E100000 == 0x04000000 else word, "] should be"),
        ("clz", lambda word: word & 0xF0000000 | 0x0F000000 if word & 0x0FF00000 == 0x01600000 else word, "pc should"),
    ],
    ids=["a wrong GE", "a short store", "a refused instruction"],
)
def test_a_wrong_instruction_is_caught(firmware, name, change, sign):
    rig = Rig(firmware)
    _misread(rig, change)
    assert sign in _first_mismatch(rig, name, "full")


def test_a_wrong_block_is_shrunk_to_its_cause(firmware):
    rig = Rig(firmware)
    _misread(rig, lambda word: word & ~(1 << 22) if word & 0x0FE000F0 == 0x00C00090 else word)  # smull as umull
    report = _first_mismatch(rig, "block", "registers")
    assert "smull" in report
    assert "umull" in report
    assert "It needs more than one" not in report


def test_a_fallback_that_rewrites_nothing_is_caught(firmware):
    rig = Rig(firmware)
    rig.translator.write(rig.translator.symbols["tk_fall_back"] & -2, _RETURN)
    assert "--mode full" in _first_mismatch(rig, "fallback", "full")


@pytest.mark.parametrize(
    ("halves", "wrong"),
    [
        ("eb01 0002", None),  # add.w r0, r1, r2
        ("eb01 000d", "undefined or UNPREDICTABLE"),  # add.w r0, r1, sp
        ("fa50 f080", "undefined or UNPREDICTABLE"),  # uxtab, which Unicorn's M3 runs
        ("f850 0b04", "undefined or UNPREDICTABLE"),  # ldr r0, [r0], #4
        ("e890 0002", "undefined or UNPREDICTABLE"),  # ldm.w of one register
        ("e9d0 1100", "undefined or UNPREDICTABLE"),  # ldrd r1, r1
        ("bf04 4608 4770", None),  # itt eq; moveq; bxeq lr
        ("bf04 4770 4608", "IT block"),
        ("bf08 d000", "IT block"),  # it eq; beq
    ],
)
def test_host_code_that_an_m3_leaves_open_is_caught(halves, wrong):
    found = host_code.problem(0, b"".join(bytes.fromhex(half)[::-1] for half in halves.split()))
    assert wrong in found if wrong else found is None
