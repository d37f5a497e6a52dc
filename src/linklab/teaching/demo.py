"""A scratch course with a simulated class, graded as a real one would be."""

import contextlib
import shutil
import tempfile
from pathlib import Path

from linklab.data.location import COURSE_ROOT
from linklab.teaching.course import Course
from linklab.teaching.pipeline import Graded, grade
from linklab.teaching.roster import Student
from linklab.teaching.simulate import DUE, simulate_class

CLASS_SIZE = 40
# These outrank the user's own settings, which may name their real course, gradebook and hub.
_CONFIGURATION = """\
from pathlib import Path

from linklab.grading.config import configure_course

c = get_config()
here = Path(__file__).absolute().parent
configure_course(c, here)
c.CourseDirectory.course_id = "linklab-demo"
c.CourseDirectory.root = str(here)
c.CourseDirectory.db_url = f"sqlite:///{here / 'gradebook.db'}"
c.Exchange.root = str(here / "exchange")
c.Authenticator.plugin_class = "nbgrader.auth.NoAuthPlugin"
# The simulated students' code is the course's own, so it may run where nothing can confine it.
c.Linklab.allow_unconfined = True
"""


def run_demo(folder: Path | None) -> Graded:
    """Grade the first module in `folder`, which must be new or empty, or in a temporary one."""
    clone = next((root for root in (COURSE_ROOT, Path.cwd()) if (root / "source").is_dir()), None)
    if clone is None or not (labs := sorted(clone.glob("source/*/lab.ipynb"))):
        raise ValueError("The demonstration needs source/. Run it in a clone of the course.")
    root = (folder or Path(tempfile.mkdtemp(prefix="linklab-demo-"))).absolute()
    if root.exists() and any(root.iterdir()):
        raise ValueError(f"{root} is not empty. Name a new folder.")
    assignment = labs[0].parent.name
    for step in ("source", "release"):
        shutil.copytree(clone / step / assignment, root / step / assignment)
    (root / "nbgrader_config.py").write_text(_CONFIGURATION)
    students = simulate_class(root, assignment, CLASS_SIZE, messy=True)
    with contextlib.chdir(root):
        course = Course()
        folders = course.select(assignment)
        course.enrol([Student(each.id) for each in students])
        course.set_due(folders, DUE)
        return grade(course, folders)
