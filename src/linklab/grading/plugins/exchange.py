"""Collect and release through nbgrader's file exchange, without its ways of losing work."""

import fnmatch
import glob
import os
import shutil
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect, ExchangeList, ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from linklab.grading.copies import hand_in, keep_copy
from linklab.grading.folders import SECRET, TIMESTAMP, Folders, course_lock
from linklab.grading.master import source_folder
from linklab.grading.submitted import Held, content_hash
from linklab.grading.times import parse_moment, submission_time


class Collect(ExchangeCollect):  # type: ignore[misc]
    """Keeps every copy, follows no link, and takes nothing handed in under another's name."""

    #: What was left in the exchange, and why.
    refused: list[str]

    def init_src(self) -> None:
        if not self.coursedir.course_id:
            self.fail("No course id specified. Re-run with --course flag.")
        self.inbound_path = Path(self.root, self.coursedir.course_id, "inbound")
        if not os.access(self.inbound_path, os.R_OK | os.X_OK):
            self.fail(f"Cannot read {self.inbound_path}. Has an assignment been released?")

    def copy_files(self) -> None:
        self.refused = []
        folders = Folders(self.coursedir, self.coursedir.assignment_id)
        collected = 0
        with course_lock(self.coursedir):
            for student, copies in sorted(self._inbound().items()):
                latest = max(copies)[1]
                for moment, folder in sorted(copies):
                    try:
                        # An instructor may have mended a collected copy, so each is taken once.
                        name = content_hash(folder, self.coursedir.ignore)[:16]
                        is_new = not (folders.copies(student) / name).exists()
                        kept = keep_copy(folders, student, folder)
                        if folder == latest and _should_replace(
                            folders.submitted(student), moment, is_new
                        ):
                            collected += hand_in(folders, student, kept)
                    except (Held, OSError) as fault:
                        self._refuse(folder, str(fault))
        self.log.info("Collected %d new submissions of %s.", collected, folders.assignment)

    def _inbound(self) -> dict[str, list[tuple[datetime, Path]]]:
        copies = defaultdict(list)
        wanted = self.coursedir.student_id or "*"
        for folder in sorted(self.inbound_path.iterdir()):
            student, found, rest = folder.name.partition(f"+{self.coursedir.assignment_id}+")
            if not found or not (student == wanted or fnmatch.fnmatch(student, wanted)):
                continue
            try:
                if (
                    not student
                    or student.startswith(".")
                    or folder.is_symlink()
                    or not folder.is_dir()
                ):
                    raise ValueError("It is not a student's folder.")
                moment = parse_moment(rest.partition("+")[0])
                self._check_owner(folder, student)
            except (ValueError, OverflowError) as fault:
                self._refuse(folder, str(fault))
            else:
                copies[student].append((moment, folder))
        return copies

    def _check_owner(self, folder: Path, student: str) -> None:
        """The instructor and root may hand in for a student; nobody else may."""
        user_id = folder.stat().st_uid
        if not self.check_owner or user_id in (0, os.getuid()):
            return
        try:
            owner = folder.owner()
        except KeyError:
            owner = f"user {user_id}"
        if owner != student:
            raise ValueError(f"It claims to be {student}'s, but {owner} handed it in.")

    def _refuse(self, folder: Path, reason: str) -> None:
        self.refused.append(f"{folder.name} was not collected. {reason}")
        self.log.warning("%s", self.refused[-1])


def _should_replace(current: Path, moment: datetime, is_new: bool) -> bool:
    if not current.exists():
        return True
    try:
        existing = submission_time(current)
    except Held:
        existing = None
    return is_new if existing is None else moment > existing


class ReleaseFeedback(ExchangeReleaseFeedback):  # type: ignore[misc]
    """Passes over a submission that did not come through the exchange, where nbgrader crashes."""

    def copy_files(self) -> None:
        folders = Folders(self.coursedir, self.coursedir.assignment_id)
        for student in folders.selected(self.coursedir.feedback_directory):
            folder = folders.feedback(student)
            try:
                for name in (SECRET, TIMESTAMP):
                    (folder / name).read_text()
            except (OSError, UnicodeError):
                self.log.warning(
                    "%s did not hand in through the exchange. Send them the feedback in %s.",
                    student,
                    folder,
                )
            else:
                self.src_path = glob.escape(str(folder))
                super().copy_files()
                self._release_for_renamed(folders, student)

    def _release_for_renamed(self, folders: Folders, student: str) -> None:
        """A student's Fetch asks for a page by the name that their own notebook had."""
        feedback, secret = folders.feedback(student), folders.feedback(student) / SECRET
        lessons = source_folder(self.coursedir, folders.assignment)
        handed_in = [path.stem for path in sorted(folders.submitted(student).glob("*.ipynb"))]
        spare = [name for name in handed_in if not (feedback / f"{name}.html").exists()]
        spare.sort(key=lambda name: (lessons / f"{name}.ipynb").exists())
        unclaimed = [page for page in sorted(feedback.glob("*.html")) if page.stem not in handed_in]
        for page, name in zip(unclaimed, spare, strict=False):
            address = notebook_hash(secret=secret.read_text(), notebook_id=name)
            shutil.copy(page, Path(self.dest_path, f"{address}.html"))


class List(ExchangeList):  # type: ignore[misc]
    """nbgrader offers feedback only once every notebook has some, and lessons never do."""

    def parse_assignments(self) -> Any:
        assignments = super().parse_assignments()
        for assignment in assignments:
            for submission in assignment.get("submissions", []):
                for notebook in submission["notebooks"]:
                    if notebook.get("has_exchange_feedback"):
                        submission["has_exchange_feedback"] = True
                    if page := notebook.get("local_feedback_path"):
                        submission["has_local_feedback"] = True
                        submission["local_feedback_path"] = str(Path(page).absolute().parent)
        return assignments
