"""`otter run` on the same answers and inputs, against `nbgrader autograde` of the whole class."""

import json
import math
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from collections.abc import Iterator
from pathlib import Path

from classes import LABS, Row, class_of, seconds
from nbgrader.coursedir import CourseDirectory
from support.course import Course, load

from linklab.exercises import Choices, Function, seal
from linklab.exercises.outcome import as_numbers
from linklab.grading.master import load_masters

COLUMNS = ("Lab", "otter, a submission", "linklab, a submission", "Times faster")
CLASS_SIZE = 100
#: Each `otter run` is a process of its own, so a sample gives its cost for a submission.
SAMPLE = 5

_TEST = """from otter.test_files import test_case
import numpy as np
OK_FORMAT = False
name = {name!r}

@test_case(points={points})
def test(env):
    answer = env[{function!r}]
{body}
"""
_NUMBERS = """    for inputs, expected in {cases!r}:
        got = answer(*[np.array(x) if isinstance(x, list) else x for x in inputs])
        assert np.allclose(np.ravel(got), expected, rtol={tolerance}, atol={tolerance})"""
_CHOICE = """    got = answer()
    assert (got[{label!r}] if isinstance(got, dict) else got) == {right!r}"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        otter = _install(Path(folder))
        for lab, module in LABS.items():
            with class_of(CLASS_SIZE, module) as course:
                ours = seconds(course, "nbgrader", "autograde", module) / CLASS_SIZE
                theirs = _otter_seconds(otter, course, module)
            yield lab, f"{theirs:.2f} s", f"{ours:.3f} s", f"{theirs / ours:.0f}"


def _install(folder: Path) -> Path:
    """In an environment of its own that sees this one's libraries, so it is no dependency."""
    venv.create(folder, with_pip=True)
    libraries = Path(sysconfig.get_path("purelib", vars={"base": str(folder)}))
    ours = sysconfig.get_path("purelib")
    (libraries / "course.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
    install = [folder / "bin" / "pip", "install", "--quiet", "otter-grader"]
    subprocess.run(install, check=True, capture_output=True)
    return folder / "bin" / "otter"


def _otter_seconds(otter: Path, course: Course, module: str) -> float:
    # nbgrader's variable keeps the explorers undrawn here too.
    path = os.pathsep.join([str(otter.parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "NBGRADER_EXECUTION": "autograde"}

    def run(*arguments: str) -> None:
        done = subprocess.run(
            [otter, *arguments], cwd=course.root, env=environment, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(done.stdout + done.stderr)

    (course.root / "tests").mkdir()
    for name, test in _tests(course, module):
        (course.root / "tests" / f"{name}.py").write_text(test)
    run("generate")
    total = 0.0
    for student, marks in sorted(course.marks(module).items())[:SAMPLE]:
        notebook = load(course.root / "submitted" / student / module / "lab.ipynb")
        notebook["cells"] = [c for c in notebook["cells"] if "linklab.check(" not in c["source"]]
        (course.root / "lab.ipynb").write_text(json.dumps(notebook))
        start = time.perf_counter()
        run("run", "--autograder", "autograder.zip", "lab.ipynb")
        total += time.perf_counter() - start
        results = json.loads((course.root / "results.json").read_bytes())["tests"]
        assert math.isclose(sum(test.get("score", 0) for test in results), sum(marks.values()))
    return total / SAMPLE


def _tests(course: Course, module: str) -> Iterator[tuple[str, str]]:
    (master,) = load_masters(CourseDirectory(root=str(course.root)), module)
    for part in (part for cell in master.cells if cell.item for part in cell.item.parts):
        for number, (points, body) in enumerate(_assertions(part)):
            name = f"{part.name}_{number}"
            yield name, _TEST.format(name=name, points=points, function=part.name, body=body)


def _assertions(part: Function | Choices) -> Iterator[tuple[float, str]]:
    if isinstance(part, Function):
        inputs = [case.inputs for case in part.cases] + list(part.hidden)
        values = [as_numbers(case.expected) for case in part.cases] + part.hidden_values
        cases = [(list(each.values()), value) for each, value in zip(inputs, values, strict=True)]
        yield part.points, _NUMBERS.format(cases=cases, tolerance=part.tolerance)
        return
    for question in part.questions:
        (right,) = [each for each in part.options if seal(question.label, each) == question.sealed]
        yield question.points, _CHOICE.format(label=question.label, right=right)
