"""How much of a kernel translates, and how its data are told from its instructions."""

import gzip
import struct
from pathlib import Path

import pytest

from transkernel import command
from transkernel.building import built
from transkernel.census import census_lines, take_census
from transkernel.decoded import Unsupported
from transkernel.kallsyms import Symbol
from transkernel.kernel import Kernel, debian_kernel
from transkernel.kernel_text import read_text
from transkernel.m3_translator import Translator

BASE = 0xC030_0000
WORDS = [
    0xE3500001,  # cmp r0, #1
    0x979FF100,  # ldrls pc, [pc, r0, lsl #2]
    0xEA000003,  # b to the mrc
    BASE + 0x14,
    BASE + 0x18,
    0xE59F0014,  # ldr r0, the first literal
    0xE1CF21D4,  # ldrd r2, r3, the other two
    0xEE1D0F70,  # mrc p15, 0, r0, c13, c0, 3
    0xF10C0080,  # cpsid i
    0xE12FFF1E,  # bx lr
    0xE7F001F2,  # udf, to which nothing leads
    0xE0000F9F,  # mul r0, pc, pc
    0xE51F0034,  # a literal, which as a load would make data of the second word
    0xFFFFFFFF,
    0xE7F000F0,
    0,
    BASE,
    BASE,
    0xE6510F92,  # uadd8 r0, r1, r2
]
END = BASE + 4 * len(WORDS)
SMALL = Kernel(
    BASE,
    struct.pack(f"<{len(WORDS)}I", *WORDS),
    0,
    [
        Symbol(BASE, "T", "_stext"),
        *(Symbol(END - 4, "T", name) for name in ("_etext", "_sinittext")),
        Symbol(END, "T", "_einittext"),
    ],
)


@pytest.fixture
def translator() -> Translator:
    return Translator(built("emulated.elf"))


def test_only_what_the_code_shows_to_be_data_is_data() -> None:
    text = read_text(SMALL)
    assert [(address - BASE) // 4 for run in text.runs for address in run] == [0, 1, 2, *range(5, 12), 18]
    assert text.data == {"jump tables": 2, "literals": 3, "padding": 1, "tables of functions": 2}


@pytest.mark.parametrize("mode", ["baseline", "registers", "full"])
def test_refusals_are_counted_by_kind(translator: Translator, mode: str) -> None:
    census = take_census(SMALL, translator, mode)
    assert census.refused == {
        Unsupported.COPROCESSOR: [BASE + 4 * 7],
        Unsupported.SYSTEM: [BASE + 4 * 8],
        Unsupported.UNDEFINED: [BASE + 4 * 10],
        Unsupported.UNPREDICTABLE: [BASE + 4 * 11],
    }
    assert (census.instructions, census.translated, census.share) == (11, 7, 7 / 9)
    assert "1 undefined udf 1" in [" ".join(line.split()) for line in census_lines(census, SMALL)]


def test_symbols_lie_where_their_code_is() -> None:
    kernel = debian_kernel()
    assert len(kernel.symbols) > 30_000
    assert kernel.symbol_at(kernel.address_of("sort") + 4).name == "sort"
    assert kernel.read(kernel.address_of("cpu_v7_do_idle"), 8) == struct.pack("<2I", 0xF57FF04F, 0xE320F003)  # dsb, wfi


def test_debians_kernel_translates(translator: Translator) -> None:
    """A twentieth of it. `transkernel census` takes it all."""
    census = take_census(debian_kernel(), translator, "full", every=20)
    assert census.instructions > 100_000
    assert census.share >= 0.999
    assert Unsupported.NO not in census.refused


HEADER = bytes(0x24) + bytes.fromhex("18286f01")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "no zImage"),
        (b"\x7fELF" + bytes(100), "no zImage"),
        (HEADER + b"\xfd7zXZ\x00" + bytes(50), "damaged"),
        (HEADER + gzip.compress(b"no kernel"), "no table of symbols"),
        (None, "cannot read"),
    ],
    ids=["empty", "elf", "damaged", "no-symbols", "missing"],
)
def test_a_file_that_is_no_kernel_is_refused(
    tmp_path: Path, capsys: pytest.CaptureFixture[str], content: bytes | None, complaint: str
) -> None:
    if content is not None:
        (tmp_path / "vmlinuz").write_bytes(content)
    assert command.run(["census", str(tmp_path / "vmlinuz")]) == 2
    said = capsys.readouterr().err
    assert complaint in said
    assert str(tmp_path / "vmlinuz") in said
