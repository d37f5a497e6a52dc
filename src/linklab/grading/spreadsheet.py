"""Write marks as CSV that a spreadsheet opens as it was meant."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from linklab.grading.folders import write_whole
from linklab.grading.sheet import Sheet

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
#: nbgrader's own columns come first, so that whatever reads its export reads this one.
_COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "notes"),
)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """None is left blank, and text that would run as a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    write_whole(path, text.getvalue().encode(errors="replace"))


def write_marks(path: Path, sheets: Sequence[Sheet]) -> None:
    """A row for each student and assignment, with its status and the points for each item."""
    items = list(dict.fromkeys(item for sheet in sheets for item in sheet.items))
    table: list[Sequence[object]] = [[*_COLUMNS, *items]]
    for sheet in sheets:
        for row in sheet.rows:
            scores = (sum(row.points.values()), row.late_penalty, row.score)
            table.append(
                [
                    *(sheet.assignment, sheet.due, row.timestamp),
                    *(row.student, row.last_name, row.first_name, row.email),
                    *(None if row.score is None else float(score or 0) for score in scores),
                    *(sheet.max_score, row.status, " ".join(row.notes)),
                    *(row.points.get(item) for item in items),
                ]
            )
    write_csv(path, table)


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return round(value, 6) if isinstance(value, float) else value
