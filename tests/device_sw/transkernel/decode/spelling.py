"""A decoded instruction as Capstone would spell it, from its fields alone."""

import re
from pathlib import Path

from transkernel.decoded import NO_REGISTER, Decoded

TRANSLATOR = Path(__file__).parents[4] / "device-sw/transkernel/translator"

_HEADER = re.sub(r"(?s)/\*.*?\*/", "", (TRANSLATOR / "decode.h").read_text())
OPERATIONS = re.findall(r"tk_(\w+)", _HEADER.partition("enum tk_operation : ")[2].partition("}")[0].lower())
_CONDITIONS = [*["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"], ""]
_SHIFTS = ("lsl", "lsr", "asr", "ror", "rrx")
_NAMES = [*(f"r{number}" for number in range(9)), "sb", "sl", "fp", "ip", "sp", "lr", "pc"]
_IMMEDIATE, _REGISTER, _REGISTER_SHIFT = 1, 2, 3
_WITHOUT_ADDEND = {"smlad": "smuad", "smlsd": "smusd", "smmla": "smmul", "smla_xy": "smul", "smlaw": "smulw"}


def plain(text: str) -> str:
    """With numbers in one form, and without the aliases that Capstone uses only sometimes."""
    text = re.sub(r"^push(\w*) \{(\w+)\}", r"str\1 \2, [sp, #-4]!", text)
    text = re.sub(r"^pop(\w*) \{(\w+)\}", r"ldr\1 \2, [sp], #4", text)
    text = re.sub(r"^push(\w*) ", r"stmdb\1 sp!, ", re.sub(r"^pop(\w*) ", r"ldm\1 sp!, ", text))
    text = re.sub(r"#(-?\w+)", lambda found: f"#{int(found[1], 0) % 2**32}", text)
    if "[" not in text:  # A constant that is not encoded in the usual way has its rotation apart.
        text = re.sub(r"^((?!.?bf|.sat)[^#]*)#(\d+), #(\d+)$", lambda f: f"{f[1]}#{_ror(int(f[2]), int(f[3]))}", text)
    return text.replace(", #0]", "]").strip()


def spelled(it: Decoded) -> str:
    mnemonic, operands = _parts(it, OPERATIONS[it.operation])
    return plain(f"{mnemonic}{_CONDITIONS[it.condition]} {', '.join(operands)}")


def _ror(value: int, by: int) -> int:
    return (value >> by | value << 32 - by) % 2**32


def _registers(*numbers: int) -> list[str]:
    return [_NAMES[number] for number in numbers if number != NO_REGISTER]


def _shift(it: Decoded) -> list[str]:
    if it.operand == _REGISTER_SHIFT:
        return [f"{_SHIFTS[it.shift]} {_NAMES[it.rs]}"]
    return [f"{_SHIFTS[it.shift]} #{it.amount}".replace("rrx #1", "rrx")] if it.amount else []


def _operand(it: Decoded, sign: str = "") -> list[str]:
    return [f"#{sign}{it.immediate}"] if it.rm == NO_REGISTER else [sign + _NAMES[it.rm], *_shift(it)]


def _parts(it: Decoded, name: str) -> tuple[str, list[str]]:
    return (_data, _multiply, _media, _memory, _multiple, _exclusive, _branch, _hint, _status)[it.group](it, name)


def _data(it: Decoded, name: str) -> tuple[str, list[str]]:
    suffix = "s" * (it.sets_flags and it.rd != NO_REGISTER)
    if name == "mov" and it.operand != _IMMEDIATE and _shift(it):
        kind, *amount = _shift(it)[0].split()
        return kind + suffix, [*_registers(it.rd, it.rm), *amount]
    return name + suffix, [*_registers(it.rd, it.rn), *_operand(it)]


def _multiply(it: Decoded, name: str) -> tuple[str, list[str]]:
    halves = "bt"[it.n_top] * name.endswith("_xy") + "bt"[it.m_top] * name.endswith(("_xy", "w"))
    name = _WITHOUT_ADDEND.get(name, name) if it.ra == NO_REGISTER else name
    suffix = halves + "x" * it.exchange + "r" * it.round + "s" * it.sets_flags
    return name.removesuffix("_xy") + suffix, _registers(it.rd, it.rd2, it.rn, it.rm, it.ra)


def _media(it: Decoded, name: str) -> tuple[str, list[str]]:
    sign, operands = "us"[it.is_signed], [*_registers(it.rd, it.rn, it.rm, it.ra), *_shift(it)]
    if name in ("sbfx", "ubfx", "bfi"):
        return "bfc" if it.rn == NO_REGISTER else name, [*_registers(it.rd, it.rn), f"#{it.amount}", f"#{it.width}"]
    if name.startswith("extend"):
        return f"{sign}xt{'a' * (it.rn != NO_REGISTER)}{'bh'[it.size - 1]}{name[6:]}", operands
    if name.startswith("saturate"):
        return f"{sign}sat{name[8:]}", [operands[0], f"#{it.width}", *operands[1:]]
    if name == "parallel":
        prefix = ("", "s", "q", "sh", "", "u", "uq", "uh")[it.word >> 20 & 7]
        return prefix + ("add16", "asx", "sax", "sub16", "add8", "", "", "sub8")[it.word >> 5 & 7], operands
    if name.startswith("q"):
        return name, _registers(it.rd, it.rm, it.rn)
    if name == "pkh":
        return "pkhtb" if it.shift else "pkhbt", operands
    return "usada8" if it.ra != NO_REGISTER else name, operands


def _size(it: Decoded) -> str:
    return "s" * it.is_signed + {1: "b", 2: "h", 4: "", 8: "d"}[it.size]


def _address(it: Decoded, before: bool) -> str:
    offset = ", ".join(_operand(it, "" if it.add else "-"))
    return f"[{_NAMES[it.rn]}, {offset}]{'!' * it.writeback}" if before else f"[{_NAMES[it.rn]}], {offset}"


def _memory(it: Decoded, name: str) -> tuple[str, list[str]]:
    mnemonic = ("ldr" if name == "load" else "str") + _size(it) + "t" * it.unprivileged
    return mnemonic, [*_registers(it.rd, it.rd2), _address(it, it.before)]


def _multiple(it: Decoded, name: str) -> tuple[str, list[str]]:
    listed = ", ".join(_registers(*(number for number in range(16) if it.list >> number & 1)))
    return name + ("da", "db", "", "ib")[2 * it.add + it.before], [_NAMES[it.rn] + "!" * it.writeback, f"{{{listed}}}"]


def _exclusive(it: Decoded, name: str) -> tuple[str, list[str]]:
    if name == "clrex":
        return name, []
    return name + _size(it), [*_registers(it.rs, it.rd, it.rd2, it.rm), f"[{_NAMES[it.rn]}]"]


def _branch(it: Decoded, name: str) -> tuple[str, list[str]]:
    return name, _operand(it)


def _hint(it: Decoded, name: str) -> tuple[str, list[str]]:
    if name == "preload":
        return ("pli", "pli", "pldw", "pld")[it.word >> 23 & 2 | it.word >> 22 & 1], [_address(it, True)]
    return name, []


def _status(it: Decoded, name: str) -> tuple[str, list[str]]:
    if name == "mrs":
        return name, [_NAMES[it.rd], "apsr"]
    return name, [{31: "apsr_nzcvq", 32: "apsr_g", 63: "apsr_nzcvqg"}[it.flags_written], *_operand(it)]
