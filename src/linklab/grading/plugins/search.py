"""Keep `autograde` and `generate_feedback` from giving up before linklab's exporters are made.

Both stop unless their own search finds a notebook, and it misses one in a subfolder or under an
id with brackets. So it is set to find a placeholder, and the real selection is put back after.
"""

import glob
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Application

_COMMANDS = ("nbgrader-autograde", "nbgrader-generate-feedback")
_PLACEHOLDER = glob.escape(str(Path(__file__).with_name("placeholder")))


def widen_search(c: Any) -> None:
    if Application.initialized() and Application.instance().name in _COMMANDS:
        # Settings under the command's class win over `--student` and `--notebook`, and keep both.
        c.NbGrader.CourseDirectory.student_id = "*"
        c.NbGrader.CourseDirectory.notebook_id = _PLACEHOLDER


def restore_selection(coursedir: CourseDirectory) -> None:
    if coursedir.notebook_id == _PLACEHOLDER:
        asked = CourseDirectory(config=coursedir.parent.config)
        coursedir.student_id, coursedir.notebook_id = asked.student_id, asked.notebook_id
