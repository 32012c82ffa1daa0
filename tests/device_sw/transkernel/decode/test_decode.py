"""The decoder, built for this host, against Capstone, Unicorn and a second reading of the manual."""

import ctypes
import re
import shutil
import subprocess
from collections.abc import Callable
from random import Random

import capstone
import pytest
from unicorn import UC_HOOK_MEM_WRITE

from transkernel.decoded import Decoded, Unsupported
from transkernel.machine import PC, State
from transkernel.native import A32

from ..differential.encodings import ENCODINGS, encoding_of
from .spelling import OPERATIONS, TRANSLATOR, plain, spelled

type Decode = Callable[[int], Decoded]

CAPSTONE = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_ARM)
APSR_BITS = (1 << 28, 1 << 29, 1 << 30, 1 << 31, 1 << 27, 15 << 16)  # in the order of TK_FLAG_*


@pytest.fixture(scope="module")
def decode(tmp_path_factory: pytest.TempPathFactory) -> Decode:
    if not shutil.which("cc"):
        pytest.skip("this host has no C compiler")
    library = tmp_path_factory.mktemp("decode") / "decode.so"
    checks = ("-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")
    subprocess.run(
        ["cc", "-std=c2x", "-shared", "-fPIC", *checks, *TRANSLATOR.glob("decode*.c"), "-o", library], check=True
    )
    function = ctypes.CDLL(library).tk_decode

    def decode(word: int) -> Decoded:
        function(ctypes.c_uint32(word), ctypes.byref(decoded := Decoded()))
        return decoded

    return decode


def defined_words(seed: int, each: int) -> list[int]:
    chance = Random(seed)
    drawn = (encoding.draw(chance) for encoding in ENCODINGS.values() for _ in range(each * encoding.weight))
    return [word for word in drawn if word is not None]


@pytest.fixture(scope="module")
def words() -> list[int]:
    """Defined ones, their neighbours by one bit, and uniform ones."""
    chance, defined = Random(7), defined_words(1, 100)
    return [
        *defined,
        *range(0xE320F000, 0xE320F100),  # each hint
        *(word ^ 1 << chance.randrange(32) for word in defined),
        *(chance.getrandbits(32) for _ in range(30_000)),
    ]


def disassembled(word: int) -> str:
    return "".join(f"{name} {rest}" for _, _, name, rest in CAPSTONE.disasm_lite(word.to_bytes(4, "little"), 0))


def is_memory_hint(word: int) -> bool:
    """Unallocated, so that it does nothing, and Capstone has no name for it."""
    return word & 0xFD700000 == 0xF4100000 and word & 0x02000010 != 0x02000010


def test_operands_are_those_that_capstone_finds(decode: Decode, words: list[int]) -> None:
    wrong, seen = [], set()
    for word in words:
        if (decoded := decode(word)).unsupported or is_memory_hint(word):
            continue
        seen.add(OPERATIONS[decoded.operation])
        theirs = re.sub(r"^(?:hint|dbg|csdb|esb|sevl)(\w\w)? .*", r"nop\1", disassembled(word))
        theirs = re.sub(r"^(?:(dmb|dsb|isb) .*|(?:dfb|p?ssbb) )", lambda found: found[1] or "dsb", theirs)
        if spelled(decoded) != plain(theirs):
            wrong.append(f"{word:08x}: {spelled(decoded)} is not {plain(theirs)}")
    assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(wrong[:: len(wrong) // 40 + 1])
    assert seen == set(OPERATIONS) - {"svc", "other"}


def test_supports_exactly_what_the_manual_defines(decode: Decode, words: list[int]) -> None:
    def defined(word: int) -> bool:
        jumps_by_an_unaligned_literal = word & 0x0F7FF000 == 0x051FF000 and word >> 28 != 15 and word % 4
        return is_memory_hint(word) or (encoding_of(word) is not None and not jumps_by_an_unaligned_literal)

    assert [f"{word:08x}" for word in words if defined(word) == bool(decode(word).unsupported)] == []


KINDS = {
    Unsupported.COPROCESSOR: r"mcr|mrc|mrrc|cdp|ldc|stc",
    Unsupported.SIMD: r"v|f[ls]|sha[12]|aes",
    Unsupported.SYSTEM: r"svc|smc|hvc|bkpt|cps|setend|srs|rfe|eret|bxj|mrs|msr|.*\^$|\w{3}s(\w\w)? pc,",
    Unsupported.THUMB: r"blx #",
}


def test_the_rest_is_of_the_kind_that_capstone_finds(decode: Decode, words: list[int]) -> None:
    wrong, seen = [], set()
    for word in words:
        kind, text = Unsupported(decode(word).unsupported), disassembled(word)
        seen.add(kind)
        # Capstone knows ARMv8 too, which took coprocessors 8 and 9, and the unconditional space of 10 and 11.
        of_armv8 = word >> 26 & 3 == 3 and (word >> 9 & 7 == 4 or (word >> 9 & 7 == 5 and word >> 28 == 15))
        if (
            text
            and not of_armv8
            and not re.match(KINDS.get(kind, "udf|trap" if kind == Unsupported.UNDEFINED else ""), text)
        ):
            wrong.append(f"{word:08x}: {text} is not {kind.name}")
    assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(wrong[:: len(wrong) // 40 + 1])
    assert seen == set(Unsupported)


def test_an_unsupported_instruction_keeps_everything_alive(decode: Decode) -> None:
    svc = decode(0x1F123456)
    assert (OPERATIONS[svc.operation], svc.immediate, svc.condition) == ("svc", 0x123456, 1)
    assert (svc.reads, svc.writes, svc.flags_read, svc.flags_written) == (0xFFFF, 0, 63, 0)


def test_reads_and_writes_cover_what_a_processor_does(decode: Decode) -> None:
    """What is not written stays. And what is written, or stored, does not depend on what is not read."""
    chance, processor, code = Random(3), A32(), 0x8000_0000
    stores: list[tuple[int, int]] = []
    memory = Random(4).randbytes(0x10000)
    processor.map(0, len(memory))
    processor.map(code, 4)
    processor.unicorn.hook_add(UC_HOOK_MEM_WRITE, lambda _uc, _kind, at, _size, value, _: stores.append((at, value)))

    def after(start: State) -> tuple[State, list[tuple[int, int]]] | None:
        stores.clear()
        processor.write(0, memory)
        processor.state = start
        return (processor.state, stores.copy()) if processor.run(code + 4).cause == "until" else None

    checked = 0
    for word in defined_words(2, 15):
        it = decode(word := word if word >> 28 == 15 else word & 0x0FFFFFFF | 0xE0000000)
        if it.unsupported or it.writes >> PC or OPERATIONS[it.operation] in ("wfi", "wfe", "yield"):
            continue
        processor.write_code(code, word.to_bytes(4, "little"))
        reaches_memory = OPERATIONS.index("load") <= it.operation <= OPERATIONS.index("swp")
        values = [
            chance.randrange(0x1000, 0x2000, 8)
            if reaches_memory
            else chance.getrandbits(32) & chance.choice((-1, -256))
            for _ in range(PC)
        ]
        flags_read, flags_written = (
            sum(bits for n, bits in enumerate(APSR_BITS) if flags >> n & 1)
            for flags in (it.flags_read, it.flags_written)
        )
        first = State([*values, code], chance.getrandbits(32) & sum(APSR_BITS))
        others = [value if it.reads >> n & 1 else value ^ 0xFFFF_FFF8 for n, value in enumerate(values)]
        second = State([*others, code], first.apsr ^ sum(APSR_BITS) & ~flags_read)
        if not (one := after(first)):
            continue
        two = after(second)
        assert two, spelled(it)
        for start, end in ((first, one[0]), (second, two[0])):
            kept = [n for n in range(PC) if not it.writes >> n & 1]
            assert [start.registers[n] for n in kept] == [end.registers[n] for n in kept], spelled(it)
            assert not (start.apsr ^ end.apsr) & ~flags_written, spelled(it)
        written = [n for n in range(PC) if it.writes >> n & 1]
        assert [one[0].registers[n] for n in written] == [two[0].registers[n] for n in written], spelled(it)
        assert not (one[0].apsr ^ two[0].apsr) & flags_written, spelled(it)
        assert one[1] == two[1], spelled(it)
        checked += 1
    assert checked > 1500
