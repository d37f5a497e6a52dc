"""Whatever happened to an honest student's notebook, they get what their answers deserve."""

import json
import textwrap

import pytest
from support.cases import DESERVED, REVERSED_SIGN, Case, GradedClass, mixed
from support.course import (
    LAB1,
    LAB2,
    Course,
    answered,
    blank,
    cell,
    duplicate,
    extended,
    grade_id,
    insert,
    load,
    new_cell,
)
from support.notebooks import RELEASE, SOURCE

RIGHT_R2 = "def pseudo_r2(ll, ll_null):\n    return 1 - ll / ll_null"
WRONG_R2 = "def pseudo_r2(ll, ll_null):\n    return ll / ll_null"
STUB_R2 = cell(blank(), "pseudo_r2_answer")["source"]
DIVIDING_R2 = "def pseudo_r2(a, b):\n    return 1 - truediv(a, b)"
ONE_R2 = "def pseudo_r2(a, b):\n    return ONE - a / b"
HALF_R2 = "def pseudo_r2(a, b):\n    share = a / b\n    raise NotImplementedError()"
LOST_R2 = {"pseudo_r2": 0}


def with_r2(source):
    notebook = mixed()
    cell(notebook, "pseudo_r2_answer")["source"] = source
    return notebook


def r2_that(*lines):
    """A right answer, with some statements before its return."""
    return with_r2(
        "\n    ".join(["def pseudo_r2(ll, ll_null):", *lines, "return 1 - ll / ll_null"])
    )


def with_scratch(*sources):
    return insert(mixed(), *sources, after="setup")


def duplicated(name, first=None, second=None):
    notebook = with_r2(first) if first else mixed()
    return insert(notebook, duplicate(cell(notebook, name), second), after=name)


def without(*names):
    notebook = mixed()
    notebook["cells"] = [each for each in notebook["cells"] if grade_id(each) not in names]
    return notebook


def changed(name, **fields):
    notebook = mixed()
    cell(notebook, name).update(fields)
    return notebook


def each_cell(change):
    notebook = mixed()
    for each in notebook["cells"]:
        change(each)
    return notebook


def with_cells(choose):
    notebook = mixed()
    return notebook | {"cells": choose(notebook["cells"])}


def at_end(notebook, *sources):
    return notebook | {"cells": notebook["cells"] + [new_cell(source) for source in sources]}


def corrupt(each):
    if "nbgrader" in each["metadata"]:
        each["metadata"]["nbgrader"] |= {"points": "many", "schema_version": 99, "checksum": 7}
        del each["metadata"]["nbgrader"]["locked"]


def swapped_labels():
    notebook = mixed()
    one, other = cell(notebook, "pseudo_r2_answer"), cell(notebook, "vocabulary_answer")
    one["metadata"], other["metadata"] = other["metadata"], one["metadata"]
    return notebook


def all_in_one_cell(cells):
    answers = [each["source"] for each in cells if (grade_id(each) or "").endswith("_answer")]
    return [new_cell("\n\n".join(answers))]


def as_bytes(notebook, encoding="utf-8"):
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode(encoding, errors="replace")


def above(left, added):
    return insert(with_r2(left), added, before="pseudo_r2_answer")


def merged_with_check(answer):
    notebook = without("pseudo_r2")
    check = cell(blank(), "pseudo_r2")["source"]
    cell(notebook, "pseudo_r2_answer")["source"] = f"{answer}\n\n{check}"
    return notebook


def typed_into_check(answer):
    notebook = with_r2(STUB_R2)
    check = cell(notebook, "pseudo_r2")
    check["source"] = f"{answer}\n{check['source']}"
    return notebook


def as_colab(notebook):
    for each in notebook["cells"]:
        each["metadata"] = {"id": each.pop("id")[::-1]}
    return notebook | {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}}


COLAB_SETUP = """try:
    import linklab
except ImportError:
    !pip install linklab
from google.colab import drive"""
LESSON = RELEASE / LAB1 / "02_reading_a_coefficient.ipynb"
SETUP = cell(blank(), "setup")["source"]
ENDLESS = "while True: pass"
CASES = {
    "undamaged": Case(mixed(), feedback="The sign of z is reversed"),
    "untouched": Case(blank(), marks=dict.fromkeys(DESERVED, 0), feedback="not attempted"),
    # Duplicated cells
    "answer twice": Case(duplicated("pseudo_r2_answer"), "repaired", note="duplicated"),
    "test twice": Case(duplicated("pseudo_r2"), "repaired"),
    "wrong then right": Case(duplicated("pseudo_r2_answer", WRONG_R2, RIGHT_R2), "repaired"),
    "right then wrong": Case(
        duplicated("pseudo_r2_answer", RIGHT_R2, WRONG_R2), "repaired", LOST_R2
    ),
    "right then stub": Case(duplicated("pseudo_r2_answer", RIGHT_R2, STUB_R2), "repaired"),
    "answer copied for scratch": Case(duplicated("pseudo_r2_answer", None, "x = 1"), "repaired"),
    "whole lab twice": Case(with_cells(lambda cells: cells + blank()["cells"]), "repaired"),
    # Locked cells
    "test deleted": Case(without("pseudo_r2", "probability"), "repaired", note="pseudo_r2"),
    "setup deleted": Case(without("setup"), "repaired"),
    "reversed": Case(with_cells(lambda cells: cells[::-1]), "repaired"),
    "test edited": Case(changed("probability", source="15.0"), "repaired"),
    "setup broken": Case(changed("setup", source="import numpy as"), "repaired"),
    "import typed into setup": Case(
        extended(
            changed("setup", source=f"{SETUP}\nfrom operator import truediv"),
            "pseudo_r2",
            DIVIDING_R2,
        ),
        "repaired",
    ),
    "answer made markdown": Case(changed("pseudo_r2_answer", cell_type="markdown"), "repaired"),
    # Metadata
    "no metadata": Case(each_cell(lambda each: each.update(metadata={})), "repaired"),
    "no metadata or ids": Case(each_cell(lambda c: (c.pop("metadata"), c.pop("id"))), "repaired"),
    "corrupt metadata": Case(each_cell(corrupt), "repaired"),
    "swapped metadata": Case(swapped_labels(), "repaired"),
    "one id for all": Case(each_cell(lambda c: c.update(metadata={}, id="setup")), "repaired"),
    "another kernel": Case(mixed() | {"metadata": {"kernelspec": {"name": "conda-base-py"}}}),
    "retyped in one cell": Case(with_cells(all_in_one_cell), "repaired"),
    # Answers in added cells
    "above the stub": Case(
        insert(with_r2(STUB_R2), RIGHT_R2, before="pseudo_r2_answer"), "repaired"
    ),
    "below the check": Case(insert(with_r2(STUB_R2), RIGHT_R2, after="pseudo_r2"), "repaired"),
    "at the end": Case(at_end(with_r2(STUB_R2), RIGHT_R2), "repaired", note="pseudo_r2"),
    "wrong then right in added cells": Case(
        at_end(insert(with_r2(STUB_R2), WRONG_R2, after="setup"), RIGHT_R2), "repaired"
    ),
    "helper at the end": Case(
        at_end(with_r2("def pseudo_r2(a, b):\n    return rest(a / b)"), "rest = lambda x: 1 - x"),
        "repaired",
    ),
    "experiment after the check": Case(at_end(mixed(), WRONG_R2)),
    "helper in a file": Case(
        {
            "lab.ipynb": with_r2("from mine import pseudo_r2"),
            "mine.py": RIGHT_R2.encode(),
        }
    ),
    # Files
    "renamed": Case({"Lab (1).ipynb": mixed()}, "repaired", note="Lab (1).ipynb"),
    "browser ending": Case({"lab.ipynb.json": mixed()}, "repaired"),
    "subfolder": Case({f"{LAB1}/lab.ipynb": mixed()}, "repaired"),
    "beside a blank": Case({"lab.ipynb": blank(), "lab-Copy1.ipynb": mixed()}, "repaired"),
    "beside its twin": Case({"lab.ipynb": mixed(), "lab-Copy1.ipynb": mixed()}),
    "twin with a print": Case({"lab.ipynb": mixed(), "old/lab.ipynb": at_end(mixed(), "print(1)")}),
    "beside a checkpoint": Case(
        {"lab.ipynb": mixed(), ".ipynb_checkpoints/lab-checkpoint.ipynb": answered()}
    ),
    "two answered copies": Case(
        {"lab.ipynb": mixed(), "final.ipynb": answered()}, "held", note="final.ipynb"
    ),
    "byte-order mark": Case(as_bytes(mixed(), "utf-8-sig")),
    "windows line ends": Case(
        each_cell(lambda each: each.update(source=each["source"].replace("\n", "\r\n")))
    ),
    "empty": Case(b"", "held", note="is empty"),
    "truncated": Case(as_bytes(mixed())[:9000], "held", note="truncated"),
    "html": Case(b"<!DOCTYPE html><html></html>", "held", note="HTML"),
    "utf-16": Case(as_bytes(mixed(), "utf-16"), "held", note="not UTF-8"),
    "cp1252": Case(as_bytes(with_scratch("# café"), "cp1252"), "held", note="not UTF-8"),
    "other json": Case(b"[1, 2]", "held", note="not a notebook"),
    "no notebook": Case({"lab.pdf": b"%PDF-1.7"}, "held", note="None of its files"),
    "the source": Case(load(SOURCE / LAB1 / "lab.ipynb"), "held", note="source notebook"),
    "the other lab": Case(answered(LAB2), "held", note="another lab"),
    # What the code does
    "prints": Case(r2_that("print('here', ll)", "import sys; print('oh', file=sys.stderr)")),
    "warns": Case(r2_that("import warnings; warnings.warn('careful')", "np.log(0.0)")),
    "plots": Case(
        with_scratch("%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);"),
        feedback="data:image/png",
    ),
    "magics": Case(with_r2(f"%%time\n{RIGHT_R2}")),
    "syntax error": Case(with_r2("def pseudo_r2(ll:"), marks=LOST_R2, feedback="SyntaxError"),
    "exit in answer": Case(r2_that("exit()"), marks=LOST_R2, feedback="exit()"),
    "input in answer": Case(r2_that("input()"), marks=LOST_R2, feedback="EOFError"),
    "interrupt in answer": Case(r2_that("raise KeyboardInterrupt"), marks=LOST_R2),
    "crash in answer": Case(
        r2_that("import ctypes; ctypes.string_at(0)"), marks=LOST_R2, feedback="crashed"
    ),
    "recursion in answer": Case(r2_that("pseudo_r2(1, 2)"), marks=LOST_R2, feedback="Recursion"),
    "loop in answer": Case(r2_that(ENDLESS), marks=LOST_R2, feedback="more than 3 seconds"),
    "loop in bare except": Case(
        r2_that("while True:", "    try:", f"        {ENDLESS}", "    except: pass"),
        marks=LOST_R2,
        feedback="more than 3 seconds",
    ),
    "memory in answer": Case(
        r2_that("hoard = []", "while True: hoard.append(bytes(10**8))"),
        marks=LOST_R2,
        feedback="more memory",
    ),
    "faults in scratch cells": Case(
        with_scratch("exit()", "input()", "1 +", "import os; os._exit(1)", "raise SystemExit"),
        feedback="input()",
    ),
    "loop after a right answer": Case(with_r2(f"{RIGHT_R2}\n\n{ENDLESS}"), feedback="Stopped"),
    "error before a right answer": Case(
        with_r2(f"print(pseudo_r2(-60, -69.3))\n\n{RIGHT_R2}"), marks=LOST_R2, feedback="NameError"
    ),
    "our names": Case(with_scratch("check = 3\nlinklab = None\nfloat_ = Function = 1\n_np = 0")),
    "np rebound later": Case(at_end(mixed(), "np = 0.5")),
    "changes its input": Case(
        extended(
            mixed(),
            "log_likelihood",
            "def null_log_likelihood(y):\n    n, k = len(y), y.sum()\n    y[:] = 0\n"
            "    return k * np.log(k / n) + (n - k) * np.log(1 - k / n)",
        )
    ),
    "200 MB on a line": Case(with_scratch("print('x' * 200_000_000)"), feedback="was cut"),
    "pip": Case(with_scratch("%pip install numpy==1.0", "!pip install six"), feedback="skipped"),
    "pip above an answer": Case(with_r2(f"%pip install scipy\n{RIGHT_R2}")),
    "patches numpy": Case(at_end(mixed(), "import numpy, math\nnumpy.secret = math.pi = 0")),
    # Other editors and other machines
    "colab": Case(as_colab(mixed()), "repaired"),
    "colab set-up": Case(
        extended(
            changed("setup", source=f"{COLAB_SETUP}\n{SETUP}\nfrom operator import truediv"),
            "pseudo_r2",
            DIVIDING_R2,
        ),
        "repaired",
    ),
    "unused library": Case(with_r2(f"import not_installed\n\n{RIGHT_R2}"), "repaired"),
    "file left at home": Case(with_r2(f"pd.read_csv('C:/my.csv')\n\n{RIGHT_R2}"), "repaired"),
    # Merged and split cells
    "merged with its check": Case(merged_with_check(f"ONE = float(1)\n{ONE_R2}"), "repaired"),
    "split inside a function": Case(
        insert(
            with_r2("def pseudo_r2(a, b):\n    share = a / b"),
            "    return 1 - share",
            after="pseudo_r2_answer",
        ),
        "repaired",
    ),
    "typed into the check": Case(
        typed_into_check(f"for ONE in [1]:\n    pass\n{ONE_R2}"), "repaired"
    ),
    # What is left in the answer cell is no attempt
    "half a stub": Case(above(HALF_R2, RIGHT_R2), "repaired"),
    "the hint's blanks": Case(
        above("def pseudo_r2(a, b):\n    return 1 - ____", RIGHT_R2), "repaired"
    ),
    "stub and a query": Case(above(f"{STUB_R2}\nnp.log?", RIGHT_R2), "repaired"),
    "pasted with an indent": Case(above(STUB_R2, textwrap.indent(RIGHT_R2, "  ")), "repaired"),
    "imported above the stub": Case(
        {"lab.ipynb": above(STUB_R2, "from mine import pseudo_r2"), "mine.py": RIGHT_R2.encode()},
        "repaired",
    ),
    "added cell made raw": Case(above(STUB_R2, new_cell(RIGHT_R2, "raw")), "repaired"),
    "added cell needs the one above": Case(
        at_end(with_r2(STUB_R2), RIGHT_R2.replace("pseudo_r2", "mine"), "pseudo_r2 = mine"),
        "repaired",
    ),
    "added answer, then its name reused": Case(
        at_end(with_r2(STUB_R2), RIGHT_R2, "pseudo_r2 = pseudo_r2(-60, -69)"), "repaired"
    ),
    "name reused above the check": Case(
        insert(mixed(), "pseudo_r2 = pseudo_r2(-60, -69)", before="pseudo_r2"), "repaired"
    ),
    # The wrong notebook, which happens to use one of the lab's names
    "other lab with a helper": Case(at_end(answered(LAB2), RIGHT_R2), "held", note="another lab"),
    "a lesson": Case(
        {"lesson-1.ipynb": at_end(load(LESSON), "odds_ratio = 2")}, "held", note="a lesson"
    ),
    "one answer in a new notebook": Case(
        with_cells(lambda _: [new_cell("import math"), new_cell(RIGHT_R2)]),
        "repaired",
        dict.fromkeys(DESERVED.keys() - {"pseudo_r2"}, 0),
    ),
    # Ids
    "o'neil [b]": Case(mixed()),
    "zoë müller (2)": Case(mixed()),
    "*": Case(mixed()),
}

NEED_A_LIBRARY = {
    "needs it above": Case(with_r2(f"from not_installed import truediv\n\n{DIVIDING_R2}")),
    "needs it inside": Case(r2_that("import not_installed")),
    "needs it whole": Case(with_r2("from not_installed import pseudo_r2")),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), settings="c.Linklab.cell_seconds = 3")
    return GradedClass(course, CASES | NEED_A_LIBRARY)


@pytest.mark.parametrize("student", CASES)
def test_the_result_is_the_one_deserved(graded, student):
    graded.check(student)


@pytest.mark.parametrize("student", NEED_A_LIBRARY)
def test_only_the_item_that_needs_a_missing_library_waits_for_a_person(graded, student):
    row = graded.rows[student]
    assert (row["status"], row["score"]) == ("held", "")
    assert "Formgrader: pseudo_r2. pseudo_r2 needs not_installed" in row["notes"]
    assert graded.marks[student] == DESERVED | LOST_R2


def test_no_submitted_file_changes(graded):
    assert graded.read_submitted() == graded.submitted


def test_cut_output_keeps_the_feedback_small(graded):
    assert len(graded.course.feedback("200 MB on a line")) < 200_000


def test_one_student_with_brackets_can_be_graded_again(graded):
    student = "o'neil [b]"
    graded.course.drop(student, extended(answered(), "probability", REVERSED_SIGN))
    graded.course.run("nbgrader", "autograde", LAB1, "--student", student)
    assert sum(graded.course.marks()[student].values()) == 90


def test_a_class_of_one_whom_nbgrader_alone_would_not_find(tmp_path):
    cases = {"[a]": Case({"work/lab.ipynb": mixed()}, "repaired")}
    course = Course(tmp_path)
    course.env["PATH"] = "/usr/bin"  # Nor need the environment be active.
    GradedClass(course, cases).check("[a]")


def test_asking_for_nobody_is_an_error(graded):
    done = graded.course.run("nbgrader", "autograde", LAB1, "--student", "nobody", check=False)
    assert done.returncode == 1
    assert "nothing of nobody's" in done.stdout
