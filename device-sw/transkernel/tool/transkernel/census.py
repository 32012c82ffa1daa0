"""Puts the text of a kernel through the translator, on an emulated Cortex-M3, and counts what it refuses."""

import ctypes
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import capstone

from transkernel.decoded import Decoded, Unsupported
from transkernel.errors import TranskernelError
from transkernel.kernel import Kernel
from transkernel.kernel_text import read_text
from transkernel.m3_translator import Translator

SET_ASIDE = (Unsupported.COPROCESSOR, Unsupported.SIMD, Unsupported.SYSTEM)
"""VFP and Advanced SIMD are coprocessors 10 and 11. The `udf` of a BUG() is not set aside."""

_KINDS = {
    Unsupported.COPROCESSOR: "coprocessor",
    Unsupported.SIMD: "VFP and SIMD",
    Unsupported.SYSTEM: "system",
    Unsupported.THUMB: "call of Thumb code",
    Unsupported.UNDEFINED: "undefined",
    Unsupported.UNPREDICTABLE: "unpredictable",
    Unsupported.NO: "has no rule",
}
_DECODED = 0xA030_0000
_ALWAYS = 0xE000_0000


@dataclass
class Census:
    data: Counter[str]
    """The words of the whole text that are no instructions, by kind."""
    translated: int = 0
    refused: dict[Unsupported, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Their addresses."""

    @property
    def instructions(self) -> int:
        return self.translated + sum(map(len, self.refused.values()))

    @property
    def counted(self) -> int:
        """The instructions that are not set aside."""
        return self.instructions - sum(len(self.refused.get(kind, ())) for kind in SET_ASIDE)

    @property
    def share(self) -> float:
        return self.translated / max(self.counted, 1)


def take_census(kernel: Kernel, translator: Translator, mode: str, every: int = 1) -> Census:
    """Each instruction is translated where it lies, in its block. `every` takes one in so many of `Text.runs`."""
    text = read_text(kernel)
    census = Census(text.data)
    translator.map_guest(kernel.base, len(kernel.image))
    translator.write(kernel.base, kernel.image)
    translator.map(_DECODED, ctypes.sizeof(Decoded))
    translator.start(mode, [(section.start, section.stop, True) for section in kernel.text])
    kinds: dict[int, Unsupported] = {}
    for run in text.runs[::every]:
        refused = list(_refused(translator, run))
        census.translated += len(run) - len(refused)
        for address in refused:
            if (word := translator.read_word(address)) not in kinds:
                translator.call("tk_decode", word, _DECODED)
                decoded = Decoded.from_buffer_copy(translator.read(_DECODED, ctypes.sizeof(Decoded)))
                kinds[word] = Unsupported(decoded.unsupported)
            census.refused[kinds[word]].append(address)
    return census


def _refused(translator: Translator, run: range) -> Iterator[int]:
    no_rule = translator.layout.constants["TK_RULE_ROWS"]
    rules: dict[int, int] = {}
    for address in run:
        if address not in rules:
            lines = translator.translate(address, run.stop)[["guest", "guest_bytes", "rule"]].tolist()
            rules |= {guest + offset: rule for guest, size, rule in lines for offset in range(0, size, 4)}
        if address not in rules:
            raise TranskernelError(f"the translator made no block at {address:#x}")
        if rules[address] == no_rule:
            yield address


def census_lines(census: Census, kernel: Kernel) -> Iterator[str]:
    yield f"{census.instructions:,} instructions of Linux {kernel.release} went through the translator."
    yield f"{census.translated:,} translate: {census.share:.3%}, with coprocessor and system ones aside."
    for title, aside in (("Not translated", False), ("Set aside", True)):
        yield f"\n{title}:"
        for kind, name in _KINDS.items():
            if (kind in SET_ASIDE) == aside:
                addresses = census.refused.get(kind, [])
                yield f"{len(addresses):>10,}  {name:<20}{_examples(addresses, kernel)}".rstrip()
    yield "\nWords of data in the whole text:"
    yield from (f"{count:>10,}  {kind}" for kind, count in census.data.most_common())


def _examples(addresses: list[int], kernel: Kernel) -> str:
    """The commonest mnemonics, without conditions."""
    disassembler = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_ARM)
    names: Counter[str] = Counter()
    for word, count in Counter(int.from_bytes(kernel.read(at, 4), "little") for at in addresses).items():
        code = (word if word >> 28 == 15 else word & 0x0FFF_FFFF | _ALWAYS).to_bytes(4, "little")
        names[next((name for _, _, name, _ in disassembler.disasm_lite(code, 0)), "nameless")] += count
    common = names.most_common(4)
    others = names.total() - sum(count for _, count in common)
    return ", ".join(f"{name} {count:,}" for name, count in [*common, ("others", others)] if count)
