import datetime
import email.utils

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transforms.readers.dates import AmbiguousDate, parse_date

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    "value",
    [
        "2024-03-01",
        " 2024-03-01T23:59:59-11:00",
        "2024-03-01 00:10:00.123+1400",
        "2024/3/1",
        "Fri, 01 Mar 2024 23:30:00 -0800",
        "Fri Mar 01 23:30:00 +0000 2024",
        "Fri Mar  1 23:30:00 2024",
        "March 1st, 2024 at 9:05 PM",
        "Friday, the 1st of March 2024",
        "10:15, 1 March 2024",
        "Mar. 1, 2024",
        "2024-Mar-01",
        "1-Mar-24",
        " 1-MAR-2024 15:10:44.60RM",
        "20240301",
        "20240301T233000Z",
        20240301,
        20240301.0,
        "45352.98",
        202403012330,
        20240301233000,
        1709335800,
        "1709335800.5",
        1709335800000,
        1709335800000000000,
        datetime.date(2024, 3, 1),
        datetime.datetime.fromisoformat("2024-03-01T23:30-08:00"),
    ],
)
def test_spellings_of_one_day(value):
    assert parse_date(value) == datetime.date(2024, 3, 1)


@pytest.mark.parametrize(
    "value",
    [
        *("", "yesterday", "Friday", "March 2024", "March 1", "1 March 10:30", "2024", "2024-03", "10:30"),
        *("2023-02-29", "31 Feb 2024", "2024-13-01", "20240231", "13/13/2024", "0001-01-01", "9999-12-31"),
        *(None, True, 0, -1, 19783, 20240231233000, float("nan"), float("inf"), 10**30, ["2024-03-01"]),
    ],
)
def test_nothing_is_completed_or_mended(value):
    assert parse_date(value) is None


def test_day_and_month_are_never_guessed():
    for value in ("01/02/2024", "1.2.2024 10:30", "13/02/24"):
        with pytest.raises(AmbiguousDate):
            parse_date(value)
    assert parse_date("01/02/2024", "dmy") == datetime.date(2024, 2, 1)
    assert parse_date("1/2/24 9:00", "mdy") == datetime.date(2024, 1, 2)
    assert parse_date("87/02/03", "ymd") == datetime.date(1987, 2, 3)
    assert parse_date("13/02/2024") == parse_date("02/13/2024") == datetime.date(2024, 2, 13)
    assert parse_date("02/13/2024", "dmy") is None
    assert parse_date("2024-01-02", "dmy") == datetime.date(2024, 1, 2)


@seeded
@given(st.datetimes(datetime.datetime(1500, 1, 1), datetime.datetime(2199, 12, 31)), st.integers(-720, 840))
def test_any_day_survives_any_spelling_and_zone(moment, minutes):
    moment = moment.replace(tzinfo=datetime.timezone(datetime.timedelta(minutes=minutes)))
    layouts = ("%Y%m%d", "%B %d, %Y", "%d %b %Y %H:%M", "%a %b %d %H:%M:%S %z %Y")
    for value in (
        moment,
        moment.isoformat(),
        email.utils.format_datetime(moment),
        *map(moment.strftime, layouts),
    ):
        assert parse_date(value) == moment.date()
    assert parse_date(moment.strftime("%d/%m/%Y"), "dmy") == moment.date()
    assert parse_date(moment.strftime("%m/%d/%Y"), "mdy") == moment.date()


@seeded
@given(st.integers(10**8, 4 * 10**9) | st.integers(-4 * 10**9, -86_400))
def test_unix_seconds_give_the_day_in_utc(seconds):
    assert parse_date(seconds) == (datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=seconds)).date()


@seeded
@given(st.text() | st.text("0123456789/-.: TMar") | st.integers() | st.floats())
def test_any_value_is_a_day_or_nothing(value):
    day = parse_date(value, "dmy")
    assert day is None or 1000 <= day.year < 3000
