"""The worked example of docs/extending.md, taken from the page and run."""

import re
import shlex
import sys

import nbformat
import pytest
from support.course import LAB1, Course, cell, grade_id, load, weights
from support.notebooks import ROOT

from linklab import explore
from linklab.explore import plots

PAGE = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
SETUP, ANSWER, CHECK, EXPLORER = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
GENERATE, AUTOGRADE = map(shlex.split, re.findall(r"```bash\n(.*?)```", PAGE, re.DOTALL))
MODULE = GENERATE[-1]
# What the Create Assignment panel writes for each type of cell.
FLAGS = {
    "Read-only": {"grade": False, "solution": False, "locked": True},
    "Autograded answer": {"grade": False, "solution": True, "locked": False},
    "Autograder tests": {"grade": True, "solution": False, "locked": True},
}
BODIES = {
    "right": "return sum((a - b) * (a - b) for a, b in zip(y, p)) / len(y)",
    "summed": "return np.sum((y - p) ** 2)",
    "remembered": "return {3: 0.096667, 4: 0.075, 2: 0.68625}[len(y)]",
    "blank": "raise NotImplementedError()",
}


def marked_cells():
    """The set-up, answer and check cells, marked as the page's table says."""
    rows = re.findall(rf"\| ({'|'.join(FLAGS)}) \| `(\w+)` \| ?(\d*) \|", PAGE)
    for source, (kind, name, points) in zip((SETUP, ANSWER, CHECK), rows, strict=True):
        marks = FLAGS[kind] | {"grade_id": name, "schema_version": 3, "task": False}
        marks |= {"points": int(points)} if points else {}
        yield nbformat.v4.new_code_cell(source, metadata={"nbgrader": marks})


def hand_in(course, module, student):
    lab = load(course.root / "release" / module / "lab.ipynb")
    cell(lab, "brier_answer")["source"] = f"def brier_score(y, p):\n    {BODIES[student]}"
    course.drop(student, lab, module)


def new_module(root):
    course = Course(root)
    lab = nbformat.read(course.root / "source" / LAB1 / "lab.ipynb", 4)
    lab.cells = [*marked_cells(), nbformat.v4.new_code_cell("linklab.score_card()")]
    (course.root / "source" / MODULE).mkdir()
    nbformat.write(lab, course.root / "source" / MODULE / "lab.ipynb")
    return course


def test_a_new_module_is_released_without_its_key_and_marked(tmp_path):
    course = new_module(tmp_path)
    course.run(*GENERATE)
    released = load(course.root / "release" / MODULE / "lab.ipynb")
    assert not re.search(r"\*\* 2|hidden=", "".join(each["source"] for each in released["cells"]))

    for student in BODIES:
        hand_in(course, MODULE, student)
    course.run(*AUTOGRADE)
    assert course.marks(MODULE) == {name: {"brier": 10 * (name == "right")} for name in BODIES}
    marked = load(course.root / "autograded" / "summed" / MODULE / "lab.ipynb")
    assert "This is the sum of the squared errors" in str(cell(marked, "brier")["outputs"])


def test_the_item_is_marked_in_an_existing_lab_too(tmp_path):
    course = Course(tmp_path)
    path = course.root / "source" / LAB1 / "lab.ipynb"
    for lesson in set(path.parent.glob("*.ipynb")) - {path}:
        lesson.unlink()  # Releasing them would only take time.
    lab = nbformat.read(path, 4)
    lab.cells += [each for each in marked_cells() if grade_id(each) != "setup"]
    nbformat.write(lab, path)
    course.run(*GENERATE[:-1], LAB1)
    hand_in(course, LAB1, "right")
    course.run(*AUTOGRADE[:-1], LAB1)
    assert course.marks() == {"right": dict.fromkeys(weights(LAB1), 0) | {"brier": 10}}


@pytest.fixture
def saved_explorer(tmp_path, monkeypatch):
    """The page's file, in a scratch folder that counts as part of `plots/`."""
    (name,) = re.findall(r"`src/linklab/explore/plots/(\w+)\.py`", PAGE)
    (tmp_path / f"{name}.py").write_text(EXPLORER, encoding="utf-8")
    monkeypatch.setattr(plots, "__path__", [*plots.__path__, str(tmp_path)])
    yield
    sys.modules.pop(f"{plots.__name__}.{name}", None)


def test_a_new_file_is_an_explorer(saved_explorer):
    canvas = explore.brier().canvas()
    (low, readout), (high, _) = (canvas.paint({"truth": truth}) for truth in (0.3, 0.8))
    assert readout == f"The best forecast is 0.30, with a score of {0.3 * 0.7:.2f}."
    assert low != high


def test_the_files_and_tables_that_the_page_points_to_exist():
    needs = PAGE.partition("## What the repository's tests need")[2]
    paths = [ROOT / path for path in re.findall(r"`((?:tests|src)/[\w/.]+)`", needs)]
    assert paths and all(path.exists() for path in paths)
    code = "".join(path.read_text(encoding="utf-8") for path in paths if path.is_file())
    assert all(f"\n{name} = " in code for name in re.findall(r"`([A-Z]+)`", needs))
