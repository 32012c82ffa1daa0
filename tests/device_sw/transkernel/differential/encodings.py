"""Every integer encoding of A32 that an application may use, from chapters A5 and A8 of the ARMv7-A manual.

Nothing here comes from the translator's decoder. Besides registers, letters are: `i`, `j` and `k` constants, `y` a
shift's type, `o` and `p` operations, `r` a list of registers, and capitals single bits, named as in the manual.
"""

from types import SimpleNamespace as Fields

from transkernel.machine import PC

from .patterns import Access, Encoding


def _data() -> list[Encoding]:
    operands = {"immediate": ("1", "kkkk iiiiiiii"), "register": ("0", "iiiii yy 0 mmmm")}
    operands |= {"plain": ("0", "00000 00 0 mmmm"), "register-shift": ("0", "ssss 0 yy 1 mmmm")}
    found = []
    for name, (bit, operand) in operands.items():
        pc = "" if name == "register-shift" else "nm"
        binary, move = f"cccc 00{bit} oooo S nnnn dddd {operand}", f"cccc 00{bit} 11 o 1 S 0000 dddd {operand}"
        found += [
            Encoding(f"data-{name}", binary, _is_binary, pc=pc, weight=12),
            Encoding(f"move-{name}", move, pc=pc, weight=4),
            Encoding(f"compare-{name}", f"cccc 00{bit} 10 oo 1 nnnn 0000 {operand}", pc=pc, weight=4),
        ]
        if pc:
            found += [
                Encoding(f"jump-data-{name}", binary, lambda f: _is_binary(f) and _jumps(f), pc="dnm", weight=2),
                Encoding(f"jump-move-{name}", move, _jumps, pc="dm"),
            ]
    return [*found, Encoding("movw-movt", "cccc 0011 0 o 00 jjjj dddd iiiiiiiiiiii", weight=2)]


def _is_binary(f: Fields) -> bool:
    return f.o < 8 or f.o in (12, 14)


def _jumps(f: Fields) -> bool:
    return f.d == PC and not f.S


def _halves_differ(f: Fields) -> bool:
    return f.d != f.h


ARITHMETIC = [
    *_data(),
    Encoding("mul", "cccc 0000 000 S dddd 0000 mmmm 1001 nnnn", weight=2),
    Encoding("mla", "cccc 0000 001 S dddd aaaa mmmm 1001 nnnn"),
    Encoding("mls", "cccc 0000 0110 dddd aaaa mmmm 1001 nnnn"),
    Encoding("umaal", "cccc 0000 0100 hhhh dddd mmmm 1001 nnnn", _halves_differ),
    Encoding("multiply-long", "cccc 0000 1 oo S hhhh dddd mmmm 1001 nnnn", _halves_differ, weight=4),
    Encoding("smlaxy", "cccc 0001 0000 dddd aaaa mmmm 1 M N 0 nnnn"),
    Encoding("smlawy", "cccc 0001 0010 dddd aaaa mmmm 1 M 0 0 nnnn"),
    Encoding("smulwy", "cccc 0001 0010 dddd 0000 mmmm 1 M 1 0 nnnn"),
    Encoding("smlalxy", "cccc 0001 0100 hhhh dddd mmmm 1 M N 0 nnnn", _halves_differ),
    Encoding("smulxy", "cccc 0001 0110 dddd 0000 mmmm 1 M N 0 nnnn"),
    Encoding("multiply-dual", "cccc 0111 0000 dddd aaaa mmmm 0 o M 1 nnnn", pc="a", weight=2),
    Encoding("multiply-dual-long", "cccc 0111 0100 hhhh dddd mmmm 0 o M 1 nnnn", _halves_differ),
    Encoding("smmla-smmul", "cccc 0111 0101 dddd aaaa mmmm 00 R 1 nnnn", pc="a", weight=2),
    Encoding("smmls", "cccc 0111 0101 dddd aaaa mmmm 11 R 1 nnnn"),
    Encoding("divide", "cccc 0111 00 U 1 dddd 1111 mmmm 0001 nnnn"),
    Encoding("saturating-add", "cccc 0001 0 oo 0 nnnn dddd 0000 0101 mmmm"),
    Encoding("parallel", "cccc 0110 0 U oo nnnn dddd 1111 ppp 1 mmmm", lambda f: f.o and f.p not in (5, 6), weight=6),
    Encoding("usad8", "cccc 0111 1000 dddd aaaa mmmm 0001 nnnn", pc="a"),
    Encoding("sel", "cccc 0110 1000 nnnn dddd 1111 1011 mmmm"),
    Encoding("pkh", "cccc 0110 1000 nnnn dddd iiiii T 01 mmmm"),
    Encoding("saturate", "cccc 0110 1 U 1 kkkkk dddd iiiii y 01 nnnn", weight=2),
    Encoding("saturate16", "cccc 0110 1 U 10 kkkk dddd 1111 0011 nnnn"),
    Encoding("extend", "cccc 0110 1 U oo nnnn dddd kk 00 0111 mmmm", lambda f: f.o != 1, pc="n", weight=4),
    Encoding("reverse", "cccc 0110 1 o 11 1111 dddd 1111 p 011 mmmm"),
    Encoding("clz", "cccc 0001 0110 1111 dddd 1111 0001 mmmm"),
    Encoding("extract-bits", "cccc 0111 1 U 1 kkkkk dddd iiiii 101 nnnn", lambda f: f.i + f.k < 32),
    Encoding("insert-bits", "cccc 0111 110 kkkkk dddd iiiii 001 nnnn", lambda f: f.k >= f.i, pc="n"),
]


def _indexing(f: Fields, *moved: int) -> bool:
    """With writeback, which the unprivileged forms have too, the base is neither the PC nor a moved register."""
    return (f.P and not f.W) or f.n not in (PC, *moved)


def _word_defined(f: Fields) -> bool:
    unprivileged_jump = f.L and f.W and not f.P
    return _indexing(f, f.t) and not (f.t == PC and (f.B or unprivileged_jump))


def _dual_defined(f: Fields) -> bool:
    index_is_loaded = not f.o and getattr(f, "m", None) in (f.t, f.t + 1)
    return f.t % 2 == 0 and f.t != 14 and (f.P or not f.W) and _indexing(f, f.t, f.t + 1) and not index_is_loaded


def _single(f: Fields, size: int, alignment: int, loads: tuple[int, ...]) -> Access:
    if hasattr(f, "m"):
        shift = (f.y, f.i) if hasattr(f, "y") else (0, 0)
        return Access(f.n, size, alignment, loads, index=f.m, shift=shift, add=f.U, before=f.P)
    return Access(f.n, size, alignment, loads, getattr(f, "j", 0) << 4 | f.i, add=f.U, before=f.P)


def _word(f: Fields) -> Access:
    return _single(f, 1 if f.B else 4, 4 if f.L and f.t == PC else 1, (f.t,) * f.L)


def _half(f: Fields) -> Access:
    return _single(f, 2, 1, (f.t,) * f.L)


def _signed(f: Fields) -> Access:
    return _single(f, 1 + f.H, 1, (f.t,))


def _dual(f: Fields) -> Access:
    return _single(f, 8, 4, () if f.o else (f.t, f.t + 1))


def _multiple_defined(f: Fields) -> bool:
    """A base that is written back and in the list is UNPREDICTABLE to load, and UNKNOWN if stored but not first."""
    clash = f.W and f.r >> f.n & 1 and (f.L or f.r & (1 << f.n) - 1)
    return f.r and not clash


def _multiple(f: Fields) -> Access:
    listed = [number for number in range(16) if f.r >> number & 1]
    size = 4 * len(listed)
    return Access(f.n, size, 4, listed * f.L, 4 * f.P if f.U else size - 4 + 4 * f.P, add=f.U)


def _exclusive_defined(f: Fields) -> bool:
    moved = f.t if hasattr(f, "t") else f.v
    pair = (moved, moved + 1) if f.o == 1 else (moved,)
    return (f.o != 1 or (moved % 2 == 0 and moved != 14)) and getattr(f, "d", None) not in (f.n, *pair)


def _exclusive(f: Fields) -> Access:
    size = (4, 8, 1, 2)[f.o]
    return Access(f.n, size, size, (f.t, f.t + 1)[: 1 + (f.o == 1)] if hasattr(f, "t") else ())


def _extra(name: str, form: str) -> list[Encoding]:
    """The halfword, signed and doubleword encodings, with a constant or a register in `form`."""

    def pattern(load: str, operation: str) -> str:
        return form.format(load=load, operation=operation)

    return [
        Encoding(f"half-{name}", pattern("L", "01"), lambda f: _indexing(f, f.t), pc="n", access=_half, weight=3),
        Encoding(f"signed-{name}", pattern("1", "1H"), lambda f: _indexing(f, f.t), pc="n", access=_signed, weight=3),
        Encoding(f"dual-{name}", pattern("0", "1o"), _dual_defined, pc="n", access=_dual, weight=4),
    ]


LDREX = Encoding("ldrex", "cccc 0001 1 oo 1 nnnn tttt 1111 1001 1111", _exclusive_defined, access=_exclusive, weight=2)
STREX = Encoding("strex", "cccc 0001 1 oo 0 nnnn dddd 1111 1001 vvvv", _exclusive_defined, access=_exclusive, weight=3)
MULTIPLE = Encoding("multiple", f"cccc 100 P U 0 W L nnnn {'r' * 16}", _multiple_defined, access=_multiple, weight=12)
SINGLE = [
    Encoding("word-immediate", f"cccc 010 PUBWL nnnn tttt {'i' * 12}", _word_defined, pc="nt", access=_word, weight=12),
    Encoding(
        "word-register", "cccc 011 PUBWL nnnn tttt iiiii yy 0 mmmm", _word_defined, pc="nt", access=_word, weight=12
    ),
    *_extra("immediate", "cccc 000 P U 1 W {load} nnnn tttt jjjj 1 {operation} 1 iiii"),
    *_extra("register", "cccc 000 P U 0 W {load} nnnn tttt 0000 1 {operation} 1 mmmm"),
]
SWAP = Encoding(
    "swp",
    "cccc 0001 0 B 00 nnnn tttt 0000 1001 vvvv",
    lambda f: f.n not in (f.t, f.v),
    access=lambda f: Access(f.n, 1 if f.B else 4, 1 if f.B else 4, (f.t,)),
)

BRANCH = Encoding("b-bl", f"cccc 101 L {'i' * 24}", weight=2)
EXCHANGE = Encoding("bx-blx", "cccc 0001 0010 1111 1111 1111 00 L 1 mmmm", lambda f: not f.L or f.m != PC, pc="m")
MRS = Encoding("mrs", "cccc 0001 0000 1111 dddd 0000 0000 0000")
HINT = Encoding("hint", "cccc 0011 0010 0000 1111 0000 iiiiiiii")
CLREX = Encoding("clrex", "1111 0101 0111 1111 1111 0000 0001 1111")
EFFECTLESS = [
    Encoding("barrier", "1111 0101 0111 1111 1111 0000 01 oo kkkk", lambda f: f.o != 3),
    Encoding("pld-immediate", f"1111 0101 U R 01 nnnn 1111 {'i' * 12}", lambda f: f.R or f.n != PC, pc="n"),
    Encoding("pld-register", "1111 0111 U R 01 nnnn 1111 iiiii yy 0 mmmm", lambda f: f.R or f.n != PC, pc="n"),
    Encoding("pli-immediate", f"1111 0100 U 101 nnnn 1111 {'i' * 12}", pc="n"),
    Encoding("pli-register", "1111 0110 U 101 nnnn 1111 iiiii yy 0 mmmm", pc="n"),
]
MSR = [
    Encoding("msr-register", "cccc 0001 0010 oo 00 1111 0000 0000 nnnn", lambda f: f.o),
    Encoding("msr-immediate", "cccc 0011 0010 oo 00 1111 kkkk iiiiiiii", lambda f: f.o),
]

_MEMORY = [*SINGLE, MULTIPLE, LDREX, STREX, CLREX, SWAP]
ENCODINGS = {each.name: each for each in [*ARITHMETIC, *_MEMORY, BRANCH, EXCHANGE, MRS, *MSR, HINT, *EFFECTLESS]}


def encoding_of(word: int) -> Encoding | None:
    return next((each for each in ENCODINGS.values() if each.holds(word)), None)
