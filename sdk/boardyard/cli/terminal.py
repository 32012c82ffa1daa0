"""Writing to a terminal or a pipe. Answers go to standard output, and everything else to standard error."""

import codecs
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import typer
lazy from rich.cells import cell_len, set_cell_size

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_BETWEEN_SPACING = re.compile(r"[^\n\r\t]+")
_COLOURS = {
    **dict.fromkeys(("passed", "idle", "online"), "green"),
    **dict.fromkeys(("failed", "offline", "unhealthy", "quarantined"), "red"),
    **dict.fromkeys(("running", "busy", "reserved"), "cyan"),
    "broken": "magenta",
    **dict.fromkeys(("cancelled", "unsure", "skipped", "draining", "maintenance"), "yellow"),
}
GAP = "  "


class ExitStatus(IntEnum):
    DONE = 0
    NOT_PASSED = 1
    BAD_INPUT = 2
    NO_LAB = 3
    INTERRUPTED = 130


class Column(NamedTuple):
    heading: Sequence[str]
    """One text for each line of the heading."""
    cells: Sequence[str]
    align_right: bool = False
    states: bool = False
    """Whether the cells are states, which get a colour."""

    @property
    def width(self) -> int:
        return max(map(width_of, (*self.heading, *self.cells)))


def printable(text: str, longest: int | None = None) -> str:
    """A user's text on one line, with escapes in place of whatever would steer the terminal."""
    text = _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    if longest is not None and width_of(text) > longest:
        return set_cell_size(text, longest - 1) + "…"
    return text


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return cell_len(text)


def screen_width() -> int:
    return typer.get_terminal_size((80, 24)).columns


def coloured(state: str) -> str:
    return typer.style(state, fg=_COLOURS.get(state.strip()))


def bold(text: str) -> str:
    return typer.style(text, bold=True)


def show(text: str = "", *, err: bool = False, end: str = "\n") -> None:
    """Styles are dropped in a pipe, and with NO_COLOR."""
    typer.echo(text + end, nl=False, err=err, color=False if os.environ.get("NO_COLOR") else None)


def paragraph(text: str, indent: str = "") -> None:
    """Wrapped to the screen. A line break at its start leaves an empty line above it."""
    words = text.removeprefix("\n")
    wrapper = textwrap.TextWrapper(screen_width(), indent, indent, break_on_hyphens=False)
    show("\n" * (words != text) + wrapper.fill(words))


def tell(text: str = "") -> None:
    show(text, err=True)


def copy_log(blocks: Iterable[bytes], *, err: bool = False) -> bool:
    """A pipe gets the very bytes; a terminal gets nothing that steers it. True if no line is left open."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    closed = True
    for block in filter(None, blocks):
        if (sys.stderr if err else sys.stdout).isatty():
            text = _COLOUR.sub("", decoder.decode(block))
            typer.echo(_BETWEEN_SPACING.sub(lambda match: printable(match[0]), text), nl=False, err=err)
        else:
            typer.echo(block, nl=False, err=err)
        closed = block.endswith(b"\n")
    return closed


def show_table(columns: Sequence[Column]) -> None:
    """Rich's own tables would cut ids short to fit, and take a minute for 100,000 rows."""
    height = max(len(column.heading) for column in columns)
    padded = []
    for column in columns:
        width = column.width
        texts = [*column.heading, *[""] * (height - len(column.heading)), *column.cells]
        spaces = [" " * (width - width_of(text)) for text in texts]
        if column.states:
            texts[height:] = map(coloured, column.cells)
        pairs = zip(texts, spaces, strict=True)
        padded.append([space + text if column.align_right else text + space for text, space in pairs])
    lines = [GAP.join(row).rstrip() for row in zip(*padded, strict=True)]
    show("\n".join([bold(lines[0]), *lines[1:]]))
