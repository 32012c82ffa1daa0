"""Which traces a table gives."""

import io
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from boardyard.errors import InputError

COUNTER = "time (s),energy (J)\n0,262140\n1,262143\n2,2\n3,5\n"


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        ("cpu power (W),power (W)", {"power": 3, "power.cpu": 2}),
        ("Total (mW),gpu_mw", {"power": 0.002, "power.gpu": 0.003}),
        ("I (mA),U (V)", {"power": 0.006, "current": 0.002, "voltage": 3}),
        ("current_mA,busVoltage_V", {"power": 0.006, "current": 0.002, "voltage": 3}),
        ("current (mA),shunt voltage (mV)", {"current": 0.002, "voltage.shunt": 0.003}),
        ("power (W),max power (W)", {"power": 2, "max_power": 3}),
        ("rtt (ms),clock speed (MHz)", {"latency": 0.002, "clock_speed": 3e6}),
        ("latency_us,latency_min", {"latency": 2e-6}),
        ("power (W),phase_a", {"power": 2}),
    ],
)
def test_headings_give_traces(load, headings, expected):
    table = load(f"time (s),{headings}\n0,2,3\n")
    assert {name: values[0] for name, values in table.values.items()} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("headings", "message", "options", "watts"),
    [
        ("cpu (W),gpu (W)", "2 rails .*--column", {"column": "gpu"}, 3),
        ("power (W),power (W)", "both .*--column", {"column": "3"}, 3),
        ("power,voltage (V)", '"power" names no known unit.*--unit', {"unit": "mW"}, 0.002),
        ("Power (MW),n", "a billion times.*--unit", {"unit": "MW"}, 2e6),
        ("Power (MW),n", "a billion times.*--unit", {"unit": "mW"}, 0.002),
        ("a1,a2", "--column and --unit", {"column": "a2", "unit": "W"}, 3),
    ],
)
def test_the_option_that_a_refusal_names_settles_it(load, headings, message, options, watts):
    text = f"time (s),{headings}\n0,2,3\n"
    with pytest.raises(InputError, match=message):
        load(text)
    assert load(text, **options).values["power"][0] == watts


def test_capitals_are_milli_and_said_to_be(load):
    table = load("TIME (S),POWER (MW)\n0,2\n")
    assert table.values["power"][0] == 0.002
    assert "is milli" in table.measurement.assumed[0]


def test_a_time_that_is_no_clock_is_a_latency(load):
    table = load("timestamp,time (ms)\n10:00:00,31\n10:00:01,12\n10:00:02,20\n")
    assert table.values["latency"] == pytest.approx([0.031, 0.012, 0.02])


@pytest.mark.parametrize("options", [{"voltage": 3}, {"counter_range": 10}, {"rate": 1, "time_unit": "s"}])
def test_an_option_without_effect_is_refused(load, options):
    with pytest.raises(InputError, match=r"is for|are for"):
        load("time (s),power (W)\n0,1\n", **options)


@pytest.mark.usefixtures("any_blocks")
def test_a_counter_wraps_at_its_range_or_leaves_a_gap(load):
    assert load(COUNTER, counter_range=262144).energy() == pytest.approx(9)
    unknown = load(COUNTER)
    assert unknown.energy() == pytest.approx(6)
    assert "--counter-range" in unknown.said


@pytest.mark.parametrize(("shares", "joules"), [((2, 1, 3, 1, 2), 7), ((2, 2, 2), 4)])
def test_shares_of_energy_are_not_taken_for_a_counter(load, shares, joules):
    text = "time (s),energy (J)\n" + "".join(f"{second},{share}\n" for second, share in enumerate(shares))
    with pytest.raises(InputError, match="--energy per-row"):
        load(text)
    assert load(text, energy="per-row").energy() == pytest.approx(joules)


@pytest.mark.usefixtures("any_blocks")
def test_rails_whose_rows_alternate_are_never_one_trace(load):
    text = "time (s),rail,power (W)\n" + "".join(f"{second},cpu,1\n{second},dram,5\n" for second in range(4))
    with pytest.raises(InputError, match="--column"):
        load(text)
    table = load(text, column="cpu")
    assert (table.energy(), table.energy("power.dram")) == (3, 15)


def parquet(**columns):
    file = io.BytesIO()
    pl.DataFrame(columns).write_parquet(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "clock",
    [
        {"time_ms": [0, 500, 1000]},
        {"time_s": [0.0, 0.5, 1.0]},
        {"time": [1730332799000000001 + step * 500_000_000 for step in range(3)]},
        {"time": [timedelta(seconds=step / 2) for step in range(3)]},
        {"time": [datetime(2024, 1, 1, tzinfo=UTC) + timedelta(seconds=step / 2) for step in range(3)]},
        {"time": ["10:00:00", "10:00:00.5", "10:00:01"]},
    ],
)
def test_parquet_takes_any_type_of_time(load, clock):
    table = load(parquet(**clock, power_mW=[1, None, 3], tags=[[1], [], [2]]))
    assert table.seconds() == [0, 0.5, 1]
    np.testing.assert_array_equal(table.values["power"], [0.001, np.nan, 0.003])


def test_a_cut_off_parquet_file_is_refused(load):
    with pytest.raises(InputError, match="damaged or cut off"):
        load(parquet(time_s=[0], power_w=[1])[:-20])
