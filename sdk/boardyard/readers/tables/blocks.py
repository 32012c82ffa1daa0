"""Delimited text in blocks of whole lines."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from boardyard.readers.lines import LONGEST_LINE, cut_off
from boardyard.readers.source import SourceFile
from boardyard.readers.tables.header import Header, split_cells
from boardyard.readers.tables.mistake import TableError

BLOCK_BYTES = 6 << 20
_TAIL_BYTES = 1 << 16
_NEWLINE = ord("\n")
_NUMBER = re.compile(r"[-+]?\d*([.,]\d*)?([eE][-+]?\d*)?(.*)")
_ENOUGH_ROWS = 20


class Block(NamedTuple):
    data: bytes
    """Ends with a newline."""
    first: int
    """The number of its first line."""
    lines: int


def read_blocks(source: SourceFile, header: Header, width: int, notes: list[str]) -> Iterator[Block]:
    """The lines under the header. A whole row has `width` cells."""
    lone_returns = re.search(rb"\r[^\n]", source.head) is not None
    first, rest, tail = 1, b"", b""
    with source.open() as content:
        content.read(len(codecs.BOM_UTF8) * source.head.startswith(codecs.BOM_UTF8))
        while more := content.read(BLOCK_BYTES):
            more_follows = len(more) == BLOCK_BYTES
            if lone_returns:
                more = more.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            # Cut first, so that the block is usually copied once.
            cut = more.rfind(b"\n") + 1
            data, after = (b"".join((rest, memoryview(more)[:cut])), more[cut:]) if cut else (b"", rest + more)
            start = 0
            while first <= header.line and (end := data.find(b"\n", start)) >= 0:
                start, first = end + 1, first + 1
            end = max(start, _end_of_rows(data, start) if more_follows else len(data))
            data, rest = data[start:end], data[end:] + after
            count = _count(data, _NEWLINE)
            if len(rest) > LONGEST_LINE:
                raise TableError(f"the line is longer than {LONGEST_LINE:,} characters", first + count)
            if data:
                tail = (tail + data[-_TAIL_BYTES:])[-_TAIL_BYTES:]
                yield Block(data, first, count)
                first += count
    if first > header.line and rest.strip():
        before = [
            line for line in tail.decode(errors="replace").split("\n")[len(tail) == _TAIL_BYTES :] if line.strip()
        ]
        if rest.endswith(b"\r") or _is_whole(rest.decode(errors="replace"), before, header.separator, width):
            if not rest.endswith(b"\r") and len(before) > 1 and len(rest) < min(map(len, before)) - 1:
                notes.append(f"Line {first}, the last, is short and has no ending, but is taken to be whole.")
            rest += b"\n"
            yield Block(rest, first, _count(rest, _NEWLINE))
        else:
            notes.append(cut_off(first))


def _count(data: bytes, byte: int) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == byte))


def _end_of_rows(data: bytes, start: int) -> int:
    """Before the last row, if that is still within quotes."""
    if b'"' in data and _count(data, ord('"')) % 2:
        opening = data.rfind(b'"', start)
        if opening > max(-1, len(data) - LONGEST_LINE // 2):
            return data.rfind(b"\n", 0, opening) + 1
    return len(data)


def _is_whole(line: str, before: list[str], separator: str, width: int) -> bool:
    """A last line without an ending is whole unless the lines before it show that it is not."""
    cells = split_cells(line, separator)
    if line.count('"') % 2 or "\0" in line:
        return False
    if len(cells) != width or line.endswith('"'):
        # A remark has no digit in front and is dealt with like any other.
        return len(cells) >= width or (line.lstrip('"')[:1].isalpha() and "=" in line)
    rows = (split_cells(other, separator) for other in before[-200:])
    return not _is_stump(cells[-1], [row[width - 1] for row in rows if len(row) >= width])


def _is_stump(cell: str, others: list[str]) -> bool:
    def parts(text: str) -> tuple[int, str]:
        match = _NUMBER.fullmatch(text) if "\n" not in text else None
        return (len(match[1] or "") + len(match[2] or ""), match[3]) if match else (0, text)

    if re.fullmatch(r"[-+]|[-+]?[\d.,]*(?:[.,]|\d[eE][-+]?)", cell):
        return True
    numbers = [other for other in others if re.match(r"[-+]?[.,]?\d", other)]
    if not cell:
        return bool(others) and all(others)
    if not numbers or not re.match(r"[-+]?[.,]?\d", cell):
        return False
    decimals, unit = parts(cell)
    lengths, units = (set(part) for part in zip(*map(parts, numbers), strict=True))
    if len(units) == 1 and unit not in units:
        return True
    many = len(numbers) >= _ENOUGH_ROWS
    fixed = len(lengths) == 1 and (many or any(other.endswith("0") for other in numbers))
    if fixed and lengths != {0}:
        return bool(decimals < min(lengths))
    # Of numbers written without padding, a whole one may be the shortest so far by a digit.
    return many and len(cell) < min(map(len, numbers)) - (lengths != {0})


def join_pairs(block: Block, width: int, separator: str) -> bytes:
    """Where the separator is the decimal mark too, and each of `width` numbers has one: every other becomes a point."""
    data = block.data.replace(b'"', b"").replace(b" ", b"")
    text = np.frombuffer(data, np.uint8).copy()
    breaks = np.flatnonzero((text == ord(separator)) | (text == _NEWLINE))
    each = len(breaks) // block.lines
    if each >= 2 * width and each * block.lines == len(breaks) and (text[breaks[each - 1 :: each]] == _NEWLINE).all():
        text[breaks.reshape(-1, each)[:, : 2 * width : 2]] = ord(".")
        return text.tobytes()
    ends = np.flatnonzero(text[breaks] == _NEWLINE)
    starts = np.concatenate(([0], ends[:-1] + 1))
    initials = text[np.concatenate(([0], breaks[ends[:-1]] + 1))]
    numeric = np.isin(initials, np.frombuffer(b"-0123456789", np.uint8))
    if len(short := np.flatnonzero(numeric & (ends - starts + 1 < 2 * width))):
        raise TableError(
            f"the row has {ends[short[0]] - starts[short[0]] + 1} cells and the others {2 * width}, so its decimal "
            "commas cannot be told from its separators; save the file with semicolons between cells",
            block.first + int(short[0]),
        )
    text[breaks[starts[numeric, None] + np.arange(0, 2 * width, 2)]] = ord(".")
    return text.tobytes()
