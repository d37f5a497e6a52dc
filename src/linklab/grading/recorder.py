"""Write down how a submission went: its notebooks, its marks, and last of all its status."""

import os
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from nbgrader.preprocessors import AssignLatePenalties

from linklab.grading.attempt import Attempt
from linklab.grading.autograded import autograded_notebook
from linklab.grading.folders import SECRET, TIMESTAMP, Folders, write_whole
from linklab.grading.ledger import Ledger, cell_key
from linklab.grading.marked import Marked
from linklab.grading.master import Master
from linklab.grading.rebuild import rebuild
from linklab.grading.record import Record, read_record, write_record
from linklab.grading.settings import Linklab

_MAX_RECEIPT_BYTES = 1000


class Recorder:
    """A kill at any point leaves the old status, whose fingerprint has the work done again."""

    def __init__(self, folders: Folders, ledger: Ledger, settings: Linklab) -> None:
        self._folders, self._ledger, self._settings = folders, ledger, settings
        penalties = AssignLatePenalties(config=settings.config)
        self._late_plugin = penalties.plugin_class(parent=penalties)

    def graded(
        self, student: str, attempts: Sequence[Attempt], content: str, fingerprint: str
    ) -> Record:
        """`attempts` is the latest copy and, if that is late, the last one on time."""
        attempt, notes = self._choose(student, attempts)
        repairs = [note for each in attempt.marked for note in each.rebuilt.repairs + each.repairs]
        record = Record(
            format=1,
            status="repaired" if repairs else "graded",
            notes=[_writable(note) for note in repairs + notes],
            content=content,
            fingerprint=fingerprint,
        )
        return self._write(student, attempt.timestamp, attempt.marked, record)

    def held(
        self, student: str, masters: Sequence[Master], reason: str, content: str, fingerprint: str
    ) -> Record:
        """Earlier marks stay. Without any, a blank notebook lets Formgrader take marks by hand."""
        folder = self._folders.autograded(student)
        record = Record(
            format=1,
            status="held",
            notes=[_writable(reason)],
            content=content,
            fingerprint=fingerprint,
        )
        old = read_record(folder)
        record.accepted = bool(old and old.accepted and old.content == content)
        if student not in self._ledger.submissions or (old and not old.answers):
            blanks = [Marked(rebuild([], master)) for master in masters]
            return self._write(student, None, blanks, record)
        if old:
            record = msgspec.structs.replace(
                record,
                worth=old.worth,
                answers=old.answers,
                mistakes=old.mistakes,
                stale_overrides=old.stale_overrides,
            )
        write_record(folder, record)
        return record

    def _choose(self, student: str, attempts: Sequence[Attempt]) -> tuple[Attempt, list[str]]:
        if len(attempts) == 1:
            return attempts[0], []
        late, on_time = attempts
        late_total, on_time_total = (self._total(student, attempt) for attempt in attempts)
        scores = f"The late copy earns {late_total:g} and the one on time {on_time_total:g}"
        if self._settings.late_copy == "better" and late_total > on_time_total:
            return late, [f"{scores}: the late one counts."]
        return on_time, [f"{scores}: the one on time counts."]

    def _total(self, student: str, attempt: Attempt) -> float:
        scores = [sum(marked.scores.values()) for marked in attempt.marked]
        return sum(
            score - (self._penalty(student, attempt.timestamp, score) or 0) for score in scores
        )

    def _penalty(self, student: str, timestamp: datetime | None, score: float) -> float | None:
        if not (seconds := self._ledger.seconds_late(student, timestamp)):
            return None
        penalty = self._late_plugin.late_submission_penalty(student, score, seconds)
        return None if penalty is None else float(min(max(penalty, 0), score))

    def _write(
        self, student: str, timestamp: datetime | None, notebooks: Sequence[Marked], record: Record
    ) -> Record:
        folder, entry = self._folders.autograded(student), self._ledger.entry(student)
        old = read_record(folder)
        grades: dict[str, dict[str, Any]] = {}
        comments: dict[str, str | None] = {}
        penalties: dict[str, float | None] = {}
        for marked in notebooks:
            name, total = marked.rebuilt.master.name, 0.0
            hashes = marked.answer_hashes()
            for grade_id, score in marked.auto_scores().items():
                key = cell_key(name, grade_id)
                grade = entry.grades.get(key)
                manual = grade.manual_score if grade else None
                record.worth[key] = self._ledger.points[key]
                if record.status != "held":
                    record.answers[key] = hashes[grade_id]
                    if manual is not None and _is_stale(key, hashes[grade_id], grade, old):
                        record.stale_overrides.append(key)
                unmarked = score is None and manual is None
                needs_person = unmarked or key in record.stale_overrides
                grades[key] = {"auto_score": score, "needs_manual_grade": needs_person}
                total += (score or 0 if manual is None else manual) + (
                    (grade and grade.extra_credit) or 0
                )
                comments[key] = None
            for grade_id, blank in marked.unanswered().items():
                is_blank = blank and record.status != "held"
                comments[cell_key(name, grade_id)] = "No response." if is_blank else None
            for grade_id, result in marked.results.items():
                if named := [
                    f"{mark.name}: {mark.mistake}" for mark in result.marks if mark.mistake
                ]:
                    record.mistakes[cell_key(name, grade_id)] = named
            penalties[name] = self._penalty(student, timestamp, total)
            write_whole(folder / f"{name}.ipynb", autograded_notebook(marked))
        self._copy_receipts(student)
        self._ledger.write(student, timestamp, entry, grades, comments, penalties)
        write_record(folder, record)
        return record

    def _copy_receipts(self, student: str) -> None:
        """nbgrader addresses feedback by these. No other submitted file goes where it is served."""
        for name in (TIMESTAMP, SECRET):
            source = self._folders.submitted(student) / name
            if source.is_file() and not source.is_symlink():
                with source.open("rb") as file:
                    write_whole(
                        self._folders.autograded(student) / name, file.read(_MAX_RECEIPT_BYTES)
                    )


def _is_stale(key: str, answer: str, grade: Any, old: Record | None) -> bool:
    """Whether a manual mark was given to another answer, and nobody has resolved that yet."""
    if old is None:
        return False
    unresolved = key in old.stale_overrides and grade.needs_manual_grade
    was_blank_stand_in = not old.answers
    return bool(unresolved or was_blank_stand_in or old.answers.get(key, answer) != answer)


def _writable(note: str) -> str:
    """A file's name need not be valid text."""
    return os.fsencode(note).decode(errors="replace")
