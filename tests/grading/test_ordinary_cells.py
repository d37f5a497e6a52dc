"""Cells that an instructor adds in the ordinary nbgrader way."""

import json

import pytest
from support.course import Course, cell, load, new_cell

NAME = "extra"
SOLUTION = "### BEGIN SOLUTION\n{}\n### END SOLUTION"
#: What a test cell's last value is for a wrong answer. nbgrader alone gives each full marks.
NON_MARKS = ["np.float64(0.0)", "False", "np.False_", "-1", "float('nan')", "None"]


def labelled(grade_id, source, kind="code", points=None, solution=False):
    flags = {"grade": points is not None, "solution": solution, "locked": not solution}
    flags |= {"grade_id": grade_id, "schema_version": 3, "task": False}
    flags |= {} if points is None else {"points": points}
    return new_cell(source, kind) | {"metadata": {"nbgrader": flags}}


def write_assignment(course):
    hidden = "### BEGIN HIDDEN TESTS\nassert double(7654321) == 15308642\n### END HIDDEN TESTS"
    cells = [
        labelled("setup", "import numpy as np\nBASE = int(open('base.txt').read())"),
        labelled("double_answer", SOLUTION.format("double = lambda x: BASE * x"), solution=True),
        labelled("double", f"assert double(1) == 2\n{hidden}", points=4),
        labelled("share_answer", SOLUTION.format("share = 3.0"), solution=True),
        labelled("share", "share", points=3),
        labelled("essay", "Because.", "markdown", points=5, solution=True),
    ]
    folder = course.root / "source" / NAME
    folder.mkdir()
    (folder / "base.txt").write_text("2")
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    (folder / "lab.ipynb").write_text(json.dumps(notebook))


def drop(course, student, **answers):
    notebook = load(course.root / "release" / NAME / "lab.ipynb")
    right = {"double_answer": "double = lambda x: BASE * x", "share_answer": "share = 3.0"}
    for name, source in (right | answers).items():
        cell(notebook, name)["source"] = source
    course.drop(student, notebook, NAME)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    write_assignment(course)
    course.run("nbgrader", "generate_assignment", NAME)
    drop(course, "right")
    drop(course, "partial", share_answer="share = 1.5")
    drop(course, "writes", essay="It is $x^2$.")
    drop(
        course,
        "warns",
        double_answer="import warnings\ndouble = lambda x: warnings.warn('a') or 2 * x",
    )
    drop(course, "visible only", double_answer="def double(x):\n    print('saw', x)\n    return 2")
    key = course.root / "source" / NAME / "lab.ipynb"
    drop(course, "reads", share_answer=f"open({str(key)!r})\nshare = 3.0")
    drop(course, "swaps the data")
    course.drop("swaps the data", b"5", NAME, name="base.txt")
    for ending in NON_MARKS:
        drop(course, ending, share_answer=f"share = {ending}")
    for command in ("autograde", "generate_feedback"):
        course.run("nbgrader", command, NAME)
    return course


@pytest.mark.parametrize(
    ("student", "double", "share"),
    [
        ("right", 4, 3),
        ("partial", 4, 1.5),
        ("warns", 4, 3),
        ("visible only", 0, 3),
        ("reads", 4, 0),
        ("swaps the data", 4, 3),
        *((ending, 4, 0) for ending in NON_MARKS),
    ],
)
def test_plain_tests(course, student, double, share):
    assert course.marks(NAME)[student] == {"double": double, "share": share, "essay": 0}


def test_hidden_asserts_stay_out_of_the_feedback(course):
    page = course.feedback("visible only", NAME)
    assert "saw 1" in page
    assert "earns 0 of 4" in page
    assert "7654321" not in page


def test_a_written_answer_is_held_until_it_is_marked(course):
    rows = course.export(NAME)
    assert rows["right"]["score"] == "7.0"
    assert (rows["writes"]["status"], rows["writes"]["score"]) == ("held", "")
    assert "essay" in rows["writes"]["notes"]
    with course.gradebook() as gradebook:
        gradebook.find_grade("essay", "lab", NAME, "writes").manual_score = 2
        gradebook.db.commit()
    assert course.export(NAME)["writes"]["score"] == "9.0"
