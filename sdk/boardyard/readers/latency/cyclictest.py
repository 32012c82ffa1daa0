"""cyclictest, of rt-tests: its histogram (`-h`, `-H`), its JSON (`--json`), or its every cycle (`-v`)."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from boardyard.readers.latency import cycles
from boardyard.readers.latency.traces import LATENCY, MOST_PARTS, Bins, assumed_unit, histograms, pick
from boardyard.readers.lines import cut_off, head_lines, read_lines
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.traces.histogram import MOST_BINS, MOST_COUNT
from boardyard.wire.reports import Measured

NAME = "cyclictest"
OPTIONS = ("unit", "column", "rate")

_START = re.compile(r'[\s"]*#\s*histogram[\s",;]*', re.IGNORECASE)
_FOOTER = re.compile(r'[\s"]*#\s*(total|min latencies|max latencies|histogram overflows):(.*)', re.IGNORECASE)
_ROW = re.compile(r'[\s"]*[0-9][0-9\s",;]*')
_NUMBER = re.compile(r"-?[0-9]+")
_SUMMARY = re.compile(r"T: *[0-9]+ \( *[0-9]+\) (A: *-?[0-9]+ )?P: *[0-9]+ ")
_LIMIT = re.compile(r"(?:\s-[a-zA-Z]*[hH]|--histogram|--histofall)[= ]?([0-9]{1,15})\b")
_MOST_JSON_BYTES = 64 << 20
_NO_SAMPLES = "it has only a minimum, a mean and a maximum; run cyclictest with -h 1000 for a histogram, or with -v"

_Count = Annotated[int, Field(ge=0, le=MOST_COUNT)]


class _JsonThread(BaseModel):
    histogram: dict[_Count, _Count] = {}
    cycles: _Count
    max: Annotated[int, Field(le=MOST_COUNT)]


class _Json(BaseModel):
    command: str = Field("", validation_alias="cmdline:")
    resolution_in_ns: bool = False
    thread: dict[_Count, _JsonThread]


@dataclass(frozen=True)
class _Thread:
    counts: Counter[float]
    overflows: int
    largest: int | None


def _is_json(head: bytes) -> bool:
    return head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{") and (
        b'"resolution_in_ns"' in head or b"cyclictest" in head
    )


def recognises(head: bytes) -> bool:
    lines = head_lines(head)
    return _is_json(head) or cycles.recognises(lines) or any(_START.fullmatch(x) or _SUMMARY.match(x) for x in lines)


def read(source: SourceFile, options: Options) -> Measurement:
    if cycles.recognises(head_lines(source.head)):
        return cycles.read(source, options)
    if options.rate is not None:
        raise source.refusal(None, "--rate means nothing for a histogram, which has no times")
    return (_read_json if _is_json(source.head) else _read_text)(source, options)


def _read_json(source: SourceFile, options: Options) -> Measurement:
    with source.open() as content:
        if len(data := content.read(_MOST_JSON_BYTES + 1)) > _MOST_JSON_BYTES:
            raise source.refusal(None, f"the JSON is larger than the limit of {_MOST_JSON_BYTES:,} bytes")
    try:
        document = _Json.model_validate(json.loads(data, strict=False))
    except ValidationError as error:
        first = error.errors()[0]
        raise source.refusal(None, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except (ValueError, RecursionError) as error:
        raise source.refusal(getattr(error, "lineno", None), "the JSON is damaged or cut off") from None
    found = [document.thread[number] for number in sorted(document.thread)]
    if not any(one.histogram for one in found) and not _LIMIT.search(document.command):
        raise source.refusal(None, _NO_SAMPLES)
    limit = max((value + 1 for one in found for value in one.histogram), default=0)
    limit = max([limit, *map(int, _LIMIT.findall(document.command)[-1:])])
    threads = []
    for one in found:
        counts: Counter[float] = Counter(dict(one.histogram.items()))
        threads.append(_Thread(counts, max(one.cycles - counts.total(), 0) if one.max >= limit else 0, one.max))
    unit = options.unit or ("ns" if document.resolution_in_ns else "us")
    measurement = _measurement(source, options, threads, limit, unit)
    measurement.format = "cyclictest JSON"
    measurement.understood.append(f"Latencies are in {unit}.")
    return measurement


def _read_text(source: SourceFile, options: Options) -> Measurement:
    rows, footer, notes = _rows(source)
    width = len(next(iter(rows.values()), footer.get("total", [])))
    count = len(footer.get("min latencies", [])) or width
    if not rows and not any(footer.get("histogram overflows", [])):
        raise source.refusal(None, "the histogram has no rows" if footer else _NO_SAMPLES)
    if "min latencies" not in footer and width > 2 and all(sum(row[:-1]) == row[-1] for row in rows.values()):
        count -= 1  # -H adds a column for all threads
    if rows and width - count not in (0, 1):
        raise source.refusal(None, f"the histogram has {width} columns, and its summary has {count} threads")
    totals, largest, overflows = (footer.get(name, []) for name in ("total", "max latencies", "histogram overflows"))
    if len(overflows) < count:
        notes.append("The summary at the end is missing or cut off, so overflows are unknown, and are left out.")
    threads = []
    for at in range(count):
        counts: Counter[float] = Counter({value: row[at] for value, row in rows.items() if row[at]})
        lost = overflows[at] if at < len(overflows) else 0
        if at < len(totals) and totals[at] not in (counts.total(), counts.total() + lost):
            message = f"the rows of thread {at} add up to {counts.total():,}, and its total is {totals[at]:,}"
            raise source.refusal(None, f"{message}; rows are missing or changed")
        threads.append(_Thread(counts, lost, largest[at] if at < len(largest) else None))
    measurement = _measurement(source, options, threads, max(rows, default=-1) + 1, options.unit or "us")
    measurement.format = "cyclictest histogram"
    measurement.notes += notes
    if options.unit is None:
        measurement.assumed.append(assumed_unit("us", "as they are without cyclictest's -N"))
    return measurement


def _rows(source: SourceFile) -> tuple[dict[int, list[int]], dict[str, list[int]], list[str]]:
    """Each latency's counts, the summary's lines by their names, and notes."""
    rows: dict[int, list[int]] = {}
    footer: dict[str, list[int]] = {}
    notes, width = [], 0
    begun = not any(map(_START.fullmatch, head_lines(source.head)))
    for number, text, ended in read_lines(source):
        if _START.fullmatch(text):
            if rows:
                raise source.refusal(number, "a second histogram starts here; give each a file of its own")
            begun = True
        elif (summary := _FOOTER.fullmatch(text)) or (begun and not footer and _ROW.fullmatch(text)):
            words = _NUMBER.findall(summary[2] if summary else text)
            if max(map(len, words), default=0) > 20:
                raise source.refusal(number, "a number has more than 20 digits")
            numbers = list(map(int, words))
            if not ended and (len(numbers) < width + (not summary) or len(words[-1]) < 6 - bool(summary)):
                notes.append(cut_off(number))
            elif summary:
                footer[summary[1].lower()] = numbers
            elif len(numbers) - 1 != (width := width or len(numbers) - 1) or not width or numbers[0] in rows:
                raise source.refusal(number, f"the row should have a new latency and {width or 'some'} counts")
            elif len(rows) * width > MOST_BINS * 4:
                raise source.refusal(number, f"the histogram has more than {MOST_BINS * 4:,} cells")
            else:
                rows[numbers[0]] = numbers[1:]
        elif rows and not footer and text.strip('\t ",;')[:1] not in ("", "#"):
            raise source.refusal(number, "the line is not a row of the histogram: a latency, then whole counts")
    return rows, footer, notes


def _measurement(source: SourceFile, options: Options, threads: list[_Thread], limit: int, unit: str) -> Measurement:
    if len(threads) > MOST_PARTS:
        raise source.refusal(None, f"there are more than {MOST_PARTS} threads")
    parts = {str(number): _bins(thread, limit) for number, thread in enumerate(threads)}
    main, chosen = Bins(), list(parts) if options.column is None else [pick(source, options.column, parts, "thread")]
    for name in chosen:
        main.counts.update(parts[name].counts)
        main.overflows.update(parts[name].overflows)
    own = {f"{LATENCY}.thread{name}": part for name, part in parts.items() if len(parts) > 1}
    measurement = histograms(source, {LATENCY: main, **own}, unit)
    if own:
        which = f"pools the {len(own)} threads" if options.column is None else f"is thread {options.column}"
        measurement.understood.append(f'"{LATENCY}" {which}, and each is also "{LATENCY}.threadN".')
    overflows = sum(threads[int(name)].overflows for name in chosen)
    measurement.metrics.append(Measured(name="overflows", value=overflows))
    if overflows:
        measurement.notes.append(
            f"The histogram overflowed {overflows:,} times. Each thread's maximum is kept, and the others count as "
            f"{limit} {unit}, marked as clipped, so the mean and any percentile above that are too low."
        )
    return measurement


def _bins(thread: _Thread, limit: int) -> Bins:
    bins, unknown = Bins(thread.counts.copy()), thread.overflows
    if unknown > 0 and thread.largest is not None and thread.largest >= limit:
        bins.counts[thread.largest] += 1
        unknown -= 1
    if unknown > 0:
        bins.overflows[limit] = unknown
    return bins
