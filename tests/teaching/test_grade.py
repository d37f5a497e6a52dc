"""`linklab grade`, `due`, `roster` and `accept`."""

import json
from datetime import datetime
from types import SimpleNamespace

import pytest
from support.course import LAB1, answered, blank, cell, load, weights

ODD = "zoë [2] o'x"
TABLE = "def pseudo_r2(ll, ll_null):\n    return 1 - ll / ll_null if ll > -5000 else 0"


def set_mark(course, student, item, score):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(item, "lab", LAB1, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.db.commit()


@pytest.fixture(scope="module")
def week(new_course):
    """Grade; mark by hand, accept and add a hidden input; and grade again."""
    course = new_course()
    course.roster("id,email\ns1,s1@example.edu\ns2,s2@example.edu\ns3,s3@example.edu\n")
    inbound = course.exchange / "linklab" / "inbound"
    folder = inbound / f"s1+{LAB1}+2027-03-01 10:00:00.000000 UTC+abc" / "work"
    folder.mkdir(parents=True)
    (folder / "lab.ipynb").write_text(json.dumps(answered(pseudo_r2=TABLE)))
    (inbound / f"s9+{LAB1}+yesterday").mkdir()
    course.drop(ODD, answered(leave=["odds_ratio"]), name="deep/LAB.IPYNB")
    course.drop("s2", b"<html>", name="a\x1b[2J.ipynb.txt")
    said = course.run("linklab", "grade", f"source/{LAB1}/").stdout
    first, moodle = course.sheet(LAB1), course.table(LAB1, "moodle.csv")

    set_mark(course, ODD, "odds_ratio", 4)
    unmarked = course.linklab("accept", LAB1, "s2")
    for item in weights(LAB1):
        set_mark(course, "s2", item, 1)
    accepted = course.linklab("accept", LAB1, "s2")
    path = course.root / "source" / LAB1 / "lab.ipynb"
    lab = load(path)
    check = cell(lab, "pseudo_r2")
    check["source"] = check["source"].replace("hidden=[", 'hidden=[{"ll": -6e3, "ll_null": -9e3},')
    path.write_text(json.dumps(lab))
    course.linklab("grade", LAB1)
    return SimpleNamespace(**locals(), second=course.sheet(LAB1))


def scores(sheet):
    return {student: row["score"] for student, row in sheet.items()}


def test_it_collects_and_grades_odd_ids_with_no_notebook_at_the_top(week):
    assert scores(week.first) == {"s1": "100.0", "s2": "", "s3": "", ODD: "90.0"}


def test_the_summary_says_what_needs_a_person(week):
    needs = week.said.partition("These need you:")[2]
    assert "s2 is held. a\\x1b[2J.ipynb.txt is an HTML page" in needs
    assert f"s9+{LAB1}+yesterday was not collected" in needs
    assert "Missing: s3." in needs
    assert "\x1b" not in week.said


def test_moodle_export_has_no_row_without_an_address(week):
    assert week.moodle == [
        ["Email address", "First name", "Last name", LAB1],
        ["s1@example.edu", "", "", "100.0"],
        ["s2@example.edu", "", "", ""],
        ["s3@example.edu", "", "", ""],
    ]
    assert f"Not in moodle.csv, having no email address: {ODD}." in week.said


def test_one_command_regrades_after_a_fix_and_manual_marks_stay(week):
    assert scores(week.second) == {"s1": "85.0", "s2": "7.0", "s3": "", ODD: "94.0"}
    assert "85 of 100" in week.course.feedback("s1")


def test_accepting_needs_a_held_submission_with_marks(week):
    assert "s2 is still held. Mark by hand" in week.unmarked
    assert "s2 has 7 of 100." in week.accepted
    with pytest.raises(SystemExit, match="has not held s1"):
        week.course.linklab("accept", LAB1, "s1")


def test_with_nothing_new_it_runs_no_notebook_and_imports_nothing_heavy(week, monkeypatch):
    monkeypatch.setitem(week.course.env, "PYTHONPROFILEIMPORTTIME", "1")
    said = week.course.run("linklab", "grade", LAB1).stdout
    imported = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert "nbgrader" in imported
    assert not imported & {"pandas", "matplotlib", "statsmodels"}
    assert "graded this time: 0." in said
    assert week.course.sheet(LAB1) == week.second


def test_nothing_submitted_and_no_exchange(course):
    course.exchange.rmdir()
    course.roster("id\ns1\n")
    said = course.linklab("grade", LAB1)
    assert f"{LAB1}: 1 missing." in said
    row = course.sheet(LAB1)["s1"]
    assert (row["status"], row["score"], row["max_score"]) == ("missing", "", "100.0")


def test_a_blank_lab_is_named_and_a_held_one_is_not_sent_round_in_circles(course):
    course.drop("s1", blank())
    course.drop("s2", answered())
    course.drop("s3", b"{")
    assert "Scored 0: s1.\n" in course.linklab("grade", LAB1)
    course.drop("s2", b"")
    path = course.root / "source" / LAB1 / "lab.ipynb"
    lab = load(path)
    check = cell(lab, "pseudo_r2")
    check["source"] = check["source"].replace("points=15", "points=20")
    check["metadata"]["nbgrader"]["points"] = 20
    path.write_text(json.dumps(lab))
    course.linklab("grade", LAB1)
    assert "Put a copy that can be graded in" in course.linklab("accept", LAB1, "s2")
    # One that was held from the start follows the change, so it can still be marked by hand.
    for item in weights(LAB1):
        set_mark(course, "s3", item, 2)
    assert "s3 has 14 of 105." in course.linklab("accept", LAB1, "s3")


def test_a_key_that_fails_the_whole_class_is_pointed_out(course):
    path = course.root / "source" / LAB1 / "lab.ipynb"
    right = path.read_text()
    # The visible scores lie between -1.7 and 2.4, so only a hidden one shows the fault.
    path.write_text(right.replace("1 / (1 + _np.exp(-z))", "1 / (1 + _np.exp(-max(z, -2)))", 1))
    for number in range(9):
        course.drop(f"s{number}", answered(leave=["odds_ratio"] if number else []))
    assert "Nobody has" not in course.linklab("grade", LAB1)

    course.drop("s9", answered())
    warning = "Nobody has full points for probability. Look for a wrong key"
    assert warning in course.linklab("grade", LAB1).partition("These need you:")[2]
    assert warning in (course.root / "reports" / LAB1 / "report.html").read_text()

    path.write_text(right)
    assert "No submission needs you." in course.linklab("grade", LAB1)


def test_a_due_date_is_read_as_meant_or_refused(course):
    def stored():
        with course.gradebook() as gradebook:
            return gradebook.find_assignment(LAB1).duedate

    for words, hour in (
        (["2027-07-01 17:00 America/New_York"], 21),
        (["2027-07-01", "17:00", "-0500"], 22),
        (["2027-07-01T17:00+02:00"], 15),
    ):
        assert f"Thursday 2027-07-01 at {hour}:00:00 UTC" in course.linklab("due", LAB1, *words)
        assert stored() == datetime(2027, 7, 1, hour)
    for text, cause in (
        ("2027-07-01 17:00", "no time zone"),
        ("2027-07-01 17:00 America/New_Yrok", "not a time zone"),
        ("01/07/2027 17:00 UTC", "a date, a time and a zone"),
        ("2027-02-30 17:00 UTC", "out of range"),
    ):
        with pytest.raises(SystemExit, match=cause):
            course.linklab("due", LAB1, text)
    assert stored() == datetime(2027, 7, 1, 15)


def test_a_later_roster_erases_nothing(course):
    with course.gradebook() as gradebook:
        gradebook.add_student("S1", email="s1@example.edu")
        gradebook.add_student("s2")
    said = course.roster("id,surname\ns1,One\ns3,Three\n")
    assert "New to the gradebook: 1." in said
    assert "kept in the gradebook: s2." in said
    with course.gradebook() as gradebook:
        assert {(each.id, each.last_name, each.email) for each in gradebook.students} == {
            ("S1", "One", "s1@example.edu"),
            ("s2", None, None),
            ("s3", "Three", None),
        }


def test_a_wrong_name_folder_or_configuration_is_refused(course, new_course):
    with pytest.raises(SystemExit, match=f"There are: {LAB1}"):
        course.linklab("grade", "lab1")
    (course.root / "source").rename(course.root / "elsewhere")
    with pytest.raises(SystemExit, match="Run this in your clone"):
        course.linklab("grade", LAB1)
    with pytest.raises(SystemExit, match=r"configuration has a fault.*late_copy"):
        new_course(settings="c.Linklab.late_copy = late_copy").linklab("grade", LAB1)
    assert not (course.root / "gradebook.db").exists()
