"""An instructor's week: resubmissions, late copies, a killed grader, and a test fixed late."""

import json
import subprocess
import sys
import time

import pytest
from support.cases import DESERVED, mixed
from support.course import LAB1, Course, answered, blank, cell, extended, insert, load, new_cell

ON_TIME, LATE = "2027-03-01 16:00:00 UTC", "2027-03-01 18:00:00 UTC"


def hand_in(course, student, notebook, moment):
    """Put a copy in the exchange, as `nbgrader submit` does."""
    folder = course.exchange / "linklab" / "inbound" / f"{student}+{LAB1}+{moment}+x"
    folder.mkdir(parents=True)
    (folder / "lab.ipynb").write_text(json.dumps(notebook))
    (folder / "timestamp.txt").write_text(moment)


def override(course, student, item, score, comment=None):
    with course.gradebook() as gradebook:
        grade = gradebook.find_grade(item, "lab", LAB1, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.find_comment(f"{item}_answer", "lab", LAB1, student).manual_comment = comment
        gradebook.db.commit()


def edit_source(course, name, old, new):
    path = course.root / "source" / LAB1 / "lab.ipynb"
    notebook = load(path)
    assert old in cell(notebook, name)["source"]
    cell(notebook, name)["source"] = cell(notebook, name)["source"].replace(old, new, 1)
    path.write_text(json.dumps(notebook))


@pytest.fixture(scope="module")
def resubmitted(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    for student in ("undated", "broken", "changed", "elsewhere", "same"):
        course.drop(student, mixed())
    course.drop("dated", mixed(), timestamp=ON_TIME)
    course.drop("mended", b"{")
    course.run("nbgrader", "autograde", LAB1)
    for student, item in (
        ("changed", "odds_ratio"),
        ("mended", "odds_ratio"),
        ("elsewhere", "pseudo_r2"),
    ):
        override(course, student, item, 3)
    before = (course.root / "autograded" / "broken" / LAB1 / "lab.ipynb").read_bytes()
    for student in ("undated", "changed", "mended", "elsewhere"):
        course.drop(student, answered())
    course.drop("dated", answered(), timestamp=LATE)
    course.drop("broken", b"{")
    with course.gradebook() as gradebook:
        gradebook.add_student("absent", last_name="Doe, Jr", first_name="=1+1")
    ungraded = course.export()
    log = course.run("nbgrader", "autograde", LAB1).stdout
    return course, course.export(), ungraded, log, before


def test_a_resubmission_is_regraded_with_or_without_a_timestamp(resubmitted):
    _, rows, _, log, _ = resubmitted
    assert [rows[student]["score"] for student in ("dated", "undated")] == ["100.0", "100.0"]
    assert "1 unchanged" in log


def test_an_old_mark_is_not_exported_for_a_new_copy(resubmitted):
    ungraded = resubmitted[2]
    assert (ungraded["undated"]["status"], ungraded["undated"]["score"]) == ("held", "")
    assert ungraded["same"]["score"] == "80.0"


def test_an_override_is_flagged_only_if_its_answer_changed(resubmitted):
    course, rows, *_ = resubmitted
    assert rows["elsewhere"]["score"] == "88.0"
    for student in ("changed", "mended"):
        assert rows[student]["status"] == "held"
        assert "odds_ratio changed after its manual mark" in rows[student]["notes"]
    override(course, "changed", "odds_ratio", None)
    assert course.export()["changed"]["score"] == "100.0"


def test_a_broken_resubmission_keeps_the_old_graded_copy(resubmitted):
    course, rows, _, _, before = resubmitted
    assert (rows["broken"]["status"], rows["broken"]["score"]) == ("held", "")
    assert (course.root / "autograded" / "broken" / LAB1 / "lab.ipynb").read_bytes() == before
    assert course.marks()["broken"] == DESERVED


def test_a_missing_student_is_blank_and_their_name_stays_text(resubmitted):
    row = resubmitted[1]["absent"]
    assert (row["status"], row["score"], row["probability"]) == ("missing", "", "")
    assert (row["last_name"], row["first_name"]) == ("Doe, Jr", "'=1+1")


def test_releasing_feedback_says_where_it_is_for_a_copy_dropped_in_by_hand(resubmitted):
    course = resubmitted[0]
    course.run("nbgrader", "generate_feedback", LAB1)
    said = course.run("nbgrader", "release_feedback", LAB1).stdout
    assert str(course.root / "feedback" / "undated" / LAB1) in said


@pytest.mark.parametrize(
    ("settings", "scores"),
    [
        ("", {"worse": 100, "better": 100, "only": 80}),
        ("c.Linklab.late_copy = 'on_time'", {"worse": 100, "better": 80, "only": 80}),
        ("c.Linklab.late_copy = 'latest'", {"worse": 0, "better": 100, "only": 80}),
        ("c.LateSubmissionPlugin.penalty_method = 'zero'", {"worse": 100, "better": 80, "only": 0}),
    ],
)
def test_one_policy_decides_between_a_late_copy_and_one_on_time(tmp_path, settings, scores):
    course = Course(tmp_path, settings=settings)
    with course.gradebook() as gradebook:
        gradebook.add_assignment(LAB1, duedate="2027-03-01 17:00:00")
    for student, first, second in (("worse", answered(), blank()), ("better", mixed(), answered())):
        hand_in(course, student, first, ON_TIME)
        hand_in(course, student, second, LATE)
    hand_in(course, "only", mixed(), LATE)
    course.run("nbgrader", "collect", LAB1)
    course.run("nbgrader", "autograde", LAB1)
    assert {student: float(row["score"]) for student, row in course.export().items()} == scores
    assert len(list(course.root.glob(f"submitted/.copies/worse/{LAB1}/*/lab.ipynb"))) == 2


def test_a_fixed_test_regrades_and_keeps_manual_marks_and_comments(tmp_path):
    course = Course(tmp_path)
    edit_source(course, "pseudo_r2", "points=15,", "points=15, tolerance=1e3,")
    course.run("nbgrader", "generate_assignment", LAB1)
    course.drop("ann", extended(mixed(), "pseudo_r2", "pseudo_r2 = lambda a, b: a / b"))
    course.run("nbgrader", "autograde", LAB1)
    override(course, "ann", "odds_ratio", 4, "Nearly <there>")
    assert course.marks()["ann"] == DESERVED | {"odds_ratio": 4}

    edit_source(course, "pseudo_r2", " tolerance=1e3,", "")
    for command in ("autograde", "generate_feedback", "generate_assignment"):
        course.run("nbgrader", command, LAB1)
    assert course.marks()["ann"] == DESERVED | {"odds_ratio": 4, "pseudo_r2": 0}
    assert course.export()["ann"]["status"] == "graded"
    assert "69 of 100" in course.feedback("ann")
    assert "Nearly &lt;there&gt;" in course.feedback("ann")

    edit_source(course, "pseudo_r2", "points=15,", "points=12,")
    refused = course.run("nbgrader", "generate_assignment", LAB1, check=False)
    assert refused.returncode == 1
    assert "its parts add up to 12" in refused.stdout
    assert (course.root / "release" / LAB1 / "lab.ipynb").exists()


def start_grader(course):
    command = [sys.executable, "-m", "nbgrader", "autograde", LAB1]
    return subprocess.Popen(command, cwd=course.root, env=course.env, stderr=subprocess.DEVNULL)


def test_a_killed_grader_resumes_and_two_at_once_agree(tmp_path):
    course = Course(tmp_path)
    students = [f"student-{number:02}" for number in range(24)]
    pause = new_cell("import time; time.sleep(0.2)")
    for student in students:
        course.drop(student, insert(mixed(), pause, after="setup"))
    with start_grader(course) as killed:
        while killed.poll() is None and not any(course.root.glob("autograded/*/*/status.json")):
            time.sleep(0.01)
        killed.kill()
    results = {(row["status"], row["score"]) for row in course.export().values()}
    assert results == {("graded", "80.0"), ("held", "")}

    graders = [start_grader(course) for _ in range(2)]
    assert [grader.wait() for grader in graders] == [0, 0]
    assert course.marks() == dict.fromkeys(students, DESERVED)
    assert {row["score"] for row in course.export().values()} == {"80.0"}
