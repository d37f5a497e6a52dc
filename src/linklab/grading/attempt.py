"""One copy that a student handed in, from its folder to its marks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol

from linklab.grading.folders import SECRET, TIMESTAMP
from linklab.grading.locate import is_notebook, locate
from linklab.grading.marked import Marked
from linklab.grading.master import Master
from linklab.grading.rebuild import Rebuilt
from linklab.grading.submitted import list_files
from linklab.grading.times import submission_time


class Marker(Protocol):
    def mark(self, rebuilt: Rebuilt, files: Mapping[str, Path]) -> Marked: ...


@dataclass
class Attempt:
    timestamp: datetime | None
    notebooks: list[Rebuilt]
    #: The files that its code finds beside it.
    files: dict[str, Path]
    marked: list[Marked] = field(default_factory=list)


def read_attempt(
    folder: Path,
    masters: Sequence[Master],
    source_notebooks: Collection[str],
    course_files: Mapping[str, Path],
    ignore: Sequence[str],
) -> Attempt:
    """Raises `Held` if a person must look. The course's files replace the student's copies."""
    files = list_files(folder, ignore)
    notebooks = [
        locate(files, master, set(source_notebooks) - {master.path.name}) for master in masters
    ]
    return Attempt(submission_time(folder), notebooks, supporting(files) | dict(course_files))


def supporting(files: Mapping[str, Path]) -> dict[str, Path]:
    """The files that are neither notebooks nor nbgrader's own."""
    return {
        name: path
        for name, path in files.items()
        if not is_notebook(name) and name not in (TIMESTAMP, SECRET)
    }
