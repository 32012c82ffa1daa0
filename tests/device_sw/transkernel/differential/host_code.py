"""What an ARMv7-M without the DSP extension defines, from chapters A5 and A7 of its manual. Unicorn accepts more."""

import functools
from collections.abc import Callable
from types import SimpleNamespace as Fields

from transkernel.m3 import instructions
from transkernel.machine import LR, PC, SP

from .patterns import READ, WRITTEN, Encoding

_BAD = (SP, PC)


def _plain(f: Fields) -> bool:
    return all(getattr(f, letter, 0) not in _BAD for letter in WRITTEN + READ)


def _any(_: Fields) -> bool:
    return True


def _data(f: Fields) -> bool:
    """Data processing with a modified immediate or a shifted register."""
    shifted = hasattr(f, "m")
    if not shifted and not f.I and f.j in (1, 2, 3) and not f.i:
        return False
    if shifted and f.o == 2 and f.n == PC and not (f.j or f.i or f.y or f.S):  # mov
        return PC not in (f.d, f.m) and not f.d == f.m == SP
    if f.o not in (0, 1, 2, 3, 4, 8, 10, 11, 13, 14) or (shifted and f.m in _BAD):
        return False
    if f.d == PC and f.S and f.o in (0, 4, 8, 13):  # tst, teq, cmn, cmp
        return f.n != PC and (f.n != SP or f.o >= 8)
    if f.n == SP and f.o in (8, 13):
        return f.d != PC and (f.d != SP or not shifted or (f.y == 0 and f.j == 0))
    return f.d not in _BAD and f.n != SP and (f.n != PC or f.o in (2, 3))


def _single(f: Fields) -> bool:
    """The size and the moved register of a load or store. A load of a byte to the PC is a preload."""
    if f.o == 3 or (f.S and (f.o == 2 or not f.L)) or (f.n == PC and not f.L):
        return False
    if f.o == 2:
        return f.L or f.t != PC
    return f.t not in _BAD or (f.t == PC and f.L and f.o == 0)


def _indexed(f: Fields) -> bool:
    if f.n == PC or not _single(f) or not (f.P or f.W):
        return False
    if f.P and f.U and not f.W:  # unprivileged
        return f.t not in _BAD
    return not f.W or (f.n != f.t and (f.t != PC or f.o == 2))


def _dual(f: Fields) -> bool:
    if f.t in _BAD or f.h in _BAD or (f.W and f.n in (f.t, f.h, PC)):
        return False
    return (f.P or f.W) and (f.t != f.h if f.L else f.n != PC)


def _multiple(f: Fields) -> bool:
    forbidden = f.r >> SP & 1 or (f.r >> LR == 3 if f.L else f.r >> PC) or (f.W and f.r >> f.n & 1)
    return f.o in (1, 2) and f.n != PC and f.r.bit_count() >= 2 and not forbidden


def _exclusive(f: Fields) -> bool:
    status = getattr(f, "d", None)
    return f.n != PC and f.t not in _BAD and status not in (*_BAD, f.n, f.t)


def _table(*rows: tuple[str, Callable[[Fields], object]]) -> list[Encoding]:
    padded = ((pattern.replace(" ", "").rjust(32, "0"), defined) for pattern, defined in rows)
    return [Encoding(pattern, pattern, defined, pc=WRITTEN + READ) for pattern, defined in padded]


_NARROW = _table(
    ("00 iiiiiiiiiiiiii", _any),
    ("010000 iiiiiiiiii", _any),
    ("01000100 D mmmm ddd", lambda f: not f.D << 3 | f.d == f.m == PC),
    ("01000101 N mmmm nnn", lambda f: (f.N or f.m > 7) and PC not in (f.N << 3 | f.n, f.m)),
    ("01000110 iiiiiiii", _any),
    ("01000111 L mmmm 000", lambda f: not f.L or f.m != PC),
    ("01001 iiiiiiiiiii", _any),
    ("0101 iiiiiiiiiiii", _any),
    ("011 iiiiiiiiiiiii", _any),
    ("100 iiiiiiiiiiiii", _any),
    ("1010 iiiiiiiiiiii", _any),
    ("1011 00 o 0 iiiiiiii", _any),
    ("1011 o 0 I 1 iiiiiiii", _any),
    ("1011 L 10 rrrrrrrrr", lambda f: f.r),
    ("1011 0110 011 o 00 ii", lambda f: f.i),
    ("1011 1010 oo iiiiii", lambda f: f.o != 2),
    ("1011 1111 oooo kkkk", lambda f: not f.k or f.o < 14 or (f.o == 14 and f.k.bit_count() == 1)),
    ("1100 L nnn rrrrrrrr", lambda f: f.r and (f.L or not f.r >> f.n & 1 or not f.r & (1 << f.n) - 1)),
    ("1101 iiiiiiiiiiii", _any),
    ("11100 iiiiiiiiiii", _any),
)
_WIDE = _table(
    ("11110 I 0 oooo S nnnn 0 jjj dddd iiiiiiii", _data),
    ("1110101 oooo S nnnn 0 jjj dddd ii yy mmmm", _data),
    ("11111 00 S 1 oo L nnnn tttt iiiiiiiiiiii", _single),
    ("11111 00 S 0 oo L nnnn tttt iiiiiiiiiiii", lambda f: f.n == PC and _single(f)),
    ("11111 00 S 0 oo L nnnn tttt 1 P U W iiiiiiii", _indexed),
    ("11111 00 S 0 oo L nnnn tttt 000000 ii mmmm", lambda f: _single(f) and f.m not in _BAD),
    ("11110 I 10 o 100 jjjj 0 kkk dddd iiiiiiii", _plain),
    ("11110 I 10 oooo nnnn 0 jjj dddd iiiiiiii", lambda f: f.o in (0, 10) and (f.d not in _BAD or f.d == f.n == SP)),
    ("11110 iiiiiiiiiii 1 o J 1 jjjjjjjjjjjj", _any),
    ("11110 S oooo iiiiii 10 J 0 jjjjjjjjjjjj", lambda f: f.o < 14),
    ("1110100 oo 0 W L nnnn rrrrrrrrrrrrrrrr", _multiple),
    ("1110100 P U 1 W L nnnn tttt hhhh iiiiiiii", _dual),
    ("11110 0 11 U 0 y 0 nnnn 0 jjj dddd ii 0 kkkkk", lambda f: _plain(f) and (not f.y or f.j or f.i)),
    ("11110 0 11 U 100 nnnn 0 jjj dddd ii 0 kkkkk", lambda f: _plain(f) and (f.j << 2 | f.i) + f.k < 32),
    ("11110 0 11 0110 nnnn 0 jjj dddd ii 0 kkkkk", lambda f: f.d not in _BAD and f.n != SP and f.k >= f.j << 2 | f.i),
    ("11111010 0 yy S nnnn 1111 dddd 0000 mmmm", _plain),
    ("11111010 0 B 0 U 1111 1111 dddd 10 kk mmmm", _plain),
    ("11111010 1001 nnnn 1111 dddd 10 oo mmmm", lambda f: _plain(f) and f.n == f.m),
    ("11111010 1011 nnnn 1111 dddd 1000 mmmm", lambda f: _plain(f) and f.n == f.m),
    ("11111011 0000 nnnn 1111 dddd 0000 mmmm", _plain),
    ("11111011 0000 nnnn aaaa dddd 000 o mmmm", _plain),
    ("11111011 1 oo 0 nnnn dddd hhhh 0000 mmmm", lambda f: _plain(f) and f.d != f.h),
    ("11111011 10 U 1 nnnn 1111 dddd 1111 mmmm", _plain),
    ("11101000 0100 nnnn tttt dddd iiiiiiii", _exclusive),
    ("11101000 0101 nnnn tttt 1111 iiiiiiii", _exclusive),
    ("11101000 1100 nnnn tttt 1111 010 H dddd", _exclusive),
    ("11101000 1101 nnnn tttt 1111 010 H 1111", _exclusive),
    ("11101000 1101 nnnn 1111 0000 000 H mmmm", lambda f: f.n != SP and f.m not in _BAD),
    ("11110011 1000 nnnn 1000 1000 iiiiiiii", _plain),
    ("11110011 1110 1111 1000 dddd iiiiiiii", _plain),
    ("11110011 1010 1111 1000 0000 iiiiiiii", _any),
    ("11110011 1011 1111 1000 1111 01 oo kkkk", lambda f: f.o != 3),
    ("11110011 1011 1111 1000 1111 0010 1111", _any),
    ("11110111 1111 jjjj 1010 iiiiiiiiiiii", _any),
)
# Masks and values, of words as `_word` makes them.
_NEVER_IN_IT = ((0xFFFFFFC0, 0x0000), (0xFFFFF500, 0xB100), (0xFFFFFFE0, 0xB660))  # movs, cbz, cps
_LAST_IN_IT = (
    *((0xFFFFFD87, 0x4487), (0xFFFFFF00, 0x4700), (0xFFFFFF00, 0xBD00), (0xFFFFF800, 0xE000)),
    *((0xF8009000, 0xF0009000), (0xFF70F000, 0xF850F000), (0xFE508000, 0xE8108000), (0xFFF0FFE0, 0xE8D0F000)),
)


def _word(code: bytes) -> int:
    return int.from_bytes(code[2:] + code[:2], "little")


@functools.lru_cache(1 << 17)
def _judge(word: int) -> tuple[bool, bool, bool]:
    """Whether it is defined, may be in an IT block, and may be there before the end."""
    defined = any(each.holds(word) for each in (_WIDE if word >> 16 else _NARROW))
    conditional = (word >> 12 == 0xD and word >> 9 & 7 != 7) or (
        word & 0xF800D000 == 0xF0008000 and word >> 23 & 7 != 7
    )
    never = conditional or _it_length(word) > 0 or any(word & mask == value for mask, value in _NEVER_IN_IT)
    return defined, not never, not any(word & mask == value for mask, value in _LAST_IN_IT)


def _it_length(word: int) -> int:
    return 5 - (word & -word).bit_length() if word >> 8 == 0xBF and word & 15 else 0


def problem(address: int, code: bytes) -> str | None:
    """The first instruction of straight-line code that is undefined or UNPREDICTABLE on an M3."""
    remaining = 0
    for each in instructions(code):
        word = _word(each)
        defined, in_it, before_end = _judge(word)
        if not defined:
            return f"{word:04x} at {address:#x} is undefined or UNPREDICTABLE on an M3"
        if remaining and not (in_it and (before_end or remaining == 1)):
            return f"{word:04x} at {address:#x} is UNPREDICTABLE at its place in an IT block"
        remaining = remaining - 1 if remaining else _it_length(word)
        address += len(each)
    return None


def misalignment(code: bytes, register: Callable[[int], int]) -> str | None:
    """What an M3 would fault on or round down, if it ran this instruction now. Unicorn does neither."""
    word = _word(code)
    if register(SP) % 4:
        return f"SP is {register(SP):#x}, whose low bits an M3 would have dropped"
    if word >> 12 == 0xC:
        base, alignment = word >> 8 & 7, 4
    elif word >> 25 == 0x74 and word & 0xFFE000F0 not in (0xE8C00000, 0xE8C00010, 0xE8C00040):
        base, alignment = word >> 16 & 15, 2 if word & 0xFFE000F0 == 0xE8C00050 else 4
    else:
        return None
    return f"{word:04x} needs an aligned r{base}, not {register(base):#x}" if register(base) % alignment else None
