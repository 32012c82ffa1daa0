"""Separators, numbers, headers and the ends of delimited text."""

import gzip
import tracemalloc

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from boardyard.errors import InputError
from boardyard.readers.formats import read
from boardyard.readers.tables import blocks, traces

HEADER = "time (ms),power (mW)\n"
PLAIN = HEADER + "0,1.50\n0.5,2.25\n2,1000.75\n"


@pytest.mark.usefixtures("any_blocks")
@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.upper(),
        PLAIN.title(),
        PLAIN.lower(),
        PLAIN.replace("(mW)", "M W"),
        PLAIN.replace("mW", "milliwatts").replace("(ms)", "milli seconds"),
        "\ufeff" + PLAIN,
        gzip.compress(PLAIN.encode(), mtime=0),
        *(PLAIN.replace("\n", ending) for ending in ("\r\n", "\r", "\r\r\n", ",\n", "\n\n,\n", "\n# a, b, c\n")),
        *(PLAIN.replace(",", separator) for separator in (" , ", "\t", "|", ";")),
        *(PLAIN.replace(",", separator).replace(".", ",") for separator in ";\t"),
        PLAIN.replace(",", ";").replace(".", ",").replace("1000", "1.000"),
        PLAIN.replace(",", ";").replace(".", ",").replace("1000", "1\N{NARROW NO-BREAK SPACE}000"),
        PLAIN.replace("1000.75", '"1,000.75"'),
        PLAIN.replace("\n2,", f"\n{HEADER}2,"),
        PLAIN.replace(HEADER, "time,power\nms,mW\n"),
        PLAIN.replace(HEADER, HEADER + "ms,-\n"),
        "Power over time, bench 3\nTime,Power\nSamples,3\n\n" + PLAIN + "\nTotal,1004.5\nend of report\n",
        HEADER + "0,00,1,50\n\n0,50,2,25\n2,00,1000,75\n",
        '"time (ms)","power (mW)"\n"0","1,50"\n"0,5","2,25"\n"2","1000,75"\n',
        'time (ms),power (mW),note\n0,1.5,"a, b"\n0.5,2.25,"two\nlines"\n2,1000.75,5" disk\n',
        "time,power\n0 ms,1.50 mW\n0.5 ms,2.25 mW\n2 ms,1000.75 mW\n",
        "note,Power [µW],t_us\na,1500,0\nb,2.25e3,500\nc,1000750,2000\n",
        "timestamp (ns),power/W\n1756255164022034001,.0015\n1756255164022534001,.00225\n1756255164024034001,1.00075\n",
        "time (s),power (mW)\n1756255164.0220,1.5\n1756255164.0225,2.25\n1756255164.0240,1000.75\n",
        "time (s);power (mW)\n1756255164,0220;1,5\n1756255164,0225;2,25\n1756255164,0240;1000,75\n",
    ],
    ids=lambda _: "",
)
def test_every_spelling_gives_the_same_samples(load, text):
    table = load(text)
    assert list(table.times) == ["power"]
    assert table.times["power"].tolist() == [0, 500_000, 2_000_000]
    assert table.values["power"] == pytest.approx([0.0015, 0.00225, 1.00075])


@pytest.mark.parametrize("stump", ["3", "3,", "3,10", "3,10.", "3,10.2", "3,-", '3,"10.25', "3,1\0\0\0"])
def test_a_cut_off_last_line_is_left_out_and_said(load, stump):
    table = load(PLAIN + stump)
    assert len(table.seconds()) == 3
    assert table.measurement.notes == ["Line 5, the last, is cut off, and is left out."]


@pytest.mark.parametrize("rows", ["0,1.25\n1,2.5", "0,120\n1,7", "0,1.5\n1,3", "0,1.50\n1,N/A"])
def test_a_whole_last_line_needs_no_ending(load, rows):
    table = load(HEADER + rows)
    assert (len(table.seconds()), table.measurement.notes) == (2, [])


@pytest.mark.usefixtures("any_blocks")
def test_missing_cells_are_gaps(load):
    table = load("t (s),current (A),voltage (V)\n0,1,2\n1,,2\n2,N/A,2\n3,1\n,1,2\n5,3,2\n")
    assert table.seconds() == [0, 1, 2, 3, 3, 5]
    np.testing.assert_array_equal(table.values["current"], [1, np.nan, np.nan, 1, np.nan, 3])
    np.testing.assert_array_equal(table.values["power"], [2, np.nan, np.nan, np.nan, np.nan, 6])


@pytest.mark.parametrize(
    ("rows", "options", "watts"),
    [
        ("0;0.673\n1;0.62\n", {}, [0.673, 0.62]),
        ("0;1.234\n1;0.62\n", {}, [1.234, 0.62]),
        ("0;1.234\n1;0,62\n", {}, [1234, 0.62]),
        ("0;1.234\n1;987\n", {"decimal": "comma"}, [1234, 987]),
        ("0;1.234\n1;987\n", {"decimal": "point"}, [1.234, 987]),
    ],
)
def test_one_decimal_mark_holds_for_the_whole_file(load, rows, options, watts):
    assert load("time (s);power (W)\n" + rows, **options).values["power"].tolist() == watts


def test_another_mark_in_a_later_block_is_refused(load, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1 << 12)
    rows = "".join(f"{second};1,5\n" for second in range(3000))
    with pytest.raises(InputError, match=r":3002: '1\.5' .* decimal point"):
        load(f"time (s);power (W)\n{rows}3000;1.5\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (PLAIN.encode("utf-16"), "UTF-8"),
        (PLAIN.replace("mW", "µW").encode("cp1252"), "UTF-8"),
        ("1.5,2\n3.5,4\n", "no header.*--columns"),
        (HEADER, ":1: no samples"),
        (HEADER + "ms,W\n0,1\n", ":2: .* another unit"),
        (HEADER + "0,1 mW\n1,5 umW\n", ":3: '5 umW' .* another unit"),
        (HEADER + "0,1\n0,5,1,5\n2,1\n", ":3: the row has 4 cells"),
        (HEADER + "0,0,1,5\n1,0,1,5\n2,1,5\n", ":4: the row has 3 cells"),
        (HEADER + "0,1\n\n1,high\n", ":4: 'high' .* is not a number"),
        (HEADER + "0,1\nsoon,2\n2,1\n", ":3: 'soon' .* is not a time"),
        (HEADER + '0,1\n1,"2\n2,1\n', ":3: a quote"),
        (HEADER + "0,1\npower (mW),time (ms)\n2,1\n", ":3: a second header"),
        ("time (s);power (W)\n0;1\n1;1.234\n", ":3: the point in '1.234' .*--decimal"),
        ("time (s)\tpower (W)\n0\t987\n1\t1.023\n", "decimals or thousands"),
        ("time (s);voltage (V)\n0,5;3.300\n1,5;3.290\n", "decimals or thousands"),
        (HEADER + '0,"1,234"\n', "decimals or thousands"),
        (HEADER + "0,1\n1e999,1\n", ":3: "),
        (HEADER + "1" * 2_000_000, "line is longer"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_refusal_names_its_cause(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


@settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.lists(st.text('0123456789.,;:/-e" \r\tx#', max_size=9), max_size=6), st.sampled_from(["", "0,1\n"]))
def test_any_rows_are_read_or_refused(load, rows, start):
    try:
        table = load(HEADER + start + "\n".join(rows))
    except InputError:
        return
    assert table.times["power"][0] == 0
    assert len(table.times["power"]) == len(table.values["power"])


def test_memory_does_not_follow_the_size_of_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1 << 18)

    def peak(rows):
        (tmp_path / "a.csv").write_text(HEADER + "0,1.5\n" + "1000,1.5\n" * (rows - 1))
        tracemalloc.start()
        try:
            assert sum(len(chunk) for _, chunk in read(tmp_path / "a.csv").chunks) == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(100_000) * 1.3 > peak(1_000_000)


def test_a_large_files_codes_are_whole_and_lose_no_later_digit(load, monkeypatch):
    monkeypatch.setattr(traces, "_LARGE_BYTES", 0)
    table = load("time (s),current (mA),voltage (V)\n" + "0,1.250,3.3\n" * 2500 + "1,1.23456,3\n2,,3\n")
    assert [spec.scale for spec in table.measurement.traces] == pytest.approx([1e-6, 1e-5, 0.1])
    assert table.values["power"][-3:] == pytest.approx([4.125e-3, 3.70368e-3, np.nan], rel=1e-14, nan_ok=True)
