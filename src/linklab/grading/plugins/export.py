"""`nbgrader export`, with each submission's status and its points for each item."""

from dataclasses import replace
from pathlib import Path

from nbgrader.api import Assignment, Gradebook
from nbgrader.plugins import ExportPlugin
from sqlalchemy import select

from linklab.grading.folders import Folders, course_lock
from linklab.grading.sheet import read_sheet
from linklab.grading.spreadsheet import write_marks


class Export(ExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: Gradebook) -> None:
        coursedir, target = self.parent.coursedir, Path(self.to or "grades.csv")
        students = set(map(str, self.student))
        known = sorted(gradebook.db.scalars(select(Assignment.name)))
        try:
            with course_lock(coursedir):
                names = map(str, self.assignment or known)
                sheets = [read_sheet(gradebook, Folders(coursedir, name)) for name in names]
            if students:
                sheets = [
                    replace(sheet, rows=[row for row in sheet.rows if row.student in students])
                    for sheet in sheets
                ]
            write_marks(target, sheets)
        except (ValueError, OSError) as error:
            self.parent.fail("%s", error)
        self.log.info("Exported the marks to %s.", target)
