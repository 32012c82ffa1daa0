"""A guest program: a static A32 executable, linked for the memory that the MPS2 has free."""

from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import E_FLAGS, P_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import Symbol, SymbolTableSection

from transkernel.errors import TranskernelError

START, END = 0x2100_0000, 0x2200_0000
STACK = END - (1 << 20)
"""The stack is from here to END."""
_MOST_SEGMENTS = 16
_MOST_BYTES = 256 << 20
_ADVICE = "`transkernel cc` compiles a program that fits"


@dataclass(frozen=True)
class Segment:
    address: int
    content: bytes
    executable: bool
    writable: bool

    @property
    def end(self) -> int:
        return self.address + len(self.content)


@dataclass(frozen=True)
class Function:
    name: str
    address: int
    size: int
    thumb: bool


@dataclass(frozen=True)
class Guest:
    entry: int
    segments: list[Segment]
    functions: list[Function]
    """By address. A stripped file has none."""
    data_marks: dict[int, bool]
    """The addresses at which the compiler says that data starts (true) or code does."""

    def place(self, address: int) -> str:
        """Such as `0x21000010 (main+0x8)`."""
        for function in self.functions:
            if 0 <= (offset := address - function.address) < function.size:
                return f"{address:#010x} ({function.name}+{offset:#x})"
        return f"{address:#010x}"


def load_guest(path: Path) -> Guest:
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES + 1)
    try:
        if not content.startswith(b"\x7fELF"):
            raise TranskernelError(f"it is not an ELF file. {_ADVICE}")
        if len(content) > _MOST_BYTES:
            raise TranskernelError(f"it is larger than {_MOST_BYTES >> 20} MiB; strip it")
        return _read(ELFFile(BytesIO(content)))
    except TranskernelError as error:
        raise TranskernelError(f"{path}: {error}") from error
    except (ELFError, ValueError, OverflowError, AssertionError) as error:
        raise TranskernelError(f"{path}: it is cut short or damaged ({error}); copy or link it again") from error


def _read(elf: ELFFile) -> Guest:
    if problem := _problem(elf):
        raise TranskernelError(f"{problem}. {_ADVICE}")
    segments = _segments(elf)
    entry = elf["e_entry"]
    if entry % 4 or not any(segment.executable and segment.address <= entry < segment.end for segment in segments):
        raise TranskernelError(f"its entry point, {entry:#x}, is not an instruction of its code; define `_start`")
    table = elf.get_section_by_name(".symtab")
    symbols = list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
    functions = [_function(symbol) for symbol in symbols if symbol["st_info"]["type"] == "STT_FUNC"]
    marks = {symbol["st_value"]: symbol.name[1] == "d" for symbol in symbols if symbol.name[:2] in ("$a", "$d", "$t")}
    return Guest(entry, segments, sorted(functions, key=lambda function: function.address), marks)


def _function(symbol: Symbol) -> Function:
    return Function(symbol.name, symbol["st_value"] & ~1, symbol["st_size"], thumb=bool(symbol["st_value"] & 1))


def _problem(elf: ELFFile) -> str | None:
    if elf["e_machine"] != "EM_ARM" or elf.elfclass != 32:
        return f"it is for {elf.get_machine_arch()}, not for 32-bit Arm"
    if not elf.little_endian:
        return "it is big-endian"
    if elf["e_type"] == "ET_DYN" or any(part["p_type"] in ("PT_INTERP", "PT_DYNAMIC") for part in elf.iter_segments()):
        return "it is dynamically linked or position-independent; link it with -static -no-pie"
    if elf["e_type"] != "ET_EXEC":
        return "it is not an executable; link it"
    if elf["e_entry"] & 1:
        return "it is Thumb code, and the translator reads A32; compile it with -marm"
    if elf["e_flags"] & E_FLAGS.EF_ARM_ABI_FLOAT_HARD:
        return "it uses the hard-float ABI, and a Cortex-M3 has no such registers; compile it with -mfloat-abi=soft"
    return None


def _segments(elf: ELFFile) -> list[Segment]:
    segments: list[Segment] = []
    for header in elf.iter_segments("PT_LOAD"):
        address, size, flags = header["p_vaddr"], header["p_memsz"], header["p_flags"]
        if not size:
            continue
        if address < START or address + size > STACK:
            raise TranskernelError(
                f"it is linked for {address:#x} to {address + size:#x}, and a guest must lie within {START:#x} to "
                f"{STACK:#x}. {_ADVICE}"
            )
        if len(segments) == _MOST_SEGMENTS:
            raise TranskernelError(f"it has more than {_MOST_SEGMENTS} segments. {_ADVICE}")
        if header["p_filesz"] > size or len(content := header.data()) < header["p_filesz"]:
            raise ValueError(f"the segment at {address:#x} is incomplete")
        executable, writable = bool(flags & P_FLAGS.PF_X), bool(flags & P_FLAGS.PF_W)
        segments.append(Segment(address, content.ljust(size, b"\0"), executable, writable))
    segments.sort(key=lambda segment: segment.address)
    if any(first.end > second.address for first, second in pairwise(segments)):
        raise ValueError("its segments overlap")
    return segments
