"""The course that a command is run in, configured as nbgrader's own commands would find it."""

import contextlib
import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from nbgrader.api import Gradebook
from nbgrader.apps import NbGrader
from nbgrader.auth import Authenticator

from linklab.grading.folders import Folders, course_lock
from linklab.grading.master import source_folder

if TYPE_CHECKING:
    from linklab.teaching.roster import Student


class Course:
    def __init__(self) -> None:
        # nbgrader would go on without a configuration file that has a fault in it.
        self.app = NbGrader(log_level=logging.ERROR, raise_config_file_errors=True)
        try:
            self.app.initialize([])
        except Exception as error:
            raise ValueError(f"nbgrader's configuration has a fault: {error!r}") from error
        self.coursedir = self.app.coursedir
        self.root = Path(self.coursedir.root)
        self.authenticator = Authenticator(parent=self.app)
        self._source = source_folder(self.coursedir, "any").parent
        if not self._source.is_dir():
            raise ValueError(f"There is no {self._source}. Run this in your clone of the course.")

    def select(self, assignment: str) -> Folders:
        """Work on this assignment. Its path will do for its name, as a shell completes it."""
        name = Path(assignment).name
        known = sorted(path.name for path in self._source.glob("[!.]*") if path.is_dir())
        if name not in known:
            raise ValueError(
                f"There is no assignment called {assignment!r}. There are: {', '.join(known)}."
            )
        self.coursedir.assignment_id = name
        return Folders(self.coursedir, name)

    @contextlib.contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """The gradebook, while no other command may change it."""
        settings = (self.coursedir.db_url, self.coursedir.course_id, self.authenticator)
        with course_lock(self.coursedir), Gradebook(*settings) as gradebook:
            yield gradebook

    def enrol(self, students: Sequence["Student"]) -> tuple[list[str], list[str]]:
        """Add or update students, erasing nothing. Returns who is new, and who was not listed."""
        with self.gradebook() as gradebook:
            unlisted = {each.id.lower(): each.id for each in gradebook.students}
            new = [student.id for student in students if student.id not in unlisted]
            for student in students:
                details = {name: value for name, value in asdict(student).items() if value}
                del details["id"]
                gradebook.update_or_create_student(unlisted.pop(student.id, student.id), **details)
        return new, sorted(unlisted.values())

    def set_due(self, folders: Folders, moment: datetime) -> None:
        with self.gradebook() as gradebook:
            gradebook.update_or_create_assignment(folders.assignment, duedate=moment)
