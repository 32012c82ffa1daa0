"""Firmware images: the runner, with one more segment in the layout of firmware/package.h."""

import struct

from transkernel.errors import TranskernelError
from transkernel.guest import Guest
from transkernel.machine import MODES
from transkernel.process import Outcome

_ADDRESS, _END = 0x4_0000, 0x40_0000
_MAGIC, _VERSION = b"tkpg", 1
_HEADER = struct.Struct("<4s5I17IIQ2I")
_SEGMENT = struct.Struct("<7I")
_PROGRAM_HEADER = struct.Struct("<8I")
_TABLE_OFFSET, _TABLE_COUNT = 28, 44  # where ELF's header has e_phoff and e_phnum
_LOAD, _READABLE = 1, 4


def image(runner: bytes, guest: Guest, native: Outcome, mode: str, cache: int, soak: float) -> bytes:
    package = _package(guest, native, mode, cache, soak)
    if len(package) > _END - _ADDRESS:
        raise TranskernelError(
            f"the guest, with its memory and output at its exit, takes {len(package):,} bytes, and the board has room "
            f"for {_END - _ADDRESS:,}. `transkernel run` has no such limit"
        )
    (offset,) = struct.unpack_from("<I", runner, _TABLE_OFFSET)
    (count,) = struct.unpack_from("<H", runner, _TABLE_COUNT)
    table = runner[offset : offset + count * _PROGRAM_HEADER.size]
    elf = bytearray(_aligned(runner))
    table += _PROGRAM_HEADER.pack(_LOAD, len(elf), _ADDRESS, _ADDRESS, len(package), len(package), _READABLE, 4)
    elf += _aligned(package)
    struct.pack_into("<I", elf, _TABLE_OFFSET, len(elf))
    struct.pack_into("<H", elf, _TABLE_COUNT, count + 1)
    return bytes(elf + table)


def _package(guest: Guest, native: Outcome, mode: str, cache: int, soak: float) -> bytes:
    start = _ADDRESS + _HEADER.size + len(guest.segments) * _SEGMENT.size
    contents = bytearray()

    def kept(content: bytes) -> tuple[int, int]:
        address = start + len(contents)
        contents.extend(_aligned(content))
        return address, len(content)

    settings = MODES.index(mode), cache, round(soak * 1000), guest.entry
    ending = *native.state.registers, native.state.apsr, len(guest.segments), native.instructions, *kept(native.output)
    parts = [_HEADER.pack(_MAGIC, _VERSION, *settings, *ending)]
    for segment, final in zip(guest.segments, native.memory, strict=True):
        first, last = kept(segment.content.rstrip(b"\0")), kept(final.rstrip(b"\0") if segment.writable else b"")
        flags = segment.executable | segment.writable << 1
        parts.append(_SEGMENT.pack(segment.address, len(segment.content), flags, *first, *last))
    return b"".join([*parts, contents])


def _aligned(content: bytes) -> bytes:
    return content + bytes(-len(content) % 4)
