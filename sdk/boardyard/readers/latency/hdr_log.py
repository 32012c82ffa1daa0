"""HdrHistogram's interval logs, versions 1.0 to 1.3: `[Tag=NAME,]start,length,max,histogram`."""

import re
from collections import defaultdict
from datetime import UTC, datetime

from boardyard import hdr
from boardyard.documents.tree import quote
from boardyard.errors import InputError
from boardyard.readers.latency.traces import LATENCY, MOST_PARTS, Bins, assumed_unit, histograms, pick
from boardyard.readers.lines import cut_off, head_lines, read_lines
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.sources import Source
from boardyard.traces.histogram import MOST_BINS

NAME = "hdrhistogram"
OPTIONS = ("unit", "column")

_HISTOGRAM = re.compile(r'[,;\t][ "]*(D?HIS[A-Za-z0-9+/=]{8,}+)[\s",;]*+$')
_TAG = re.compile(r'[\s"]*tag=([^,;\s"]*)', re.IGNORECASE)
_MARK = re.compile(r'[\s"]*(#\[Histogram log format|StartTimestamp"?[,;\t])', re.IGNORECASE)
_START = re.compile(r'[\s"]*#\[StartTime: ([0-9]{1,10}(?:\.[0-9]+)?) ', re.IGNORECASE)
_EXPORTED = re.compile(rf"#\[Boardyard run .*, in (.+), source ({'|'.join(Source)})\]")
_TAG_LENGTH = 150


def recognises(head: bytes) -> bool:
    return any(_MARK.match(line) or (",HISTFA" in line and _HISTOGRAM.search(line)) for line in head_lines(head))


def read(source: SourceFile, options: Options) -> Measurement:
    tags, intervals, notes = _tags(source)
    if options.column is not None:
        main: str | None = pick(source, options.column, [tag for tag in tags if tag], "tag")
    else:
        main = next(iter(tags)) if len(tags) == 1 else "" if "" in tags else None
    parts = {} if main is None else {LATENCY: tags[main]}
    parts |= {f"{LATENCY}.{tag or 'untagged'}": bins for tag, bins in tags.items() if tag != main}
    exported = next(filter(None, map(_EXPORTED.fullmatch, head_lines(source.head))), None)
    if exported and exported[1] != "ns" and options.unit is None:
        raise source.refusal(None, f"its values are in {quote(exported[1])}, and only logs of times are read")
    measurement = histograms(source, parts, options.unit or "ns")
    if exported:
        measurement.traces = [trace.model_copy(update={"source": Source(exported[2])}) for trace in measurement.traces]
    measurement.format, measurement.notes = "HdrHistogram log", notes
    measurement.understood.append(f"Its {intervals:,} intervals are added up. A bin counts as its highest value.")
    if main is None:
        measurement.understood.append(f'Each tag is "{LATENCY}.TAG"; --column makes one of them "{LATENCY}".')
    elif len(tags) > 1 or main:
        others = f', and each other tag is "{LATENCY}.TAG"' if len(tags) > 1 else ""
        measurement.understood.append(f'"{LATENCY}" is {f"the tag {main}" if main else "what has no tag"}{others}.')
    if options.unit is None and not exported:
        measurement.assumed.append(assumed_unit("ns", "as is usual in these logs"))
    if start := next(filter(None, map(_START.match, head_lines(source.head))), None):
        measurement.started_at = datetime.fromtimestamp(float(start[1]), UTC)
    return measurement


def _tags(source: SourceFile) -> tuple[dict[str, Bins], int, list[str]]:
    tags: dict[str, Bins] = defaultdict(Bins)
    intervals, size, notes = 0, 0, []
    for number, text, ended in read_lines(source):
        bare, found, tagged = text.strip('\t ",;'), _HISTOGRAM.search(text), _TAG.match(text)
        if bare[:1] in ("", "#") or _MARK.match(text) or not (found or intervals or tagged or "HIST" in text):
            continue
        try:
            if not found:
                raise InputError("the line is not an interval: start, length, maximum, histogram")
            histogram = hdr.decode(found[1])
        except InputError as error:
            if ended:
                raise source.refusal(number, str(error)) from None
            notes.append(cut_off(number))
            continue
        tag = tagged[1] if tagged else ""
        if len(tag) > _TAG_LENGTH or not tag.isprintable():
            raise source.refusal(number, f"a tag is at most {_TAG_LENGTH} printable characters")
        counts, values = tags[tag].counts, (histogram.highest * histogram.ratio).tolist()
        size -= len(counts)
        for value, count in zip(values, histogram.counts.tolist(), strict=True):
            counts[value] += count
        intervals, size = intervals + 1, size + len(counts)
        if len(tags) > MOST_PARTS or size > MOST_BINS:
            raise source.refusal(number, f"the log has more than {MOST_PARTS} tags, or {MOST_BINS:,} bins in all")
    if not intervals:
        raise source.refusal(None, "the log has no intervals")
    return tags, intervals, notes
