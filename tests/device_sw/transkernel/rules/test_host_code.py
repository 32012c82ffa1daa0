"""What the rules emit: that a real Cortex-M3 may run it, and that it is short."""

import ctypes
import re
import subprocess
from pathlib import Path
from random import Random

import pytest

from boardyard.architectures import Architecture
from boardyard.building import toolchains
from transkernel.m3 import instructions

from .host import STACKED, THUMB, Rules, Translation

IDENTITY, SIDE_EFFECT, CONSTANT, SHIFT, NO_COUNTERPART, REGISTER = range(6)
NZCV, R12 = 15, 1 << 12


@pytest.fixture(scope="module")
def translations(rules: Rules) -> list[Translation]:
    return list(rules.sample(Random(2), 100))


def assemble(lines: list[str], folder: Path) -> str:
    """LLVM's complaints. It knows what an M3 lacks, and which registers make an encoding UNPREDICTABLE."""
    source = folder / "code.s"
    source.write_text("\n".join([".syntax unified", ".thumb", *lines, ""]))
    command = [*toolchains.cc(Architecture.CORTEX_M), "-c", source, "-o", folder / "code.o"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stderr


def test_every_instruction_has_a_translation(translations: list[Translation]) -> None:
    assert len(translations) > 15_000
    assert [each.describe() for each in translations if not each.translated] == []


def test_an_assembler_for_the_m3_accepts_all_host_code(translations: list[Translation], tmp_path: Path) -> None:
    lines = []
    for each in translations:
        own = each.lines
        assert len(own) == each.count == len(list(instructions(each.content))), each.describe()
        lines += [re.sub(r"^(b\w\w|cbnz \w+,) #\w+$", r"\1 1f; nop; 1:", line) for line in own]
    assert assemble(lines, tmp_path)[:3000] == ""


@pytest.mark.parametrize("line", ["and.w r0, sp, r1", "sub.w sp, fp, #12", "pop.w {lr, pc}", "uxtab r0, r1, r2"])
def test_that_assembler_refuses_what_an_m3_must_not_run(line: str, tmp_path: Path) -> None:
    assert "error" in assemble([line], tmp_path)


def test_sp_is_only_where_the_manual_allows_it(translations: list[Translation]) -> None:
    """The assembler lets some of the other places pass, such as `ldrb.w sp, [r0]`."""
    condition = "(?:eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
    forms = (
        r"(add|sub)[sw]?@(\.w)? (?!sp)\w+, sp, (?!sp).*",
        r"(add|sub)[sw]?@(\.w)? sp, (sp, )?(#-?\w+|(?!sp)\w+(, lsl #[1-3])?)",
        r"add@ \w+, (sp, )?\w+",
        r"(mov|cmp)@ \w+, \w+",
        r"cm[pn]@\.w sp, (?!sp).*",
        r"str@(\.w)? sp, \[\w+(, (?!sp).*|\].*)",
        r"(ldr|str)\w*(\.w)? ((?!sp)\w+, )+\[sp(, (?!sp).*|\].*)",
        r"(ldm|stm)\w*(\.w)? sp!?, \{((?!sp).)*",
    )
    allowed = re.compile("|".join(forms).replace("@", condition))
    lines = {line for each in translations for line in each.lines if re.search(r"\bsp\b", line)}
    assert len(lines) > 1000
    assert [line for line in lines if not allowed.fullmatch(line)] == []


def test_no_instruction_is_in_a_place_where_an_it_block_forbids_it(translations: list[Translation]) -> None:
    for each in translations:
        remaining = 0
        for line, content in zip(each.lines, instructions(each.content), strict=True):
            if remaining:
                remaining -= 1
                encoding = int.from_bytes(content[:2], "little")
                assert encoding >= 0x40, each.describe()  # movs
                assert encoding >> 12 != 0xD, each.describe()  # b<cond>
                assert not (remaining and re.search(r"^bl?x|^ldr\S* pc|pc}", line)), each.describe()
            elif re.match(r"it[te]* ", line):
                remaining = line.index(" ") - 1
        assert remaining == 0, each.describe()


def test_the_papers_three_instructions_become_at_most_seven(rules: Rules) -> None:
    """Table 3.4: ldr r0, [r1], r2, lsr #4; adds r0, r1, #0x80000001; sub r0, r1, r2. Nothing is dead."""
    found = [rules.translate(word) for word in (0xE6910222, 0xE2910106, 0xE0410002)]
    assert [each.rule_class for each in found] == [SIDE_EFFECT, CONSTANT, IDENTITY]
    assert sum(each.count for each in found) <= 7


@pytest.mark.parametrize(
    ("word", "dead_registers", "dead_flags", "rule_class", "expected"),
    [
        (0xE2800001, 0, 0, IDENTITY, "add.w r0, r0, #1"),
        (0xE2800001, 0, NZCV, IDENTITY, "adds r0, #1"),
        (0x12800001, 0, 0, IDENTITY, "it ne; addne r0, #1"),
        (0xE3500000, 0, NZCV, IDENTITY, ""),
        (0xE92D4010, 0, 0, IDENTITY, "push {r4, lr}"),
        (0xE8BD8010, 0, 0, IDENTITY, "pop {r4, pc}"),
        (0xE1A0F00E, 0, 0, IDENTITY, "bx lr"),
        (0xE98D0006, 0, 0, IDENTITY, "strd r1, r2, [sp, #4]"),  # stmib
        (0xE1800211, 0, 0, SHIFT, "push {r3}; lsl.w r3, r1, r2; orr.w r0, r0, r3; pop {r3}"),
        (0xE1800211, R12, 0, SHIFT, "lsl.w ip, r1, r2; orr.w r0, r0, ip"),
        (0xE7010002, 0, 0, SHIFT, "sub.w r1, r1, r2; str r0, [r1]; add r1, r2"),
        (0xE24BD004, 1 << 11, 0, REGISTER, "sub.w fp, fp, #4; mov sp, fp"),
        (0xE2E10000, 0, 0, NO_COUNTERPART, "mvn.w r0, r1; adc r0, r0, #0"),  # rsc
        (0xE1C000D8, 0, 0, NO_COUNTERPART, "ldr r1, [r0, #0xc]; ldr r0, [r0, #8]"),  # ldrd, around an erratum
    ],
)
def test_common_instructions_take_their_shortest_form(
    rules: Rules, word: int, dead_registers: int, dead_flags: int, rule_class: int, expected: str
) -> None:
    found = rules.translate(word, dead_registers, dead_flags)
    assert ("; ".join(found.lines), found.rule_class) == (expected, rule_class)


def test_a_popped_target_that_is_wanted_on_the_stack_stays_there(rules: Rules) -> None:
    assert rules.translate(0xE8BD8010, target=STACKED).lines == ["pop {r4}"]


def test_a_rule_without_room_emits_nothing_and_writes_nothing_past_the_end(rules: Rules) -> None:
    word = 0x10F0D21D  # rscsne sp, r0, sp, lsl r2
    needed = rules.translate(word).halfwords
    assert rules.translate(word, room=needed).translated
    for room in range(needed):
        found = rules.translate(word, room=room)
        assert (found.translated, found.full, found.halfwords) == (False, True, 0)
        assert not any(found.code[room:])


@pytest.mark.parametrize(
    ("kind", "condition", "name", "bits"),
    [(0, 14, "b", 11), (0, 11, "blt", 8), (1, 14, "b.w", 24), (1, 12, "bgt.w", 20), (2, 14, "bl", 24)],
)
def test_a_branch_reaches_as_far_as_its_encoding_and_no_further(
    rules: Rules, kind: int, condition: int, name: str, bits: int
) -> None:
    origin, reach, chance = 1 << 26, 1 << bits, Random(3)
    halfwords = (ctypes.c_uint16 * 2)()
    for offset in (-reach, -2, 0, reach - 2, *(chance.randrange(-reach, reach, 2) for _ in range(200))):
        length = rules.library.branch(kind, condition, offset + 4, halfwords)
        [(_, _, found, target)] = THUMB.disasm_lite(bytes(halfwords)[: 2 * length], origin)
        assert (found, target) == (name, f"#{origin + 4 + offset:#x}")
    assert [rules.library.branch(kind, condition, offset + 4, halfwords) for offset in (-reach - 2, reach)] == [0, 0]
