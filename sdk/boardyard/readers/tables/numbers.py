"""Reading a table's numbers with one decimal mark for the whole file."""

from collections.abc import Sequence
from typing import Literal

lazy import polars as pl

from boardyard.readers.tables.mistake import TableError

type Mark = Literal["point", "comma"]

_SIGNS: dict[Mark, str] = {"point": ".", "comma": ","}
_SPACES = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_GROUPS: dict[Mark, str] = {"point": f"[,{_SPACES}]", "comma": f"[.{_SPACES}]"}
_EITHER = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_DASHES = "\N{EN DASH}\N{EM DASH}"
MISSING = rf"(?i)^(|[-.?{_DASHES}]+|n/?a|-?nan|nat|null|none|nil|\\N|#[a-z/0]+[!?]?|\[[a-z /]+\])$"


def _pattern(mark: Mark) -> str:
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}({_GROUPS[mark]}[0-9]{{3}})+"
    return f"^[-+]?(({whole})([{_SIGNS[mark]}][0-9]*)?|[{_SIGNS[mark]}][0-9]+)([eE][-+]?[0-9]+)?$"


class Numbers:
    """The first cells that can be read only one way set the mark. A cell against it is refused, never read anew."""

    def __init__(self, separator: str, given: Mark | None, assumed: list[str]) -> None:
        self.mark = given
        self._given, self._separator, self._assumed = given is not None, separator, assumed
        self._because = "--decimal says"

    def observe(self, columns: Sequence[pl.Series]) -> None:
        """Sets the mark if a cell proves it."""
        for cells in columns:
            if self.mark is not None:
                return
            marked = cells.filter(cells.str.contains("[.,]"))
            point, comma = (marked.str.contains(_pattern(mark)) for mark in _SIGNS)
            if len(proofs := (point != comma).arg_true()):
                self.mark = "point" if point[proofs[0]] else "comma"
                self._because = f"{marked[proofs[0]]!r} shows"

    def settle(self, columns: Sequence[pl.Series], lines: pl.Series) -> None:
        """Before reading a block. If no cell has proved the mark and one needs it, it is the usual one or unknown."""
        self.observe(columns)
        if self.mark is not None:
            return
        usual: Mark = "comma" if self._separator == ";" else "point"
        example = None
        for cells in columns:
            if len(found := cells.str.contains(_EITHER).arg_true()):
                example = cells[found[0]]
                # `987` beside `1.023` is how thousands look.
                beside_whole = self._separator != "," and cells.str.contains("^[-+]?[1-9][0-9]{0,2}$").any()
                if _SIGNS[usual] not in example or beside_whole:
                    raise _either_way(example, lines[found[0]])
        if example:
            self.mark, self._because = usual, f"was assumed for {example!r}"
            if self._separator != ",":
                self._assumed.append(f"The {usual} in {example} marks decimals, not thousands (--decimal).")

    def read(self, cells: pl.Series, dtype: pl.DataType, title: str, lines: pl.Series) -> pl.Series:
        """Null where a cell is missing."""
        mark = self.mark or "point"
        plain = cells
        if mark == "comma":
            plain = cells.str.replace(".", "?", literal=True).str.replace(",", ".", literal=True)
        numbers = plain.cast(dtype, strict=False)
        if numbers.null_count() == cells.null_count():
            return numbers
        odd = (numbers.is_null() & ~cells.str.contains(MISSING)).arg_true()
        texts = cells.gather(odd).str.replace("\N{MINUS SIGN}", "-", literal=True)
        bare = texts.str.replace_all(_GROUPS[mark], "").str.replace(",", ".", literal=True).cast(dtype, strict=False)
        if len(wrong := (~texts.str.contains(_pattern(mark)) | bare.is_null()).arg_true()):
            raise self._not_a_number(texts[wrong[0]], title, lines[odd[wrong[0]]])
        # A column of nothing but `3.300` may have come from another program than its neighbours.
        if len(odd) and not self._given and numbers.null_count() == len(cells) and texts.str.contains(_EITHER).all():
            raise _either_way(texts[0], lines[odd[0]])
        return numbers.scatter(odd, bare) if len(odd) else numbers

    def _not_a_number(self, cell: str, title: str, line: int) -> TableError:
        other: Mark = "point" if self.mark == "comma" else "comma"
        if self.mark and _SIGNS[other] in cell and pl.Series([cell]).str.contains(_pattern(other))[0]:
            return TableError(
                f"{cell[:40]!r} under {title} has a decimal {other}, but the file's mark is the {self.mark}, as "
                f"{self._because}; a file has one decimal mark, which --decimal names",
                line,
            )
        cause = "has another unit than the first cell, or " if cell[0].isdigit() and cell[-1].isalpha() else ""
        return TableError(f"{cell[:40]!r} under {title} {cause}is not a number; a missing value's cell is empty", line)


def _either_way(cell: str, line: int) -> TableError:
    return TableError(
        f"the {'comma' if ',' in cell else 'point'} in {cell!r} could mark decimals or thousands, and no cell "
        "settles it; name the decimal mark with --decimal point or --decimal comma",
        line,
    )
