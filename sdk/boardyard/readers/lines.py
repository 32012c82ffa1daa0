"""A text file as numbered lines."""

import io
import re
from collections.abc import Generator
from typing import NamedTuple

from boardyard.readers.source import SourceFile

LONGEST_LINE = 1 << 20
NOT_UTF8 = "the text is not UTF-8; save it in UTF-8"
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


class Line(NamedTuple):
    number: int
    """From 1."""
    text: str
    """Without its ending, be that LF, CRLF or CR, and the first without a byte order mark."""
    ended: bool
    """False only for a last line without an ending, which may be cut off. Its reader decides, and notes `cut_off`."""


def read_lines(source: SourceFile) -> Generator[Line]:
    """Every line, also the empty ones. A terminal's colours are dropped; a NUL or a no-break space is a space."""
    with source.open() as content, io.TextIOWrapper(content, encoding="utf-8-sig") as file:
        number = 0
        try:
            while text := file.readline(LONGEST_LINE):
                number += 1
                if len(text) == LONGEST_LINE:
                    raise source.refusal(number, f"the line is longer than {LONGEST_LINE:,} characters")
                ended = text[-1] == "\n"
                if "\x1b" in text or "\0" in text or not text.isascii():
                    text = _COLOUR.sub("", text).replace("\0", " ").replace("\N{NO-BREAK SPACE}", " ")
                yield Line(number, text[:-1] if ended else text, ended)
        except UnicodeDecodeError as error:
            raise source.refusal(None, NOT_UTF8) from error


def head_lines(head: bytes) -> list[str]:
    """For `recognises`. The last may be cut short."""
    return head.decode("utf-8-sig", errors="replace").splitlines()


def cut_off(number: int) -> str:
    return f"Line {number}, the last, is cut off, and is left out."
