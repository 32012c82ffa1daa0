"""Guest and host code side by side."""

from collections.abc import Iterator
from itertools import zip_longest

import capstone

from transkernel.guest import Function, Guest
from transkernel.m3_translator import Line, Translator
from transkernel.translated import rule_classes

_GUEST_WIDTH, _HOST_WIDTH = 50, 52


def side_by_side(guest: Guest, m3: Translator, function: Function) -> Iterator[str]:
    """Each block is translated from where the last one ended. A run also starts blocks where branches land."""
    yield f"{function.name}:"
    if function.thumb:
        yield "  Thumb code, which is left to the A32 processor"
        return
    classes = rule_classes(m3)
    address, end = function.address, function.address + function.size
    guest_bytes = host_bytes = 0
    marks = sorted((start, is_data) for start, is_data in guest.data_marks.items() if address <= start < end)
    while address < end:
        if next((is_data for start, is_data in reversed(marks) if start <= address), False):
            lines = []
            yield f"  {address:08x}  .word {m3.read_word(address):#010x}"
        else:
            lines = m3.listing(address, end)
        host = _host_code(lines)
        for line in lines:
            yield from _rows(m3, line, host, classes.get(line.rule, "no translation" if line.guest_bytes == 4 else ""))
            guest_bytes += line.guest_bytes
            host_bytes += len(line.code) + len(line.data)
        address = max([address + 4, *(line.guest + line.guest_bytes for line in lines if line.guest_bytes)])
    yield f"  {guest_bytes:,} bytes of A32 became {host_bytes:,} of Thumb-2"


def _host_code(lines: list[Line]) -> dict[int, str]:
    """Adjacent pieces are disassembled as one, since they may share an IT block."""
    pieces: dict[int, bytes] = {}
    start = end = -1
    for line in lines:
        start = start if line.host == end else line.host
        pieces[start] = pieces.get(start, b"") + line.code
        end = line.host + len(line.code)
    mode = capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
    return {at: text for start, code in pieces.items() for at, text in _disassembled(mode, code, start).items()}


def _rows(m3: Translator, line: Line, host_code: dict[int, str], rule: str) -> Iterator[str]:
    word = m3.read(line.guest, 4) if line.guest_bytes else b""
    left = [*_disassembled(capstone.CS_MODE_ARM, word, line.guest).values()]
    if line.guest_bytes > 4:
        left.append(f"{line.guest + 4:08x}  ({line.guest_bytes - 4} bytes of a jump table)")
    right = [host_code[at] for at in range(line.host, line.host + len(line.code), 2) if at in host_code]
    if line.data:
        right.append(f"{line.host + len(line.code):08x}  ({len(line.data)} bytes of data)")
    notes = [rule.replace("_", " ")] if line.guest_bytes and rule != "identity" else []
    for guest, host, note in zip_longest(left, right, notes, fillvalue=""):
        yield f"  {guest:{_GUEST_WIDTH}} | {host:{_HOST_WIDTH}} {note}".rstrip()


def _disassembled(mode: int, code: bytes, address: int) -> dict[int, str]:
    disassembler = capstone.Cs(capstone.CS_ARCH_ARM, mode)
    disassembler.skipdata = True
    return {at: f"{at:08x}  {name} {operands}" for at, _, name, operands in disassembler.disasm_lite(code, address)}
