"""A scratch copy of the course, driven through its real commands."""

import copy
import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from nbgrader.api import Gradebook

from support.notebooks import RELEASE, ROOT, SOURCE

LAB1, LAB2 = "01_logit_probit", "02_generalised_models"


def load(path):
    """A notebook as plain JSON, with each source as one string."""
    notebook = json.loads(Path(path).read_text(encoding="utf-8"))
    for each in notebook["cells"]:
        each["source"] = "".join(each["source"])
    return notebook


def grade_id(cell):
    return cell["metadata"].get("nbgrader", {}).get("grade_id")


def cell(notebook, name):
    return next(each for each in notebook["cells"] if grade_id(each) == name)


def new_cell(source, kind="code"):
    fresh = {"cell_type": kind, "id": os.urandom(4).hex(), "metadata": {}, "source": source}
    return fresh | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def insert(notebook, *cells, after=None, before=None):
    at = notebook["cells"].index(cell(notebook, after or before)) + bool(after)
    notebook["cells"][at:at] = [new_cell(each) if isinstance(each, str) else each for each in cells]
    return notebook


def duplicate(original, source=None):
    """As JupyterLab pastes a cell: the same metadata under a new id."""
    twin = copy.deepcopy(original) | {"id": os.urandom(4).hex()}
    return twin | {"source": source or twin["source"]}


def weights(module):
    cells = load(SOURCE / module / "lab.ipynb")["cells"]
    graded = [each["metadata"]["nbgrader"] for each in cells if grade_id(each)]
    return {each["grade_id"]: each["points"] for each in graded if each["grade"]}


def blank(module=LAB1):
    return load(RELEASE / module / "lab.ipynb")


def answered(module=LAB1, *, leave=(), **answers):
    """The released lab with the model answers, except for items left blank or given here."""
    notebook, source = blank(module), load(SOURCE / module / "lab.ipynb")
    for item in weights(module).keys() - set(leave):
        lines = cell(source, f"{item}_answer")["source"].split("\n")
        model = "\n".join(line for line in lines if " SOLUTION" not in line)
        cell(notebook, f"{item}_answer")["source"] = answers.get(item, model)
    return notebook


def extended(notebook, item, code):
    """Add code to the end of an answer cell. A function defined again there replaces the first."""
    cell(notebook, f"{item}_answer")["source"] += f"\n\n{code}"
    return notebook


class Course:
    """With `stock=True`, nbgrader's configuration is empty but for the course's name."""

    def __init__(self, root, *, stock=False, settings=""):
        self.root = Path(root)
        for folder in (SOURCE, RELEASE):
            shutil.copytree(folder, self.root / folder.name)
        config = "c = get_config()\n" if stock else (ROOT / "nbgrader_config.py").read_text()
        self.exchange = self.root / "exchange"
        self.exchange.mkdir()
        config += (
            f"c.CourseDirectory.course_id = 'linklab'\nc.Exchange.root = {str(self.exchange)!r}\n"
        )
        (self.root / "nbgrader_config.py").write_text(f"{config}{settings}\n")
        self.env = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "JUPYTER_CONFIG_DIR": str(self.root / ".jupyter"),
            "JUPYTER_DATA_DIR": str(self.root / ".jupyter"),
        }

    def run(self, *command, check=True):
        """Run `nbgrader ...` or `linklab ...`. Its messages are in `.stdout`."""
        done = subprocess.run(
            [sys.executable, "-m", *map(str, command)],
            cwd=self.root,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=900,
        )
        assert not check or done.returncode == 0, done.stdout
        return done

    def drop(self, student, notebook, module=LAB1, *, name="lab.ipynb", timestamp=None):
        """Put a notebook, or any bytes, in `submitted/` by hand."""
        folder = self.root / "submitted" / student / module
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(notebook if isinstance(notebook, bytes) else json.dumps(notebook).encode())
        if timestamp:
            (folder / "timestamp.txt").write_text(timestamp)
        return path

    def export(self, module=LAB1):
        """The rows of `nbgrader export`, by student."""
        self.run("nbgrader", "export")
        with (self.root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {r["student_id"]: r for r in csv.DictReader(file) if r["assignment"] == module}

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "linklab")

    def marks(self, module=LAB1):
        """Each student's points for each item, as nbgrader's own API reads them."""
        with self.gradebook() as gradebook:
            return {
                submission.student_id: {
                    grade.name: grade.score
                    for notebook in submission.notebooks
                    for grade in notebook.grades
                }
                for submission in gradebook.assignment_submissions(module)
            }

    def feedback(self, student, module=LAB1):
        return (self.root / "feedback" / student / module / "lab.html").read_text(encoding="utf-8")
