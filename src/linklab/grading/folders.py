"""An assignment's folders in nbgrader's layout, whatever characters a student's id has."""

import fnmatch
import glob
import logging
import os
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock
from nbgrader.converters import BaseConverter
from nbgrader.coursedir import CourseDirectory

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"


@dataclass(frozen=True)
class Folders:
    coursedir: CourseDirectory
    assignment: str

    def submitted(self, student: str) -> Path:
        return self._path(self.coursedir.submitted_directory, student)

    def copies(self, student: str) -> Path:
        """Holds a folder for each copy that was handed in. The dot hides it from nbgrader."""
        return self._path(f"{self.coursedir.submitted_directory}/.copies", student)

    def autograded(self, student: str) -> Path:
        return self._path(self.coursedir.autograded_directory, student)

    def feedback(self, student: str) -> Path:
        return self._path(self.coursedir.feedback_directory, student)

    def students(self, step: str) -> list[str]:
        """Everyone who has a folder for this assignment under `step`, such as "submitted"."""
        start, end = str(self._path(step, "\0")).split("\0", 1)
        found = glob.glob(f"{glob.escape(start)}*{glob.escape(end)}")  # noqa: PTH207
        return sorted(
            path[len(start) : len(path) - len(end)] for path in found if Path(path).is_dir()
        )

    def selected(self, step: str) -> list[str]:
        """Those of them that `--student` and `student_id_exclude` leave."""
        wanted, excluded = self.coursedir.student_id, self.coursedir.student_id_exclude.split(",")
        students = [student for student in self.students(step) if student not in excluded]
        is_an_id = wanted != "*" and wanted in students
        chosen = [wanted] if is_an_id else fnmatch.filter(students, wanted or "*")
        if not chosen and wanted not in ("", "*"):
            raise ValueError(f"There is nothing of {wanted}'s for {self.assignment} in {step}/.")
        return chosen

    def _path(self, step: str, student: str) -> Path:
        return Path(self.coursedir.format_path(step, student, self.assignment))


def course_lock(coursedir: CourseDirectory) -> BaseFileLock:
    """Held by whatever changes marks or submissions. The system frees it if its holder dies."""
    return FileLock(Path(coursedir.root, "gradebook.db.lock"), mode=0o664, is_singleton=True)


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a kill leaves the old one or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    if os.name == "nt" and path.exists():
        path.chmod(0o644)  # Windows will not replace a read-only file.
    partial.replace(path)


def set_permissions(converter: BaseConverter, assignment: str, student: str) -> None:
    """As nbgrader sets them, without its line of log for every student."""
    level = converter.log.level
    converter.log.setLevel(logging.WARNING)
    try:
        converter.set_permissions(assignment, student)
    finally:
        converter.log.setLevel(level)
