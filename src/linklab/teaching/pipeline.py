"""From the deadline to the files to upload: collect, grade, write feedback, export and report."""

from dataclasses import dataclass
from pathlib import Path

from nbgrader.converters import Autograde, GenerateFeedback
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.exchange.default import Exchange as FileExchange

from linklab.grading.batch import grade_class
from linklab.grading.feedback import write_feedback
from linklab.grading.folders import Folders, course_lock
from linklab.grading.master import load_masters, source_folder
from linklab.grading.register import register
from linklab.grading.sheet import Sheet, read_sheet
from linklab.grading.spreadsheet import write_marks
from linklab.teaching.course import Course
from linklab.teaching.exports import write_canvas, write_moodle
from linklab.teaching.findings import unpassed_items
from linklab.teaching.report import write_report


@dataclass(frozen=True)
class Graded:
    sheet: Sheet
    #: Holds the exports and the report.
    folder: Path
    #: How many submissions were run. The others had not changed.
    run: int
    #: What needs a person, other than a held submission.
    warnings: list[str]
    has_exchange: bool


def grade(course: Course, folders: Folders) -> Graded:
    coursedir, assignment = course.coursedir, folders.assignment
    target = course.root / "reports" / assignment
    with course_lock(coursedir):
        refused = _collect(course)
        counts = grade_class(Autograde(coursedir=coursedir, parent=course.app), assignment)
        write_feedback(GenerateFeedback(coursedir=coursedir, parent=course.app), assignment)
        with course.gradebook() as gradebook:
            if not counts:
                # With nothing to grade, nobody has told the gradebook what the items are.
                register(gradebook, coursedir, assignment, load_masters(coursedir, assignment))
            sheet = read_sheet(gradebook, folders)
        warnings = list(refused or [])
        if unpassed := unpassed_items(sheet):
            warnings.append(
                f"Nobody has full points for {', '.join(unpassed)}. Look for a wrong key or "
                "hidden input before you release the marks."
            )
        write_marks(target / "marks.csv", [sheet])
        write_canvas(target / "canvas.csv", sheet)
        if left_out := write_moodle(target / "moodle.csv", sheet):
            warnings.append(f"Not in moodle.csv, having no email address: {', '.join(left_out)}.")
        write_report(target / "report.html", sheet, source_folder(coursedir, assignment), warnings)
    run = counts.total() - counts["unchanged"]
    return Graded(sheet, target, run, warnings, has_exchange=refused is not None)


def _collect(course: Course) -> list[str] | None:
    """Returns what was left in the exchange and why, or None if the course is not in one."""
    collect = ExchangeFactory(parent=course.app).Collect(
        coursedir=course.coursedir, authenticator=course.authenticator, parent=course.app
    )
    if isinstance(collect, FileExchange) and not (
        Path(collect.root, course.coursedir.course_id, "inbound").exists()
    ):
        return None
    try:
        collect.start()
    except ExchangeError as error:
        raise ValueError(f"Nothing was graded, because collecting failed. {error}") from None
    return getattr(collect, "refused", [])
