from datetime import UTC, datetime

import pytest

from boardyard.errors import InputError

pytestmark = pytest.mark.usefixtures("any_blocks")


def table(*times, heading="time"):
    return f"{heading};power (W)\n" + "".join(f"{time};2\n" for time in times)


@pytest.mark.parametrize(
    "times",
    [
        ("2024-10-30 23:59:59", "2024-10-31 00:00:00.5"),
        ("2024-10-30T23:59:59Z", "2024-10-31T00:00:00.500Z"),
        ("2024-10-27T02:59:59+02:00", "2024-10-27T02:00:00.5+01:00"),
        ("2024/10/30 23:59:59.000", "2024/10/31 00:00:00.500"),
        ("30.10.2024 23:59:59,0", "31.10.2024 00:00:00,5"),
        ("01.02.2024 23:59:59", "02.02.2024 00:00:00.5"),
        ("10/30/2024 11:59:59 PM", "10/31/2024 12:00:00.5 AM"),
        ("01/02/2024 10:00:00", "01/02/2024 10:00:01.5"),
        ("30-Oct-2024 23:59:59", "31-Oct-2024 00:00:00.5"),
        ("Wed, October 30, 2024 23:59:59", "Thu, October 31, 2024 00:00:00.5"),
        ("23:59:59", "00:00:00.5"),
        ("23:59:59:5", "00:00:00:505"),
        ("59:59.0", "00:00.5"),
        ("1730332799", "1730332800.5"),
        ("1730332799000", "1730332800500"),
        ("1,730,332,799,000", "1,730,332,800,500"),
        ("1730332799000000000", "1730332800500000000"),
    ],
)
def test_every_spelling_gives_the_same_times(load, times):
    assert load(table(*times)).seconds() == [0, 1.5]


def test_the_start_is_kept_where_the_file_settles_it(load):
    def start(*times):
        return load(table(*times)).measurement.started_at

    assert start("2024-10-30T10:00:00+02:00") == datetime(2024, 10, 30, 8, tzinfo=UTC)
    assert start("30/10/2024 10:00") == datetime.fromisoformat("2024-10-30T10:00")
    assert start("1730282400") == datetime(2024, 10, 30, 10, tzinfo=UTC)
    assert start("01/02/2024 10:00") is None


def test_day_and_month_matter_only_across_days(load):
    text = table("01/02/2024 23:59:59", "02/02/2024 00:00:01")
    with pytest.raises(InputError, match=r":3: .*--date-order dmy or --date-order mdy"):
        load(text)
    assert load(text, date_order="dmy").seconds() == [0, 2]
    assert load(table("12/02/2024 23:59:59", "13/02/2024 00:00:01")).seconds() == [0, 2]


def test_date_and_time_may_be_two_columns(load):
    text = "Date,Time,Power (W)\n2024-10-28,12:00:00,1\n2024-10-30,12:00:00,1\n"
    assert load(text).seconds() == [0, 2 * 86_400]


def test_the_size_of_times_since_1970_overrules_their_heading(load):
    read = load(table(1756255164022034, 1756255164522034, heading="time (ms)"))
    assert read.seconds() == [0, 0.5]
    assert "microseconds since 1970" in read.measurement.assumed[0]


def test_rows_keep_their_order_and_repeats(load):
    read = load(table(5450.89, 5450.91, 5450.91, 3303.44, heading="time (s)"))
    assert read.seconds() == [0, 0.02, 0.02, -2147.45]
    assert read.energy() == pytest.approx(0.04)
    assert "from line 5" in read.said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table(0, 1), "names no unit of time.*--time-unit"),
        (table(1756255164, 1756255165, heading="time (ms)"), "seconds since 1970, or milliseconds.*--time-unit"),
        (table("10:15", "10:16"), "hours and minutes, or minutes and seconds"),
        (table("2024-10-30 10:00:00", "2024-13-45 10:00:00"), ":3: "),
        (table(5, 4, 3, 2, 1, heading="time (s)"), "backwards"),
        ("n,power (W)\n0,1\n", "--time-column.*--rate"),
    ],
)
def test_a_doubt_about_times_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_options_give_what_the_file_lacks(load):
    assert load(table(0, 250), time_unit="ms").seconds() == [0, 0.25]
    assert load("n,power (W)\n0,1\n2,1\n", time_column="n", time_unit="min").seconds() == [0, 120]
    assert load("0.5,1\n1.5,1\n", columns="time (s),power (W)").seconds() == [0, 1]
    regular = load("current (mA)\n1\n\n3\n", rate="2Hz", voltage=3)
    assert regular.seconds("current") == [0, 0.5, 1]
    assert [spec.rate for spec in regular.measurement.traces] == [2, 2]
    assert regular.values["power"][::2] == pytest.approx([0.003, 0.009])
