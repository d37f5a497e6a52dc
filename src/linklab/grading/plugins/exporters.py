"""Exporters for nbgrader's converters, set as their `exporter_class`.

A converter makes its exporter once, before its loop over submissions. That is the one extension
point that sees the whole class and comes before anything is deleted; a preprocessor sees only a
notebook that nbgrader could find and parse, one at a time. So the first two do their converter's
work as they are made, and leave its loop nothing to do.
"""

import contextlib
import fnmatch
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import BaseConverter, NbGraderException

from linklab.grading.folders import course_lock
from linklab.grading.master import load_masters, source_folder
from linklab.grading.plugins.search import restore_selection
from linklab.grading.register import register


class GradeClass(NotebookExporter):
    def __init__(self, *, parent: BaseConverter, **options: Any) -> None:
        from linklab.grading.batch import grade_class

        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        restore_selection(parent.coursedir)
        with _reporting(parent):
            if parent.config.Execute.get("enabled") is False:
                raise ValueError("--no-execute would take marks from outputs that a student saved.")
            for assignment in _assignments(parent):
                statuses = grade_class(parent, assignment)
                counts = ", ".join(
                    f"{count} {status}" for status, count in sorted(statuses.items())
                )
                parent.log.info("%s: %s.", assignment, counts or "nothing to grade")
        parent.assignments = {}


class WriteFeedback(NotebookExporter):
    def __init__(self, *, parent: BaseConverter, **options: Any) -> None:
        from linklab.grading.feedback import write_feedback

        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        restore_selection(parent.coursedir)
        with _reporting(parent):
            for assignment in _assignments(parent):
                pages = write_feedback(parent, assignment)
                parent.log.info("%s: wrote %d feedback pages.", assignment, pages)
        parent.assignments = {}


class CheckSourceFirst(NotebookExporter):
    """Finds a fault in `source/` while the old release still stands: nbgrader deletes it first."""

    def __init__(self, *, parent: BaseConverter, **options: Any) -> None:
        super().__init__(parent=parent, **options)  # type: ignore[no-untyped-call]
        coursedir = parent.coursedir
        with _reporting(parent):
            for assignment in _assignments(parent):
                masters = load_masters(coursedir, assignment)
                if parent.no_database or not parent.create_assignment:
                    continue
                with (
                    course_lock(coursedir),
                    Gradebook(coursedir.db_url, coursedir.course_id) as book,
                ):
                    register(book, coursedir, assignment, masters)


def _assignments(converter: BaseConverter) -> list[str]:
    """nbgrader lets an assignment's name be a pattern."""
    wanted = converter.coursedir.assignment_id
    source: Path = source_folder(converter.coursedir, wanted)
    if source.is_dir():
        return [wanted]
    names = [path.name for path in source.parent.glob("[!.]*") if path.is_dir()]
    return sorted(fnmatch.filter(names, wanted)) or [wanted]


@contextlib.contextmanager
def _reporting(converter: BaseConverter) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError) as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from error
