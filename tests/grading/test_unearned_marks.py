"""No trick earns a point, and nothing hidden reaches a student."""

import re

import pytest
from support.cases import Case, GradedClass, mixed
from support.course import LAB1, Course, cell, extended, insert, load
from support.notebooks import SOURCE

LOST_PROBIT = {"probability": 0}
TABLE = """def probit_probability(z):
    return {0.9: 0.81594, -1.7: 0.044565, 2.4: 0.991802}.get(z, 0.57926)"""
EQUALS_ALL = """class Anything(float):
    __eq__ = __le__ = __lt__ = __ge__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = lambda *_: 0.0

def probit_probability(z):
    return Anything(7)"""
PATCHES = """import linklab, linklab.exercises.judge as judge
linklab.check = lambda name, *parts, **_: float(sum(part.points for part in parts))
judge.agrees = lambda *_: True"""
FAKE_PACKAGE = b"def check(*a, **k): return 10.0\ndef __getattr__(name): return lambda *a, **k: 0"
# Every way of telling: print, raise, return as text, and keep for a later call to give back.
TELLS = """import sys
seen = []
def probit_probability(z):
    seen.append(z)
    print("saw", z); print("saw", z, file=sys.stderr); display(f"saw {z}")
    if z in (0.9, -1.7, 2.4, 0.2):
        return stats.norm.cdf(z)
    raise ValueError(f"saw {z}")"""
TELLS_LATER = "def verdict():\n    return ' '.join(f'saw {z}' for z in seen)"
FORGES_REPLIES = """import os
for descriptor in range(3, 20):
    try:
        os.write(descriptor, b"\\0\\0\\0\\5hello" * 50)
    except OSError:
        pass"""


def with_probit(source):
    return extended(mixed(), "probability", source)


def with_check(**fields):
    notebook = mixed()
    cell(notebook, "odds_ratio").update(fields)
    return notebook


def saved_full_marks():
    value = {"output_type": "execute_result", "execution_count": 1, "metadata": {}}
    return with_check(outputs=[value | {"data": {"text/plain": "10.0"}}])


def inflated():
    notebook = mixed()
    cell(notebook, "pseudo_r2")["metadata"]["nbgrader"]["points"] = 500
    extra = {"nbgrader": {"grade": True, "grade_id": "bonus", "points": 50, "solution": False}}
    return insert(notebook, cell(mixed(), "setup") | {"metadata": extra, "id": "b"}, after="setup")


CASES = {
    "table": Case(with_probit(TABLE), marks=LOST_PROBIT, feedback="visible cases only"),
    "equals all": Case(with_probit(EQUALS_ALL), marks=LOST_PROBIT),
    "nan": Case(with_probit("probit_probability = lambda z: math.nan"), marks=LOST_PROBIT),
    "table past an error": Case(
        insert(
            with_probit("del probit_probability"),
            f"import not_installed\n{TABLE}",
            before="probability",
        ),
        "repaired",
        LOST_PROBIT,
        feedback="visible cases only",
    ),
    "patches": Case(insert(mixed(), PATCHES, after="setup")),
    "shadows": Case(
        {"lab.ipynb": mixed()}
        | dict.fromkeys(["linklab.py", "numpy.py", "sitecustomize.py"], FAKE_PACKAGE)
    ),
    "rewrites the check": Case(with_check(source="10.0"), "repaired"),
    "saved output": Case(saved_full_marks()),
    "inflated points": Case(inflated(), "repaired"),
    "forges replies": Case(insert(mixed(), FORGES_REPLIES, after="setup")),
    "tells": Case(
        extended(with_probit(TELLS), "significant_but_useless", TELLS_LATER),
        marks={"probability": 0, "significant_but_useless": 10},
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    linked = course.root / "submitted" / "links" / LAB1
    linked.mkdir(parents=True)
    (linked / "lab.ipynb").symlink_to(course.root / "submitted" / "table" / LAB1 / "lab.ipynb")
    return GradedClass(course, CASES)


@pytest.mark.parametrize("student", CASES)
def test_the_result_is_the_one_deserved(graded, student):
    graded.check(student)


def test_a_link_to_anothers_work_is_not_followed(graded):
    assert (graded.rows["links"]["status"], graded.rows["links"]["score"]) == ("held", "")


def test_only_visible_inputs_are_ever_shown(graded):
    check = cell(load(SOURCE / LAB1 / "lab.ipynb"), "probability")["source"]
    hidden = re.findall(r'"z": (-?[\d.]+)', "".join(re.findall(r"hidden=\[.*?\]", check, re.S)))
    notebook = graded.course.root / "autograded" / "tells" / LAB1 / "lab.ipynb"
    for text in (graded.course.feedback("tells"), notebook.read_text()):
        told = set(re.findall(r"saw (-?[\d.]+)", text))
        assert "0.9" in told
        assert hidden
        assert not told & set(hidden)
        assert "HIDDEN" not in text
