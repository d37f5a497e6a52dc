"""A due date is read as it was meant, or refused with the cause."""

from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.course import LAB1, Course

from linklab.grading.times import parse_moment, refuse_misread_due_date


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2027-03-01 17:00 UTC", "2027-03-01 17:00"),
        ("2027-03-01T17:00:00Z", "2027-03-01 17:00"),
        ("2027-03-01 17:00 -0500", "2027-03-01 22:00"),
        ("2027-03-01 17:00 UTC+5:30", "2027-03-01 11:30"),
        ("2027-03-01 5:00 pm America/New_York", "2027-03-01 22:00"),
        ("2027-07-01 17:00 America/New_York", "2027-07-01 21:00"),
    ],
)
def test_it_is_read_as_meant(text, utc):
    assert parse_moment(text) == datetime.fromisoformat(utc)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2027-03-01 17:00", "no time zone"),
        ("2027-03-01 17:00 America/New_Yrok", "not a time zone"),
        ("2027-03-01 17:00 CST", "not a time zone"),
        ("03/01/2027 17:00 UTC", "a date, a time and a zone"),
        ("2027-11-07 01:30 America/New_York", "clocks change"),
    ],
)
def test_it_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_moment(text)


@given(st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1)), st.integers(-48, 56))
def test_any_offset_gives_the_same_moment(utc, quarters):
    offset = timedelta(minutes=15 * quarters)
    assert parse_moment((utc + offset).replace(tzinfo=timezone(offset)).isoformat()) == utc


@pytest.mark.parametrize("zone", ["", "-0500", "America/New_Yrok"])
def test_nbgrader_may_not_store_what_it_would_misread(zone):
    with pytest.raises(SystemExit, match="The due date was not set"):
        refuse_misread_due_date(["nbgrader", "db", f"--duedate=2027-03-01 17:00:00 {zone}"])


def test_the_real_command(tmp_path):
    course, add = Course(tmp_path), ("nbgrader", "db", "assignment", "add", LAB1, "--duedate")
    course.run(*add, "2027-03-01 17:00:00 UTC")
    refused = course.run(*add, "2027-03-01 17:00:00 -0500", check=False)
    assert refused.returncode == 1
    assert "2027-03-01 22:00:00 UTC" in refused.stdout
    with course.gradebook() as gradebook:
        assert gradebook.find_assignment(LAB1).duedate == datetime(2027, 3, 1, 17)
