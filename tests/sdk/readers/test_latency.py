"""The readers of latency tools."""

import base64
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

from boardyard import hdr
from boardyard.errors import InputError
from boardyard.readers.formats import read
from boardyard.readers.options import Options
from boardyard.traces.histogram import bins_of

SHARED = Path(__file__).parents[4] / "shared/data/measurements"


class Read:
    def __init__(self, path, **options):
        self.measurement = read(path, Options(**options))
        self.chunks = list(self.measurement.chunks)
        self.names = [trace.name for trace in self.measurement.traces]
        self.metrics = {metric.name: metric.value for metric in self.measurement.metrics}
        self.notes = " ".join(self.measurement.notes)
        main = [chunk for name, chunk in self.chunks if name == "latency"]
        self.values = np.concatenate([[], *(chunk.codes for chunk in main)]).tolist()
        self.times = (np.concatenate([[], *(chunk.times() for chunk in main)]) / 1e9).tolist()

    def bins(self, per_second=1e6, trace="latency"):
        values, counts = bins_of((chunk for name, chunk in self.chunks if name == trace), per_second)
        return dict(zip(values.round(6).tolist(), counts.tolist(), strict=True))


@pytest.fixture
def text(tmp_path):
    def reading(content, name="file.log", **options):
        (tmp_path / name).write_text(content)
        return Read(tmp_path / name, **options)

    return reading


@pytest.mark.skipif(not SHARED.exists(), reason="the real recordings are not beside this checkout")
@pytest.mark.parametrize("name", ["cyclictest_hist.txt", "jhiccup_v2.hlog", "ping_timestamped.log", "fio_clat.log"])
def test_real_files(name):
    found = Read(SHARED / name)
    if found.measurement.traces[0].histogram:
        values, counts = bins_of((chunk for trace, chunk in found.chunks if trace == "latency"), 1)
    else:
        values, counts = np.unique([value for value in found.values if not np.isnan(value)], return_counts=True)
    figures = {"count": counts.sum(), "p50": values[counts.cumsum().searchsorted(counts.sum() / 2)], "max": values[-1]}
    assert figures == pytest.approx(json.loads((SHARED / "expected.json").read_text())[name]["expect"], rel=1e-5)


HISTOGRAM = """# /dev/cpu_dma_latency set to 0us
# Histogram
000008 000010\t000001\t000011
000009 000002\t000005\t000007
# Total: 000000012 000000006 000000018
# Min Latencies: 00008 00008
# Max Latencies: 00009 00450 00450
# Histogram Overflows: 00000 00003 00003
"""


def test_cyclictests_overflows_are_kept_and_its_summary_column_is_not_counted(text):
    found = text(HISTOGRAM)
    assert (found.bins(), found.metrics) == ({8: 11, 9: 7, 10: 2, 450: 1}, {"overflows": 3})
    assert found.bins(trace="latency.thread0") == text(HISTOGRAM, column="0").bins() == {8: 10, 9: 2}
    assert text(HISTOGRAM, unit="ns").bins(1e9) == found.bins()
    cut = text(HISTOGRAM[: HISTOGRAM.index("005\t")])
    assert (cut.bins(), "Line 4" in cut.notes, "overflows are unknown" in cut.notes) == ({8: 11}, True, True)


def test_cyclictests_json(text):
    thread = {"histogram": {"900": 7, "950": 1}, "cycles": 11, "min": 900, "max": 7000}
    found = text(json.dumps({"cmdline:": "cyclictest -N -h 2000", "resolution_in_ns": 1, "thread": {"0": thread}}))
    assert found.bins(1e9) == {900: 7, 950: 1, 2000: 2, 7000: 1}


def test_cyclictests_threads_are_merged_by_time(text):
    rows = "".join(f"{thread:8}:{cycle:8}:{10 * thread + cycle:8}\n" for thread in (0, 1) for cycle in range(3))
    content = f"Thread 0 Interval: 1500\nThread 1 Interval: 2000\n{rows}       0:       3:  "
    found = text(content)
    assert found.values == [value / 1e6 for value in (0, 10, 1, 11, 2, 12)]
    assert (found.times, "Line 9" in found.notes) == ([0, 0, 0.001, 0.0015, 0.002, 0.003], True)
    assert text(content, column="1", rate=10).times == [0, 0.1, 0.2]


@pytest.mark.parametrize("digits", range(6))
def test_the_hdr_codec_keeps_each_value_within_its_digits(digits):
    values = np.unique((2 ** np.random.default_rng(digits).uniform(0, 61, 300)).astype(np.int64))
    found = hdr.decode(hdr.encode(values, np.full(len(values), 10**12), digits))
    places = found.highest.searchsorted(values)
    assert (found.lowest[places] <= values).all()
    assert ((found.highest - found.lowest)[places] <= values / 10**digits).all()
    assert found.counts.tolist() == (np.bincount(places) * 10**12).tolist()


def test_older_hdr_encodings():
    counts = struct.pack(">4q", 0, 5, 0, 2)
    for cookie, header in {
        0x1C849389: struct.pack(">iiqqq", 0x1C849388, 2, 1024, 10**9, 7),
        0x1C849382: struct.pack(">iiiiqqd", 0x1C849381, len(counts), 0, 2, 1024, 10**9, 1),
    }.items():
        packed = zlib.compress(header + counts)
        found = hdr.decode(base64.b64encode(struct.pack(">ii", cookie, len(packed)) + packed).decode())
        assert (found.lowest.tolist(), found.highest.tolist(), found.counts.tolist()) == (
            [1024, 3072],
            [2047, 4095],
            [5, 2],
        )


def test_hdr_tags_are_never_pooled(text):
    lines = [
        f"Tag={tag},0.0,1.0,0.0,{hdr.encode([value] * 2)}\n" for tag, value in (("get", 5), ("put", 9), ("get", 6))
    ]
    content = f"{hdr.LOG_VERSION}\n{hdr.LEGEND}\n{''.join(lines)}"
    assert text(content).names == ["latency.get", "latency.put"]
    assert text(content, column="get").bins(1e9) == {5: 2, 6: 2}
    cut = text(content[:-9], column="get")
    assert (cut.bins(1e9), "Line 5" in cut.notes) == ({5: 2}, True)
    with pytest.raises(InputError, match=":5: the histogram is damaged"):
        text(content[:-9] + "\n")


TABLE = """       Value     Percentile TotalCount 1/(1-Percentile)

       1.500 0.000000000000          1           1.00
       2.000 0.500000000000         60           2.00
       9.000 0.990000000000        100         100.00
       9.000 1.000000000000        100
#[Mean    =        4.000, StdDeviation   =        3.000]
"""


def test_percentile_tables(text):
    assert text(TABLE, unit="us").bins() == {1.5: 1, 2: 59, 9: 40}
    assert text(f"  Detailed Percentile spectrum:\n{TABLE}Requests/sec: 5\n").bins(1e3) == {1.5: 1, 2: 59, 9: 40}
    assert text('"Value","Percentile","TotalCount"\n3,0.5,1,2.00\n4.5,1.0,2,Infinity\n', unit="us").bins() == {
        3: 1,
        4.5: 1,
    }


def reply(sequence, time, prefix="", suffix=""):
    return f"{prefix}64 bytes from 192.0.2.1: icmp_seq={sequence} ttl=64 time={time} ms{suffix}\n"


PINGS = {
    "Linux": f"PING a (192.0.2.1) 56(84) bytes of data.\n{reply(1, 10)}From a icmp_seq=2 Destination Host Unreachable\n"
    f"{reply(3, 30)}{reply(3, 31, suffix=' (DUP!)')}3 packets transmitted, 2 received, 33% packet loss, time 2000ms\n",
    "BusyBox": "PING a (192.0.2.1): 56 data bytes\n" + (reply(0, 10.0) + reply(2, 30.0)).replace("icmp_", ""),
    "macOS": f"{reply(0, 10, '23:59:59.000000 ')}ping: sendto: Network is unreachable\n"
    f"Request timeout for icmp_seq 1\n{reply(2, 30, '00:00:01.000000 ')}",
    "Windows": "Pinging a with 32 bytes of data:\r\nReply from a: bytes=32 time=10ms TTL=9\r\nRequest timed out.\r\n"
    "Reply from a: bytes=32 time=30ms TTL=9\r\n    Packets: Sent = 3, Received = 2,\r\n    Minimum = 10ms",
    "-D, wrapping": reply(65535, 10, "[1700000000.5] ") + reply(1, 30, "[1700000002.5] "),
    "date": reply(7, "10,0", "Sat Dec 31 23:59:59 UTC 2022: ") + reply(9, 30, "Sun Jan  1 00:00:01 UTC 2023: "),
}


@pytest.mark.parametrize("dialect", PINGS)
def test_a_lost_packet_is_a_gap_in_each_dialect_of_ping(text, dialect):
    found = text(PINGS[dialect])
    np.testing.assert_array_equal(found.values, [0.01, np.nan, 0.03])
    assert (found.times, found.metrics["packets_sent"], found.metrics["packets_lost"]) == ([0, 1, 2], 3, 1)
    assert "cut off" not in found.notes


def test_late_replies_loops_and_a_cut_off_reply(text):
    late = text(reply(1, 1) + reply(3, 3) + reply(2, 1500) + reply(4, 4) + reply(5, 55)[:-5])
    assert (late.values, late.metrics["packets_lost"], "Line 5" in late.notes) == ([0.001, 1.5, 0.003, 0.004], 0, True)
    assert text(reply(1, 1) + reply(1, 2) + reply(1, 3)).values == [0.001, 0.002, 0.003]
    assert text("Reply from ::1: time<1ms\n").values == [0.0005]


def test_fio(text):
    content = "5, 90000, 0, 4096, 0\n7, 20000, 1, 4096, 0\n9, 70000, 0, 4096, 0\n11, 123"
    found = text(content)
    assert (found.values, found.times, "Line 4" in found.notes) == ([9e-5, 2e-5, 7e-5], [0, 0.002, 0.004], True)
    assert text(content, column="read", unit="us").values == [0.09, 0.07]
    assert text(content.replace(", ", ";")).values == found.values
    assert text("500, 2000, 9000, 0, 0, 0\n").names == ["latency", "latency.window_max"]


@pytest.mark.parametrize(
    ("content", "more", "message"),
    [
        (HISTOGRAM.replace("000009 000002\t000005\t000007\n", ""), {}, "rows are missing"),
        (HISTOGRAM * 2, {}, ":10: a second histogram"),
        (HISTOGRAM, {"unit": "mW"}, "a unit of time"),
        ("T: 0 ( 2440) P:95 I:200 C:29 Min: 6 Act: 7 Avg: 7 Max: 12\n", {}, "run cyclictest with -h"),
        (TABLE, {}, "give --unit"),
        (PINGS["Linux"] + PINGS["Linux"].replace("PING a", "PING b"), {}, "several hosts"),
        ("PING a (192.0.2.1): 56 data bytes\n4 packets transmitted\n", {}, "no packet was answered, of 4"),
        ("5, 90000, 0, 4096\n", {"name": "job_bw.1.log"}, "fio's bw log"),
        ("5, 90, 0, 4096\n", {}, "--unit us for fio 2"),
        ("5, 90000, 0, 4096\n6, 9.5, 0, 4096\n", {}, ":2: the line is not whole numbers"),
    ],
)
def test_refusals(text, content, more, message):
    with pytest.raises(InputError, match=message):
        text(content, **more)
