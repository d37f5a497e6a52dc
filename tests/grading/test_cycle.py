"""nbgrader's own commands, from the source to the export, with and without our configuration."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.answers import MISTAKES
from support.course import LAB1, LAB2, Course, answered, blank, extended, insert, weights

#: For each lab: an item left blank, and an item, function and points for one mistake.
SLIPS = {
    LAB1: ("pseudo_r2", "log_likelihood", "null_log_likelihood", 6),
    LAB2: ("pinball", "value_at_risk", "breach_rate", 7),
}


def submissions(module):
    """Each student's notebook, and the marks that the curriculum gives it."""
    left, item, function, cost = SLIPS[module]
    full = weights(module)
    mixed = extended(answered(module, leave=[left]), item, MISTAKES[function][0][0])
    return {
        "right": (answered(module), full),
        "untouched": (blank(module), dict.fromkeys(full, 0)),
        "mixed": (
            insert(mixed, "print(1)", after="setup"),
            full | {left: 0, item: full[item] - cost},
        ),
    }


@pytest.fixture(scope="module", params=[LAB1, LAB2])
def cycle(request, tmp_path_factory):
    module, course = request.param, Course(tmp_path_factory.mktemp("course"))
    for command in ("generate_assignment", "release_assignment", "fetch_assignment"):
        course.run("nbgrader", command, module)
    lab, validated = course.root / module / "lab.ipynb", {}
    fetched = json.loads(lab.read_bytes())
    for student, (notebook, _) in submissions(module).items():
        if student == "mixed":
            lab = lab.rename(lab.with_name("my lab.ipynb"))
        lab.write_text(json.dumps(notebook))
        validated[student] = course.run("nbgrader", "validate", lab).stdout
        course.run("nbgrader", "submit", module, "--student", student)
    for command in ("collect", "autograde", "generate_feedback", "release_feedback"):
        course.run("nbgrader", command, module)
    return SimpleNamespace(module=module, course=course, fetched=fetched, validated=validated)


def test_students_fetch_the_committed_release(cycle):
    assert [c["id"] for c in cycle.fetched["cells"]] == [
        c["id"] for c in blank(cycle.module)["cells"]
    ]
    assert "SOLUTION" not in json.dumps(cycle.fetched)


def test_validate_tells_right_from_wrong(cycle):
    assert "Success" in cycle.validated["right"]
    assert "Success" not in cycle.validated["untouched"] + cycle.validated["mixed"]
    assert "not attempted" in cycle.validated["untouched"]
    assert MISTAKES[SLIPS[cycle.module][2]][0][1] in " ".join(cycle.validated["mixed"].split())


def test_marks_are_the_sum_of_the_right_parts(cycle):
    rows, marks = cycle.course.export(cycle.module), cycle.course.marks(cycle.module)
    for student, (_, expected) in submissions(cycle.module).items():
        assert marks[student] == expected
        assert {item: float(rows[student][item]) for item in expected} == expected
        assert float(rows[student]["score"]) == sum(expected.values())
        assert rows[student]["status"] == ("repaired" if student == "mixed" else "graded")
    assert (rows["right"]["score"], rows["untouched"]["score"]) == ("100.0", "0.0")


def test_feedback_reaches_the_student(cycle):
    cycle.course.run("nbgrader", "fetch_feedback", cycle.module)
    pages = sorted(Path(cycle.course.root, cycle.module, "feedback").glob("*/*.html"))
    assert [page.name for page in pages] == ["lab.html", "lab.html", "my lab.html"]
    assert [page.read_text(encoding="utf-8") for page in pages] == [
        cycle.course.feedback(student, cycle.module) for student in submissions(cycle.module)
    ]


def test_an_empty_configuration_gives_the_same_marks(cycle, tmp_path):
    stock = Course(tmp_path, stock=True)
    stock.run("nbgrader", "generate_assignment", cycle.module, "--force")
    for student, (notebook, _) in submissions(cycle.module).items():
        stock.drop(student, notebook, cycle.module)
    stock.run("nbgrader", "autograde", cycle.module)
    assert stock.marks(cycle.module) == cycle.course.marks(cycle.module)


def test_validate_never_passes_a_notebook_without_metadata(tmp_path):
    notebook = answered(leave=["pseudo_r2"])
    for each in notebook["cells"]:
        each["metadata"] = {}
    course = Course(tmp_path)
    said = course.run("nbgrader", "validate", course.drop("ann", notebook)).stdout
    assert "Success" not in said
    assert "lost their nbgrader metadata" in " ".join(said.split())
    assert "copy them into a fresh copy of the lab." in " ".join(said.split())
