"""An assignment's marks and statuses, as exports, feedback and the report all show them."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from nbgrader.api import Gradebook

from linklab.grading.folders import Folders, course_lock
from linklab.grading.ledger import Entry, Ledger, grade_score
from linklab.grading.record import Record, read_record, write_record
from linklab.grading.submitted import content_hash

Status = Literal["graded", "repaired", "held", "missing"]


@dataclass(frozen=True)
class Row:
    """One student. A `held` or `missing` row has no score and no points."""

    student: str
    status: Status
    notes: list[str]
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""
    timestamp: datetime | None = None
    seconds_late: float = 0
    late_penalty: float = 0
    #: By item: the points earned, and the known mistakes made, each as "function: words".
    points: dict[str, float] = field(default_factory=dict)
    mistakes: dict[str, list[str]] = field(default_factory=dict)

    @property
    def score(self) -> float | None:
        if self.status in ("held", "missing"):
            return None
        return max(0, sum(self.points.values()) - self.late_penalty)


@dataclass(frozen=True)
class Sheet:
    assignment: str
    due: datetime | None
    #: What each item is worth, in the order that the gradebook learnt of them.
    items: dict[str, float]
    rows: list[Row]

    @property
    def max_score(self) -> float:
        return sum(self.items.values())


def read_sheet(gradebook: Gradebook, folders: Folders) -> Sheet:
    """A row for everyone who is in the gradebook or has handed something in."""
    ledger = Ledger(gradebook, folders.assignment)
    handed_in = folders.students(folders.coursedir.submitted_directory)
    students = sorted({*ledger.students, *handed_in})
    rows = [read_row(ledger, folders, student, ledger.entry(student)) for student in students]
    items = {item_name(key): points for key, points in ledger.points.items()}
    return Sheet(folders.assignment, ledger.due, items, rows)


def item_name(key: str) -> str:
    """An item of `lab.ipynb` goes by its `grade_id`; any other notebook's name stays on."""
    return key.removeprefix("lab/")


def read_row(ledger: Ledger, folders: Folders, student: str, entry: Entry) -> Row:
    person = ledger.students.get(student)
    details = ("first_name", "last_name", "email", "lms_user_id")
    first_name, last_name, email, lms_id = (getattr(person, name, None) or "" for name in details)
    row = Row(student, "held", [], first_name, last_name, email, lms_id)
    submitted = folders.submitted(student)
    if student not in ledger.submissions:
        if submitted.exists():
            return replace(row, notes=["It has not been graded yet."])
        return replace(row, status="missing", notes=["Nothing was handed in."])

    timestamp = ledger.submissions[student].timestamp
    row = replace(row, timestamp=timestamp, seconds_late=ledger.seconds_late(student, timestamp))
    record = read_record(folders.autograded(student))
    if (
        record
        and submitted.exists()
        and record.content != content_hash(submitted, folders.coursedir.ignore)
    ):
        return replace(row, notes=["It has changed since it was graded. Grade again."])
    if record and record.status == "held" and not record.accepted:
        return replace(row, notes=record.notes)
    if waiting := _awaiting_a_person(ledger, entry, record):
        return replace(row, notes=waiting + (record.notes if record else []))
    status: Status = "graded" if not record or record.status == "graded" else "repaired"
    notes = (
        record.notes + ["The instructor accepted the marks."] * record.accepted if record else []
    )
    return replace(
        row,
        status=status,
        notes=notes,
        late_penalty=sum(each.late_submission_penalty or 0 for each in entry.notebooks.values()),
        points={item_name(key): grade_score(entry.grades[key]) or 0 for key in ledger.points},
        mistakes={item_name(key): made for key, made in record.mistakes.items()} if record else {},
    )


def _awaiting_a_person(ledger: Ledger, entry: Entry, record: Record | None) -> list[str]:
    worth = record.worth if record else {}
    if any(
        key not in entry.grades or worth.get(key, now) != now for key, now in ledger.points.items()
    ):
        # Grading again leaves a held submission's marks as they are.
        held = record and record.status == "held"
        cure = "Put a copy that can be graded in submitted/." if held else "Grade again."
        return [f"The assignment's items or points have changed since this was graded. {cure}"]
    unmarked = [item_name(key) for key in ledger.points if grade_score(entry.grades[key]) is None]
    stale = [
        item_name(key)
        for key in (record.stale_overrides if record else [])
        if key in entry.grades and entry.grades[key].needs_manual_grade
    ]
    notes = [f"Mark by hand in Formgrader: {', '.join(unmarked)}."] * bool(unmarked)
    return notes + [
        f"The answer to {name} changed after its manual mark: resolve it in Formgrader."
        for name in stale
    ]


def accept(folders: Folders, student: str) -> None:
    """Let the gradebook's marks stand for a held submission, until its content changes."""
    with course_lock(folders.coursedir):
        record = read_record(folders.autograded(student))
        if record is None or record.status != "held":
            raise ValueError(f"The grader has not held {student}'s {folders.assignment}.")
        record.accepted = True
        write_record(folders.autograded(student), record)
