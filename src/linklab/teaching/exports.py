"""Marks in the forms that Canvas's and Moodle's gradebooks import."""

from pathlib import Path

from linklab.grading.sheet import Sheet
from linklab.grading.spreadsheet import write_csv


def write_canvas(path: Path, sheet: Sheet) -> None:
    """Canvas needs these first five headings, and would take any further one for an assignment.

    It finds a student by ID, failing that by login, and failing that by name.
    """
    table: list[list[object]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", sheet.assignment],
        ["Points Possible", None, None, None, None, sheet.max_score],
    ]
    for row in sheet.rows:
        name = ", ".join(filter(None, [row.last_name, row.first_name])) or row.student
        canvas_id = row.lms_user_id if row.lms_user_id.isdecimal() else None
        table.append([name, canvas_id, None, row.student, None, row.score])
    write_csv(path, table)


def write_moodle(path: Path, sheet: Sheet) -> list[str]:
    """The first column identifies students: by email address if any is known, else by user name.

    Returns those left out for want of an address. Moodle would give the mark in a row without one
    to the student in the row above.
    """
    by_email = any(row.email for row in sheet.rows)
    heading = "Email address" if by_email else "Username"
    table: list[list[object]] = [[heading, "First name", "Last name", sheet.assignment]]
    left_out = []
    for row in sheet.rows:
        if identity := row.email if by_email else row.student:
            table.append([identity, row.first_name, row.last_name, row.score])
        elif row.score is not None:
            left_out.append(row.student)
    write_csv(path, table)
    return left_out
