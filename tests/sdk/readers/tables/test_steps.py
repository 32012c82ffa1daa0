import numpy as np
import pytest

from boardyard.errors import InputError

pytestmark = pytest.mark.usefixtures("any_blocks")
PAUSED = [*range(30), *range(3600, 3630)]


def watts(times):
    return "time (s),power (W)\n" + "".join(f"{time},2\n" for time in times)


def test_a_long_pause_is_a_gap_unless_the_user_allows_it(load):
    read = load(watts(PAUSED))
    assert (read.energy(), np.isnan(read.values["power"]).sum()) == (pytest.approx(116), 1)
    assert "pause for 3,571 s" in read.said
    assert load(watts(PAUSED), longest_step="2h").energy() == pytest.approx(2 * 3629)


def test_a_short_pause_is_integrated_and_said(load):
    text = watts([*range(30), *range(50, 60)])
    read = load(text)
    assert read.energy() == pytest.approx(118)
    assert "up to 21 s apart" in read.said
    assert load(text, longest_step=5).energy() == pytest.approx(76)


def test_a_counter_and_latencies_have_no_pauses(load):
    counter = "time (s),energy (J)\n" + "".join(f"{time},{2 * time}\n" for time in PAUSED)
    assert load(counter).energy() == pytest.approx(2 * 3629)
    assert len(load(watts(PAUSED).replace("power (W)", "latency (ms)")).values["latency"]) == 60
    with pytest.raises(InputError, match="--longest-step is for"):
        load(counter, longest_step=5)


@pytest.mark.parametrize("before", range(2, 7))
@pytest.mark.parametrize("wrong", ["3303.44", "9999.99"])
def test_one_wrong_time_makes_up_no_energy(load, before, wrong):
    times = [f"{5450 + step / 50:.2f}" for step in range(10)]
    times[before] = wrong
    read = load(watts(times))
    assert (read.energy(), len(read.seconds())) == (pytest.approx(2 * 9 / 50), 10)
    assert read.seconds() == sorted(read.seconds())


@pytest.mark.parametrize(("times", "message"), [(["1.7E+09"] * 4, "never advance.*--rate"), ([2, 1, 0], "backwards")])
def test_times_that_give_no_duration_are_refused(load, times, message):
    with pytest.raises(InputError, match=message):
        load(watts(times))


def test_a_slower_channel_holds_until_its_next_reading_is_due(load):
    rows = "".join(f"{time},2,{3 if time % 4 == 0 and time < 24 else ''}\n" for time in range(28))
    read = load("time (s),current (A),voltage (V)\n" + rows)
    np.testing.assert_array_equal(read.values["power"], [6] * 24 + [np.nan] * 4)
    assert "once in 4 rows" in read.said


@pytest.mark.parametrize(("key", "lag", "column"), [("part", 0, "part1"), ("index", 0.001, "index1")])
def test_devices_in_turn_are_never_one_trace(load, key, lag, column):
    text = f"time (s),{key},power (W)\n" + "".join(f"{time},0,1\n{time + lag},1,10\n" for time in range(3))
    with pytest.raises(InputError, match="--column"):
        load(text)
    assert load(text, column=column).energy() == pytest.approx(20)


def test_a_state_that_alternates_is_no_device(load):
    assert load("time (s),state,power (W)\n0,on,2\n1,off,2\n2,on,2\n3,off,2\n").energy() == pytest.approx(6)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("time (s),voltage (V),current (A),active power (W)", "230,1,6"),
        ("t (s),Vbat (V),Ibat (A)", "3,2"),
        ("timeS,currentMa,voltageV", "2000,3"),
        ("Zeit (s),Leistung (W)", "6"),
    ],
)
def test_headings_as_people_type_them(load, header, row):
    assert load(f"{header}\n0,{row}\n1,{row}\n").energy() == pytest.approx(6)


def test_how_long_each_row_took_is_no_clock(load):
    with pytest.raises(InputError, match="--time-column"):
        load("duration (s),energy (J)\n1,5\n2,11\n4,19\n")


@pytest.mark.parametrize("days", [("12/10", "13/10"), ("10/12", "10/13")])
def test_the_day_that_rules_an_order_out_may_come_late(load, days):
    rows = [f"{days[0]}/2024 23:59:5{second}.500,2\n" for second in range(10)] + [f"{days[1]}/2024 00:00:00.500,2\n"]
    assert load("time,power (W)\n" + "".join(rows)).seconds() == list(range(11))


def test_spaces_between_cells_are_named_as_the_cause(load):
    with pytest.raises(InputError, match="spaces separate"):
        load("time(s) power(W)\n0 1.5\n1 1.5\n")


def test_a_short_last_line_that_is_kept_is_pointed_out(load):
    assert "Line 4, the last, is short" in load("time (s),power (W)\n0,125.25\n1,125.21\n2,12").said
