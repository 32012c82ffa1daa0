"""HdrHistogram's table of percentiles (`.hgrm`), plain or as CSV, which wrk2 and others print too."""

import re

from boardyard.readers.latency.traces import LATENCY, Bins, histograms
from boardyard.readers.lines import cut_off, head_lines, read_lines
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile

NAME = "hgrm"
OPTIONS = ("unit",)

_HEADING = re.compile(r'[\s"#]*value(?: ?\((\w+)\))?[\s",;]+percentile[\s",;]+totalcount', re.IGNORECASE)
_NUMBER = r"[0-9]{1,20}(?:[.,][0-9]+)?"
_ROW = re.compile(rf'[\s"]*({_NUMBER})[\s",;]+([01][.,][0-9]+|[01])[\s",;]+([0-9]{{1,16}})(?:[\s",;](.*))?')
_IN_MILLISECONDS = re.compile(rb"Detailed Percentile spectrum|#\[Overall percentile distribution", re.IGNORECASE)
"""wrk2's, and that of HdrHistogram's own log processor."""


def recognises(head: bytes) -> bool:
    return any(map(_HEADING.match, head_lines(head)))


def read(source: SourceFile, options: Options) -> Measurement:
    bins, notes = Bins(), []
    heading, total, last, share = None, 0, 0.0, 0.0
    for number, text, ended in read_lines(source):
        if found := _HEADING.match(text):
            if heading:
                notes.append(f"Only the first table is read. Another starts at line {number}.")
                break
            heading = found
        elif not heading or share == 1 or text.strip('\t ",;')[:1] in ("", "#"):
            continue
        elif not (row := _ROW.fullmatch(text)) or not (ended or row[4] or int(row[3]) == total):
            if ended:
                raise source.refusal(number, "the line is not a row: a value, a percentile from 0 to 1, and a count")
            notes.append(cut_off(number))
        else:
            value, share = (float(cell.replace(",", ".")) for cell in row.group(1, 2))
            if value < last or int(row[3]) < total:
                raise source.refusal(number, "the value or the count is less than that of the row before")
            bins.counts[value] += int(row[3]) - total
            total, last = int(row[3]), value
    if not heading:
        raise source.refusal(None, 'there is no table with the heading "Value Percentile TotalCount"')
    if share < 1:
        notes.append(f"The table ends at the percentile {share:g}, so the largest values are missing.")
    by_custom = "ms" if _IN_MILLISECONDS.search(source.head) else None
    if not (unit := options.unit or heading[1] or by_custom):
        raise source.refusal(None, "the table does not say its unit, and tools differ; give --unit ms, us or ns")
    measurement = histograms(source, {LATENCY: bins}, unit)
    measurement.format, measurement.notes = "HdrHistogram percentiles", notes
    measurement.understood.append("Samples between two rows count as the higher value, so the mean is an upper bound.")
    if not (options.unit or heading[1]):
        measurement.assumed.append("Latencies are in ms, as this tool prints them; --unit names another unit.")
    return measurement
