import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linklab.teaching.roster import Student, read_roster

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (88),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,100.00,(read only)
"Øne, Student",41001,2027001,S001,A,55.50,55.5
"Two, Student B",41002,2027002,s002,A,,
"Student, Test",41999,,0123456789abcdef0123456789abcdef01234567,A,,
"""
FROM_CANVAS = [
    Student("s001", "Student", "Øne", "", "41001"),
    Student("s002", "Student B", "Two", "", "41002"),
]


def read(folder, content):
    path = folder / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_roster(path)


def saved(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CANVAS,
        CANVAS.encode("utf-8-sig"),
        CANVAS.encode("windows-1252"),
        saved(csv.reader(io.StringIO(CANVAS)), "\t").encode("utf-16"),
        saved(csv.reader(io.StringIO(CANVAS)), ";"),
        f"Spring class,,\n\n{CANVAS},,,\nTotal,,,,,55.5,\n",
        CANVAS.replace("41001", '"41,001"').replace("41002", "41002.0"),
        CANVAS.replace("Student B", "Student\xa0B").replace("SIS Login ID", "sis login id"),
        CANVAS + CANVAS,
    ],
    ids=["plain", "bom", "1252", "utf-16", "semicolon", "title", "numbers", "typed", "twice"],
)
def test_canvas_gradebook_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == FROM_CANVAS


@pytest.mark.parametrize(
    ("content", "student"),
    [
        ("id\n00317\n", Student("00317")),
        ("Student ID,Name\n20270011.0,Student One\n", Student("20270011", "Student", "One")),
        ("id,Username,Surname\n7,s001,One\n", Student("s001", "", "One")),
        ("id,first_name,last_name,email,lms_user_id\na,b,c,d,9\n", Student(*"abcd9")),
        ('Student,ID,Section\n"One, Student",41,A\n', Student("41", "Student", "One", "", "41")),
        (
            '"First name","Last name","ID number","Email address"\nStudent,One,7,S1@example.edu\n',
            Student("s1", "Student", "One", "S1@example.edu"),
        ),
        (
            'Identifier,"Full name","Email address"\n"Participant 12",Student One,s1@example.edu\n',
            Student("s1", "Student", "One", "s1@example.edu", "Participant 12"),
        ),
    ],
)
def test_plain_and_moodle_lists(tmp_path, content, student):
    assert read(tmp_path, content) == [student]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,mark\nStudent One,3\n", "a column called id, username or email"),
        ("id,name\n", "lists no student"),
        ("id,name\ns1,One\n,Two\n", "line 3: the id column is empty"),
        ("id,name\ns1,One\nS1,Two\n", "line 3: s1 is already listed"),
        ("email\ns1@example.edu\ns1@example.org\n", "line 3: s1 is already listed"),
        ("id\n2.027E+11\n", "line 2: a spreadsheet has rounded"),
        ("id\n../source\n", "cannot be an id"),
        ("id\n.copies\n", "cannot be an id"),
        (f"id\n{'s' * 129}\n", "at most 128"),
        (b"PK\x03\x04", "Excel workbook"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        read(tmp_path, content)


NAMES = st.text("abÉø李,;\"'=- ", max_size=8).map(lambda name: " ".join(name.split()))


@settings(max_examples=40)
@given(st.lists(st.tuples(NAMES, NAMES), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_names_come_back_as_written(tmp_path_factory, names, separator):
    rows = [(f"s{number}", *name) for number, name in enumerate(names)]
    content = saved([("id", "first name", "last name"), *rows], separator)
    assert read(tmp_path_factory.getbasetemp(), content) == [Student(*row) for row in rows]
