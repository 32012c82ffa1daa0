"""What ping prints on Linux, BusyBox, macOS and Windows, with or without a time before each line."""

import re
from dataclasses import dataclass, field

import numpy as np

from boardyard.readers.latency.packets import Packets
from boardyard.readers.latency.stamps import Stamps
from boardyard.readers.latency.traces import LATENCY, pick
from boardyard.readers.lines import cut_off, head_lines, read_lines
from boardyard.readers.measurement import Measurement
from boardyard.readers.options import Options
from boardyard.readers.source import SourceFile
from boardyard.traces.chunk import MAX_CLOCK, Array, Chunk
from boardyard.wire.reports import Measured, TraceSpec

NAME = "ping"
OPTIONS = ("rate", "column")


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_TIME = _pattern(r"\w([=<]) ?([0-9]{1,9}(?:[.,][0-9]+)?)\s?(?:ms|мс)\b")  # The word before is in the user's language.
_OF_A_REPLY = _pattern(r"\b(ttl|hlim|seq|icmp_[sr]eq)=|reply from")
_SEQUENCE = _pattern(r"\b(?:icmp_[sr]eq[= ]|seq=)([0-9]{1,10})")
_HEADING = _pattern(r"\bping(?:ing)? ([^\s(]++).{0,200}?([0-9]\) bytes of data|data bytes|bytes of data)")
_FOOTER = _pattern(r"\b([0-9]{1,15}) packets transmitted(?:.{0,200}time ([0-9]{1,15}) ?ms)?|\bsent = ([0-9]{1,15}),")
_FAILURE = _pattern(r"timed out|unreachable|general failure|transmit failed|ttl expired")
_LONGEST = 1000


@dataclass
class _Log:
    packets: Packets = field(default_factory=Packets)
    stamps: Stamps = field(default_factory=Stamps)
    hosts: dict[str, None] = field(default_factory=dict)
    interval: float | None = None
    """Seconds, by Linux's summary."""
    below: int = 0
    notes: list[str] = field(default_factory=list)


def recognises(head: bytes) -> bool:
    lines = (line[:_LONGEST] for line in head_lines(head))
    return any((_TIME.search(line) and _OF_A_REPLY.search(line)) or _HEADING.search(line) for line in lines)


def read(source: SourceFile, options: Options) -> Measurement:
    log = _parse(source, options.column)
    packets = log.packets
    if options.column is not None:
        pick(source, options.column, log.hosts, "host")
    elif len(log.hosts) > 1:
        hosts = ", ".join(list(log.hosts)[:10])
        raise source.refusal(None, f"it pings several hosts ({hosts}); name one with --column")
    if not packets.numbers:
        raise source.refusal(None, f"no packet was answered, of {packets.sent:,}")
    measurement = Measurement([TraceSpec(name=LATENCY, unit="s")], iter(()), log.notes, "ping")
    order = np.argsort(packets.numbers, kind="stable")
    numbers, latencies, stamps = (np.array(one)[order] for one in (packets.numbers, packets.latencies, packets.stamps))
    gaps = np.flatnonzero(np.diff(numbers, prepend=-1, append=packets.sent) > 1)
    numbers = np.insert(numbers, gaps, np.append(-1, numbers)[gaps] + 1)  # One missing sample stands for a gap.
    times = _times(numbers, np.insert(stamps, gaps, np.nan), log, options, measurement)
    if np.ptp(times) >= MAX_CLOCK / 1e9:
        raise source.refusal(None, "its times span more than a century")
    chunk = Chunk(np.insert(latencies, gaps, np.nan), np.rint((times - times[0]) * 1e6).astype(np.int64) * 1000)
    measurement.chunks = iter([(LATENCY, chunk)])
    lost = packets.sent - len(latencies)
    figures = {"sent": packets.sent, "lost": lost, "duplicated": packets.duplicates, "late": packets.late}
    measurement.metrics = [Measured(name=f"packets_{name}", value=value) for name, value in figures.items()]
    measurement.metrics.append(Measured(name="packet_loss", value=lost / packets.sent))
    measurement.understood.append(f"Of {packets.sent:,} packets, {len(latencies):,} were answered.")
    if lost:
        measurement.notes.append(f"Packets lost: {lost:,} of {packets.sent:,}. They are gaps, and in no percentile.")
    if packets.duplicates:
        measurement.notes.append(f"Duplicate replies: {packets.duplicates:,}. Only a packet's first reply counts.")
    if log.below:
        measurement.assumed.append(f'A time such as "<1ms" counts as half of that; {log.below:,} replies have one.')
    return measurement


def _times(numbers: Array, stamps: Array, log: _Log, options: Options, measurement: Measurement) -> Array:
    known = ~np.isnan(stamps)
    if options.rate is None and known.any():
        measurement.started_at = log.stamps.first
        measurement.understood.append("Times are those before the replies.")
        return np.where(known, stamps, np.interp(numbers, numbers[known], stamps[known]))
    if options.rate is None and log.interval:
        measurement.understood.append(f"Packets are {log.interval:.4g} s apart, by the summary.")
    elif options.rate is None:
        measurement.assumed.append("Packets are 1 s apart, as is ping's default; --rate gives the packets in a second.")
    return numbers * (1 / options.rate if options.rate else log.interval or 1.0)


def _parse(source: SourceFile, host: str | None) -> _Log:
    log, wanted = _Log(), True
    packets = log.packets
    for number, whole, ended in read_lines(source):
        text = whole[:_LONGEST]
        sequence = int(found[1]) if (found := _SEQUENCE.search(text)) else None
        if time := _TIME.search(text):
            if wanted:
                log.below += time[1] == "<"
                latency = float(f"{time[2].replace(',', '.')}e-3") / (2 if time[1] == "<" else 1)
                duplicate = "DUP!" in text[time.end() :].upper()
                packets.reply(sequence, latency, log.stamps.of(text), duplicate=duplicate)
        elif heading := _HEADING.search(text):
            log.hosts[heading[1].rstrip(":")] = None
            wanted = host in (None, heading[1].rstrip(":"))
            packets.begin(1 if heading[2][1] == ")" else None)
        elif not wanted:
            continue
        elif footer := _FOOTER.search(text):
            packets.end(count := int(footer[1] or footer[3]))
            if footer[2] and count > 1:
                log.interval = int(footer[2]) / 1000 / (count - 1)
        elif _FAILURE.search(text) or (sequence is not None and ended and "bytes from" not in text.lower()):
            packets.mention(sequence)
        elif not ended and text.strip() and "=" not in text.replace("seq=", "").partition("ttl=")[0]:
            log.notes.append(cut_off(number))
        elif sequence is not None:
            raise source.refusal(number, "the reply has no time in ms; ping leaves it out if -s is under 16")
    return log
