"""Read and write one assignment's rows of nbgrader's gradebook.

`Gradebook`'s own methods commit row by row and load totals through nested subqueries. This
uses the same tables, with one transaction for a submission: all of its marks, or none.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import bindparam, select

_SUBMISSION = api.SubmittedAssignment.__table__
_NOTEBOOK = api.SubmittedNotebook.__table__
_GRADE = api.Grade.__table__
_COMMENT = api.Comment.__table__


def cell_key(notebook: str, grade_id: str) -> str:
    return f"{notebook}/{grade_id}"


@dataclass(frozen=True)
class Entry:
    """One student's rows: notebooks by name, grades and comments by `cell_key`."""

    notebooks: dict[str, Any]
    grades: dict[str, Any]
    comments: dict[str, Any]


def grade_score(grade: Any) -> float | None:
    """As nbgrader's `Grade.score`, but None where nobody has marked the cell."""
    base = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if base is None else float(base + (grade.extra_credit or 0))


class Ledger:
    def __init__(self, gradebook: api.Gradebook, assignment: str) -> None:
        self._db = db = gradebook.db
        found = db.execute(
            select(api.Assignment.id, api.Assignment.duedate).where(
                api.Assignment.name == assignment
            )
        ).first()
        if found is None:
            raise ValueError(f"The gradebook has no assignment called {assignment!r}.")
        self._id = found.id
        self.due: datetime | None = found.duedate
        ours = api.Notebook.assignment_id == self._id
        self._notebooks = dict(
            db.execute(select(api.Notebook.id, api.Notebook.name).where(ours)).all()
        )
        #: The points of every marked cell, in the order that the cells were registered.
        self.points: dict[str, float] = {}
        self._graded: dict[str, tuple[str, str]] = {}
        self._commented: dict[str, tuple[str, str]] = {}
        for kind in (api.GradeCell, api.TaskCell, api.SolutionCell):
            columns = [kind.id, kind.name, kind.notebook_id, getattr(kind, "max_score", kind.id)]
            query = select(*columns).where(kind.notebook_id.in_(self._notebooks))
            for cell_id, name, notebook_id, points in db.execute(query):
                notebook = self._notebooks[notebook_id]
                key = cell_key(notebook, name)
                if kind is not api.SolutionCell:
                    self._graded[cell_id], self.points[key] = (notebook, key), points
                if kind is not api.GradeCell:
                    self._commented[cell_id] = (notebook, key)
        self.students = {row.id: row for row in db.execute(api.Student.__table__.select())}
        submissions = db.execute(
            _SUBMISSION.select().where(_SUBMISSION.c.assignment_id == self._id)
        )
        self.submissions = {row.student_id: row for row in submissions}

    def due_for(self, student: str) -> datetime | None:
        extension = getattr(self.submissions.get(student), "extension", None)
        return self.due and self.due + (extension or timedelta())

    def seconds_late(self, student: str, moment: datetime | None) -> float:
        due = self.due_for(student)
        return max(0, (moment - due).total_seconds()) if moment and due else 0

    def entry(self, student: str) -> Entry:
        if student not in self.submissions:
            return Entry({}, {}, {})
        rows = self._db.execute(
            _NOTEBOOK.select().where(
                _NOTEBOOK.c.notebook_id.in_(self._notebooks),
                _NOTEBOOK.c.assignment_id == self.submissions[student].id,
            )
        )
        notebooks = {self._notebooks[row.notebook_id]: row for row in rows}
        ids = [row.id for row in notebooks.values()]

        def cells(table: Any, known: Mapping[str, tuple[str, str]]) -> dict[str, Any]:
            # Naming the cells lets the database use nbgrader's index on (cell, notebook).
            query = table.select().where(table.c.cell_id.in_(known), table.c.notebook_id.in_(ids))
            return {known[row.cell_id][1]: row for row in self._db.execute(query)}

        return Entry(notebooks, cells(_GRADE, self._graded), cells(_COMMENT, self._commented))

    def write(
        self,
        student: str,
        timestamp: datetime | None,
        entry: Entry,
        grades: Mapping[str, Mapping[str, Any]],
        comments: Mapping[str, str | None],
        penalties: Mapping[str, float | None],
    ) -> None:
        """Set the automatic columns. Manual marks, extra credit and comments are left alone."""
        if student not in self.students:
            self._db.execute(api.Student.__table__.insert(), {"id": student})
        owner = {"assignment_id": self._id, "student_id": student}
        (submission_id,) = self._save(
            _SUBMISSION, [(self.submissions.get(student), owner, {"timestamp": timestamp})]
        )
        notebook_rows = [
            (
                row := entry.notebooks.get(name),
                {"assignment_id": submission_id, "notebook_id": notebook_id},
                {
                    "late_submission_penalty": penalties.get(
                        name, row and row.late_submission_penalty
                    )
                },
            )
            for notebook_id, name in self._notebooks.items()
        ]
        ids = dict(zip(self._notebooks.values(), self._save(_NOTEBOOK, notebook_rows), strict=True))
        remarks = {key: {"auto_comment": text} for key, text in comments.items()}
        for table, known, existing, values in (
            (_GRADE, self._graded, entry.grades, grades),
            (_COMMENT, self._commented, entry.comments, remarks),
        ):
            rows = [
                (existing.get(key), {"cell_id": cell_id, "notebook_id": ids[notebook]}, values[key])
                for cell_id, (notebook, key) in known.items()
                if key in values
            ]
            self._save(table, rows)
        self._db.commit()

    def _save(self, table: Any, rows: list[Any]) -> list[str]:
        """Update or insert each (existing row, owner, values), and return the ids."""
        ids, inserts, updates = [], [], []
        for existing, owner, values in rows:
            ids.append(existing.id if existing else api.new_uuid())
            if not existing:
                inserts.append({"id": ids[-1], **owner, **values})
            elif any(getattr(existing, column) != value for column, value in values.items()):
                updates.append({"row": existing.id, **values})
        if inserts:
            self._db.execute(table.insert(), inserts)
        if updates:
            self._db.execute(table.update().where(table.c.id == bindparam("row")), updates)
        return ids
