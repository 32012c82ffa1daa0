"""An ARMv7 Linux kernel as it lies in memory before it starts, with its symbols."""

import lzma
import re
import struct
import sys
import zlib
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from transkernel.errors import TranskernelError
from transkernel.kallsyms import Symbol, read_symbols

_MAGIC_AT, _MAGIC = 0x24, bytes.fromhex("18286f01")
_TABLE_AT = 0x38
_SIZES = struct.Struct("<I4sIII")  # words in the tag, its name, where the image's size is, zeroed bytes, TEXT_OFFSET
_PAGE_OFFSET = 0xF000_0000  # each split of the address space is at a multiple of 256 MiB
_STREAM = re.compile(rb"\xfd7zXZ\x00|\x1f\x8b\x08")
_LARGEST = 256 << 20
_TEXT = (("_stext", "_etext"), ("_sinittext", "_einittext"))


@dataclass(frozen=True)
class Kernel:
    """What the kernel patches as it boots (tracing calls, divisions, physical offsets) is still unpatched."""

    base: int
    """The address that `image` is linked for."""
    image: bytes
    zeroed: int
    """How many bytes of zeroed data follow it."""
    symbols: list[Symbol]
    """In the order of their addresses. Debian lists only those of code."""

    @cached_property
    def addresses(self) -> dict[str, int]:
        """By name. Of those that share one, the global one counts, or else the first."""
        ranked = sorted(self.symbols, key=lambda symbol: (symbol.kind.isupper(), -symbol.address))
        return {symbol.name: symbol.address for symbol in ranked}

    @property
    def text(self) -> list[range]:
        """The addresses of its code, and of the code that it drops after booting."""
        return [range(self.address_of(start), self.address_of(end)) for start, end in _TEXT]

    @property
    def release(self) -> str:
        found = re.search(rb"Linux version (\d[!-~]*)", self.image)
        return found[1].decode() if found else "of an unknown release"

    def address_of(self, name: str) -> int:
        if name not in self.addresses:
            raise TranskernelError(f'Linux {self.release} has no symbol "{name}"')
        return self.addresses[name]

    def symbol_at(self, address: int) -> Symbol:
        """The last one that is not past it."""
        return self.symbols[max(bisect_right(self.symbols, address, key=lambda symbol: symbol.address) - 1, 0)]

    def read(self, address: int, size: int) -> bytes:
        return self.image[address - self.base : address - self.base + size]


def unpack_kernel(zimage: bytes) -> Kernel:
    if zimage[_MAGIC_AT : _MAGIC_AT + len(_MAGIC)] != _MAGIC:
        raise TranskernelError("this is no zImage; give the vmlinuz of a 32-bit ARM kernel")
    image = _decompressed(zimage)
    symbols = read_symbols(image)
    zeroed, text_offset = _sizes(zimage)
    return Kernel((symbols[0].address & _PAGE_OFFSET) + text_offset, image, zeroed, symbols)


def read_kernel(file: Path) -> Kernel:
    try:
        with file.open("rb") as opened:
            return unpack_kernel(opened.read(_LARGEST))
    except OSError as error:
        raise TranskernelError(f"cannot read {file}: {error.strerror}") from error
    except TranskernelError as error:
        raise TranskernelError(f"{file}: {error}") from error


@cache
def debian_kernel() -> Kernel:
    """The armhf kernel that the lab's emulated boards boot. It is fetched on first use."""
    try:
        from boardyard.errors import BoardyardError
        from boardyard_agent.boards.qemu.config import QemuConfig
        from boardyard_agent.boards.qemu.image import load_image
    except ImportError as error:
        raise TranskernelError("Boardyard's agent fetches Debian's kernel; install it, or name a zImage") from error
    try:
        return unpack_kernel(load_image(QemuConfig(), lambda text: print(text, file=sys.stderr)).kernel)
    except BoardyardError as error:
        raise TranskernelError(str(error)) from error


def _sizes(zimage: bytes) -> tuple[int, int]:
    at = int.from_bytes(zimage[_TABLE_AT : _TABLE_AT + 4], "little")
    words, name, _, zeroed, text_offset = _SIZES.unpack(zimage[at : at + _SIZES.size].ljust(_SIZES.size))
    if name != b"KLSZ" or 4 * words < _SIZES.size:
        raise TranskernelError("the zImage does not say where its kernel lies; this needs Linux 5.10 or later")
    return zeroed, text_offset


def _decompressed(zimage: bytes) -> bytes:
    """The decompressor that comes first has its format's signature in it too."""
    for found in _STREAM.finditer(zimage):
        stream = lzma.LZMADecompressor() if found[0].startswith(b"\xfd") else zlib.decompressobj(wbits=31)
        try:
            image = stream.decompress(memoryview(zimage)[found.start() :], _LARGEST)
        except lzma.LZMAError, zlib.error:
            continue
        if stream.eof:
            return image
    raise TranskernelError("the zImage is damaged, or is compressed with neither xz nor gzip")
