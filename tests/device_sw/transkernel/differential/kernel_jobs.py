"""Work for the kernel's functions. Each job also checks its results against Python's, so that it cannot be idle."""

import hashlib
import math
import struct
import zlib
from collections.abc import Callable
from random import Random

from .kernel_calls import Caller


def _prose(chance: Random, size: int) -> bytes:
    words = [bytes(chance.choices(b"etaoinshrdlu", k=chance.randint(1, 9))) for _ in range(80)]
    return b" ".join(chance.choices(words, k=size))[:size]


def _pieces(kernel: Caller, chance: Random, count: int) -> list[tuple[int, bytes]]:
    """Of every alignment, and of many lengths."""
    data = chance.randbytes(1600)
    address = kernel.put(data)
    spans = [(chance.randrange(64), chance.randrange(chance.choice((40, 1500)))) for _ in range(count)]
    return [(address + start, data[start : start + size]) for start, size in spans]


def internet_checksum(kernel: Caller, chance: Random) -> None:
    pieces = _pieces(kernel, chance, 60)
    sums = kernel.call_each("csum_partial", [(address, len(data), 0) for address, data in pieces])
    assert [each % 0xFFFF for each in sums] == [int.from_bytes(data, "little") % 0xFFFF for _, data in pieces]


def crc32(kernel: Caller, chance: Random) -> None:
    pieces = _pieces(kernel, chance, 30)
    sums = kernel.call_each("crc32_le", [(-1, address, len(data)) for address, data in pieces])
    assert [each ^ 0xFFFFFFFF for each in sums] == [zlib.crc32(data) for _, data in pieces]


def sha256(kernel: Caller, chance: Random) -> None:
    data, digest = chance.randbytes(900), kernel.put(32)
    kernel.call("sha256", kernel.put(data), len(data), digest)
    assert kernel.read(digest, 32) == hashlib.sha256(data).digest()


def sorting(kernel: Caller, chance: Random) -> None:
    """Heapsort and binary search, which call `strcmp` through a pointer."""
    names = list({_prose(chance, 11) + b"\0" for _ in range(120)})
    names.sort(key=zlib.crc32)
    array, compare = kernel.put(b"".join(names)), kernel.kernel.address_of("strcmp")
    kernel.call("sort", array, len(names), 12, compare, 0)
    assert kernel.read(array, 12 * len(names)) == b"".join(sorted(names))
    found = kernel.call_each("bsearch", [(kernel.put(name), array, len(names), 12, compare) for name in sorted(names)])
    assert found == list(range(array, array + 12 * len(names), 12))


def formatting(kernel: Caller, chance: Random) -> None:
    template, calls, wanted = kernel.put(b"%-12s|%+8d|%#010x|%pI4|%pM"), [], []
    for _ in range(30):
        name, signed, unsigned = _prose(chance, 7), chance.randint(-(10**9), 10**9), chance.randint(1, 2**32 - 1)
        host, card = chance.randbytes(4), chance.randbytes(6)
        calls.append(
            (kernel.put(100), 100, template, kernel.put(name), signed, unsigned, *map(kernel.put, (host, card)))
        )
        wanted.append(f"{name.decode():12}|{signed:+8d}|{unsigned:#010x}|{'.'.join(map(str, host))}|{card.hex(':')}")
    sizes = kernel.call_each("snprintf", calls)
    assert [kernel.read(call[0], size).decode() for call, size in zip(calls, sizes, strict=True)] == wanted


def parsing(kernel: Caller, chance: Random) -> None:
    template = kernel.put(b"%d, %x: %llu")
    rows = [(chance.randint(-(10**9), 10**9), chance.getrandbits(32), chance.getrandbits(64)) for _ in range(25)]
    places = [kernel.put(16) for _ in rows]
    texts = [kernel.put(b"%d, %x: %d" % row) for row in rows]
    kernel.call_each("sscanf", [(text, template, at, at + 4, at + 8) for text, at in zip(texts, places, strict=True)])
    assert [struct.unpack("<iIQ", kernel.read(at, 16)) for at in places] == rows


def red_black_tree(kernel: Caller, chance: Random) -> None:
    """A timer queue is a tree of nodes of three words, padding and a 64-bit key."""
    head = kernel.put(8)
    nodes = {key: kernel.put(struct.pack("<4Iq", 0, 0, 0, 0, key)) for key in chance.sample(range(1 << 40), 250)}
    for node in nodes.values():
        kernel.machine.write_word(node, node)  # RB_CLEAR_NODE
    kernel.call_each("timerqueue_add", [(head, node) for node in nodes.values()])
    kernel.call_each("timerqueue_del", [(head, nodes.pop(key)) for key in chance.sample(list(nodes), 120)])
    ordered = [nodes[key] for key in sorted(nodes)]
    assert [kernel.call("rb_first", head), *kernel.call_each("rb_next", [(node,) for node in ordered])] == [*ordered, 0]


def copying(kernel: Caller, chance: Random) -> None:
    """The kernel's assembly, with its computed jumps and overlapping moves."""
    model = bytearray(chance.randbytes(1000))
    base = kernel.put(bytes(model))
    moves = [(chance.randrange(300), chance.randrange(300), chance.randrange(700)) for _ in range(60)]
    kernel.call_each("memmove", [(base + to, base + source, size) for to, source, size in moves])
    for to, source, size in moves:
        model[to : to + size] = model[source : source + size]
    fills = [(chance.randrange(900), chance.randrange(256), chance.randrange(100)) for _ in range(8)]
    kernel.call_each("memset", [(base + to, value, size) for to, value, size in fills])
    for to, value, size in fills:
        model[to : to + size] = bytes([value]) * size
    assert kernel.read(base, len(model)) == model


def arithmetic(kernel: Caller, chance: Random) -> None:
    pairs = [(chance.getrandbits(64), chance.getrandbits(chance.randint(1, 64)) + 1) for _ in range(40)]
    halves = [struct.unpack("<4I", struct.pack("<2Q", *pair)) for pair in pairs]
    assert kernel.call_each("div64_u64", halves, bits=64) == [a // b for a, b in pairs]
    assert kernel.call_each("int_sqrt", [each[:1] for each in halves]) == [math.isqrt(each[0]) for each in halves]
    assert kernel.call_each("gcd", [each[:2] for each in halves]) == [math.gcd(*each[:2]) for each in halves]


def inflating(kernel: Caller, chance: Random) -> None:
    text = _prose(chance, 4000)
    packed, output = zlib.compress(text), kernel.put(len(text))
    workspace = kernel.put(kernel.call("zlib_inflate_workspacesize"))
    stream = kernel.put(
        struct.pack("<12I", kernel.put(packed), len(packed), 0, output, len(text), 0, 0, 0, workspace, 0, 0, 0)
    )
    assert kernel.call("zlib_inflateInit2", stream, 15) == 0
    assert kernel.call("zlib_inflate", stream, 5) == 1  # Z_FINISH gives Z_STREAM_END.
    assert kernel.read(output, len(text)) == text


def lzo(kernel: Caller, chance: Random) -> None:
    text = _prose(chance, 3000)
    packed, output, size = kernel.put(4000), kernel.put(len(text)), kernel.put(4)
    assert kernel.call("lzo1x_1_compress", kernel.put(text), len(text), packed, size, kernel.put(1 << 16)) == 0
    room = kernel.put(struct.pack("<I", len(text)))
    assert kernel.call("lzo1x_decompress_safe", packed, kernel.machine.read_word(size), output, room) == 0
    assert kernel.read(output, len(text)) == text


JOBS: dict[str, Callable[[Caller, Random], None]] = {
    job.__name__: job
    for job in (
        *(internet_checksum, crc32, sha256, sorting, formatting, parsing),
        *(red_black_tree, copying, arithmetic, inflating, lzo),
    )
}


def heap_after(name: str, caller: Caller, seed: int = 0) -> bytes:
    caller.clear()
    JOBS[name](caller, Random(seed))
    return caller.heap
