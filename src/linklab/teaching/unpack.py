"""Put a zip of submissions from Canvas or Moodle into `submitted/`, losing nothing there."""

import shutil
import tempfile
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from linklab.grading.copies import hand_in, keep_copy
from linklab.grading.folders import SECRET, TIMESTAMP, Folders, write_whole
from linklab.grading.submitted import Held
from linklab.grading.times import submission_time
from linklab.teaching.course import Course
from linklab.teaching.download import Owner, doubts, match, parse_name
from linklab.teaching.roster import Student

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_ENTRIES = 20_000
#: What reading one entry can raise: damage, a password, an unknown method, a clash of names.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, Held)

_Files = list[tuple[zipfile.ZipInfo, str]]
#: A student's first copy, a further one, or one imported before, which changes nothing.
_Outcome = Literal["new", "further", "known"]


@dataclass
class Imported:
    students: dict[_Outcome, list[str]] = field(default_factory=lambda: defaultdict(list))
    #: Each file that was not imported, and why.
    refused: list[str] = field(default_factory=list)


def import_zip(course: Course, folders: Folders, path: Path) -> Imported:
    imported = Imported()
    with _open(path) as archive, course.gradebook() as gradebook:
        work = _sort_by_owner(archive, imported)
        if not work:
            raise ValueError(f"Nothing in {path.name} is named as Canvas or Moodle names it.")
        roster = [
            Student(*(getattr(student, each.name) or "" for each in fields(Student)))
            for student in gradebook.students
        ]
        if not roster:
            raise ValueError("The gradebook has no students to match. Run `linklab roster` first.")
        due = gradebook.update_or_create_assignment(folders.assignment).duedate
        if due is None and any(owner.late for owner in work):
            raise ValueError(
                f"Canvas marks some of these as late, but {folders.assignment} has no due date "
                "here. Set it with `linklab due`, and import again."
            )
        candidates = match(work, roster)
        reasons = doubts(candidates)
        for owner, files in work.items():
            try:
                if owner in reasons:
                    raise Held(reasons[owner])
                with tempfile.TemporaryDirectory() as scratch:
                    _unpack(archive, files, Path(scratch))
                    (student,) = candidates[owner]
                    outcome = _file_copy(folders, student, Path(scratch), due, late=owner.late)
                imported.students[outcome].append(student)
            except _UNREADABLE as fault:
                imported.refused += [f"{entry.filename}: {fault}" for entry, _ in files]
    return imported


def _open(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError):
        raise ValueError(f"{path.name} is not a zip file, or is cut short.") from None
    entries = archive.infolist()
    if len(entries) > MAX_ENTRIES or sum(each.file_size for each in entries) > MAX_UNPACKED_BYTES:
        archive.close()
        raise ValueError(
            f"{path.name} is past the limit of {MAX_UNPACKED_BYTES // 10**9} GB unpacked, "
            f"or of {MAX_ENTRIES:,} files. Nothing was imported."
        )
    return archive


def _sort_by_owner(archive: zipfile.ZipFile, imported: Imported) -> dict[Owner, _Files]:
    work = defaultdict(list)
    for entry in archive.infolist():
        if entry.is_dir() or entry.filename.startswith("__MACOSX/"):
            continue
        try:
            owner, name = parse_name(entry.filename)
        except ValueError as error:
            imported.refused.append(f"{entry.filename}: {error}")
        else:
            work[owner].append((entry, name))
    return work


def _unpack(archive: zipfile.ZipFile, files: _Files, folder: Path) -> None:
    """Only regular files are made, and zipfile gives no more of one than its stated size."""
    for entry, name in files:
        # A student must not set the time of their own submission.
        target = folder / (f"uploaded-{name}" if name.lower() in (TIMESTAMP, SECRET) else name)
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(entry) as source, target.open("xb") as file:
            shutil.copyfileobj(source, file)


def _file_copy(
    folders: Folders, student: str, copy: Path, due: datetime | None, *, late: bool
) -> _Outcome:
    """Canvas says whether a copy is late, but not when it came.

    So a late copy is dated a second after `due`. One on time is dated `due` once there is a late
    one, for the grader to weigh them by the course's policy.
    """
    current = folders.submitted(student)
    if due and late:
        _stamp(copy, due + timedelta(seconds=1))
    before = set(folders.copies(student).glob("*"))
    kept = keep_copy(folders, student, copy)
    if not current.exists():
        hand_in(folders, student, kept)
        return "new"
    if kept in before:
        return "known"
    moment = submission_time(current)
    if due and late and moment is None:
        _stamp(current, due)
    elif due and not late and moment and moment > due:
        _stamp(copy, due)
        keep_copy(folders, student, copy)
        return "further"
    return "further" if hand_in(folders, student, kept) else "known"


def _stamp(folder: Path, moment: datetime) -> None:
    write_whole(folder / TIMESTAMP, f"{moment} UTC".encode())
