import numpy as np
import pytest

from boardyard.errors import InputError
from boardyard.readers.formats import read
from boardyard.readers.options import Options

LOAD = "RAM 900/3964MB (lfb 5x4MB) SWAP 0/1982MB (cached 0MB) IRAM 0/252kB(lfb 252kB) CPU [3%@102,off] APE 25 GPU@31C"


def line(stamp="", rails="VDD_IN 4000mW/1mW VDD_SOC 1000mW/1mW"):
    return f"{stamp} {LOAD} {rails}\n".lstrip()


@pytest.fixture
def parse(tmp_path):
    def parse(*lines, **options):
        (path := tmp_path / "log").write_bytes("".join(lines).encode())
        measurement = read(path, Options(**options))
        return measurement, dict(measurement.chunks)

    return parse


@pytest.mark.parametrize(
    ("rails", "milliwatts", "others", "scope"),
    [
        ("POM_5V_IN 900/1 POM_5V_GPU 40/1 POM_5V_CPU 120/1", 900, 2, "POM_5V_IN"),
        ("VDD_SYS_GPU 150/1 VDD_SYS_SOC 600/1 VDD_4V0_WIFI 0/0 VDD_IN 2500/1 VDD_SYS_DDR 300/1", 2500, 4, "VDD_IN"),
        ("GPU 1/9 CPU 20/9 SOC 300/9 CV 0/9 VDDRQ 4000/9 SYS5V 50000/9", 54321, 6, "GPU + CPU + SOC"),
        (
            "VDD_GPU_SOC 1mW/9mW VDD_CPU_CV 20mW/9mW VIN_SYS_5V0 300mW/9mW NC 0mW/0mW VDDQ_VDD2_1V8AO 50mW/9mW",
            321,
            4,
            "VDD_GPU_SOC + VDD_CPU_CV + VIN_SYS_5V0",
        ),
        ("VDD_GPU 1mW/2mW/3mW VDD_CPU_SOC_MSS 2mW/2mW/3mW VIN_SYS_5V0 3mW VIN 70mW/35mW/80mW", 70, 3, "(VIN)"),
    ],
    ids=["Nano", "TX2", "AGX Xavier", "AGX Orin", "Thor"],
)
def test_power_is_the_total_or_the_sum_of_separate_supplies(parse, rails, milliwatts, others, scope):
    measurement, chunks = parse(line(rails=rails) * 2, rate=2)
    assert chunks["power"].codes.tolist() == [milliwatts] * 2
    assert (len(chunks) - 1, measurement.traces[0].scale, chunks["power"].times()[1]) == (others, 1e-3, 5 * 10**8)
    assert scope in measurement.scope


@pytest.mark.parametrize(
    ("stamps", "seconds"),
    [
        (["12-31-2024 23:59:59", "01-01-2025 00:00:01"], [0, 2]),
        (["[2025-03-04T05:06:07.25+01:00]", "[2025-03-04T04:06:08Z]"], [0, 0.75]),
        (["1741064767.5 03-04-2025 05:06:07", "1741064767.75 03-04-2025 05:06:07"], [0, 0.25]),
        (["1741064767500,", "1741064767600,"], [0, 0.1]),
        ([f"03-04-2025 05:06:0{second}" for second in "0111122"], [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5]),
    ],
)
def test_times(parse, stamps, seconds):
    assert (parse(*map(line, stamps))[1]["power"].when / 1e9).tolist() == seconds


def test_a_pause_and_a_line_without_rails_are_gaps(parse):
    lines = [line(f"03-04-2025 {time}") for time in ("05:00:00", "05:00:01", "09:00:00", "09:00:01")]
    measurement, chunks = parse(*lines, line("03-04-2025 09:00:02", ""))
    assert np.isnan(chunks["power"].codes).tolist() == [False, False, True, False, False, True]
    assert "pauses for 14,399 s" in measurement.notes[0]


@pytest.mark.parametrize("lost", [10, 25, 60, 140])
def test_a_cut_off_last_line_loses_only_that_line(parse, lost):
    measurement, chunks = parse("\ufeffmy test\r\n\r\n", line().lower(), line(), line()[:-lost], rate=1)
    assert chunks["power"].codes.tolist() == [4000, 4000]
    assert measurement.notes[0].startswith("Line 5, the last, is cut off")
    assert measurement.notes[1].endswith("left out: 1.")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([line()], "log:1: the line has no time; .* --rate"),
        ([line("01-02-2025 10:00:00"), line("31-01-2025 10:00:00")], 'log:2: "31-01-2025 10:00:00" is no time'),
        ([line("01-02-2025 10:00:00")] * 3, "one second; .* --rate"),
        ([line("01-02-2025 10:00:00", "")], "sudo"),
        ([line("01-02-2025 10:00:00", "A 1/1 B 2/2")], "--column names one of A, B"),
    ],
)
def test_what_would_need_a_guess_is_refused(parse, lines, message):
    with pytest.raises(InputError, match=message):
        parse(*lines)


def test_the_user_can_name_the_rails(parse):
    assert parse(line(rails="A 1/1 B 2/2 C 4/4"), rate=1, column="a+c")[1]["power"].codes.tolist() == [5]
