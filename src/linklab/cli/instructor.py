"""The instructor's commands."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    def add(
        name: str, run: Callable[[argparse.Namespace], None], purpose: str, *, per_lab: bool = True
    ) -> argparse.ArgumentParser:
        description = f"{purpose[0].upper()}{purpose[1:]}."
        parser = commands.add_parser(name, help=purpose, description=description)
        parser.set_defaults(run=run)
        if per_lab:
            parser.add_argument("assignment", metavar="ASSIGNMENT", help="such as 01_logit_probit")
        return parser

    roster = add("roster", _roster, "put a class list in the gradebook", per_lab=False)
    roster.add_argument("file", metavar="FILE", type=Path, help="a plain, Canvas or Moodle CSV")

    due = add("due", _due, "set an assignment's due date")
    # As the remainder, an offset such as -05:00 is not taken for an option.
    due.add_argument("when", nargs=argparse.REMAINDER, help="2027-03-01 17:00 America/New_York")

    unpack = add("import", _import, "take in a zip of submissions from Canvas or Moodle")
    unpack.add_argument("zip", metavar="ZIP", type=Path, help="as it was downloaded")

    add("grade", _grade, "collect, grade, write feedback, export and report")

    accept = add("accept", _accept, "let the gradebook's marks stand for a held submission")
    accept.add_argument("student", metavar="STUDENT", help="the student's id")

    demo = add("demo", _demo, "grade a simulated class and show its report", per_lab=False)
    demo.add_argument(
        "folder", metavar="DIR", nargs="?", type=Path, help="a new folder (default: temporary)"
    )
    demo.add_argument("--no-browser", action="store_true", help="do not open the report")


def _roster(arguments: argparse.Namespace) -> None:
    from linklab.teaching.roster import read_roster

    students = read_roster(arguments.file)
    from linklab.teaching.course import Course

    new, unlisted = Course().enrol(students)
    _say([f"Students listed: {len(students)}. New to the gradebook: {len(new)}."])
    _say(["Check that their ids are the names that they log in with. The first are:"])
    _say(f"  {each.id}  {each.first_name} {each.last_name}".rstrip() for each in students[:3])
    if unlisted:
        _say([f"Not listed, but kept in the gradebook: {', '.join(unlisted)}."])


def _due(arguments: argparse.Namespace) -> None:
    from linklab.grading.times import parse_moment
    from linklab.teaching.course import Course

    moment = parse_moment(" ".join(arguments.when))
    course = Course()
    folders = course.select(arguments.assignment)
    course.set_due(folders, moment)
    print(f"{folders.assignment} is due on {moment:%A %Y-%m-%d at %H:%M:%S} UTC.")


def _import(arguments: argparse.Namespace) -> None:
    from linklab.teaching.course import Course
    from linklab.teaching.unpack import import_zip

    course = Course()
    folders = course.select(arguments.assignment)
    imported = import_zip(course, folders, arguments.zip)
    print(f"New submissions: {len(imported.students['new'])}.")
    for heading, students in (
        ("Handed in again (every copy is kept)", imported.students["further"]),
        ("Imported before, so left as they are in submitted/", imported.students["known"]),
    ):
        if students:
            _say([f"{heading}: {', '.join(students)}."])
    if imported.refused:
        _say(["", "These were not imported:", *(f"  {line}" for line in imported.refused)])
        print(
            "Correct the roster and import again, or put the files by hand in "
            f"submitted/STUDENT/{folders.assignment}/.\n"
        )
    print(f"Next: linklab grade {folders.assignment}")


def _grade(arguments: argparse.Namespace) -> None:
    from linklab.teaching.course import Course
    from linklab.teaching.pipeline import grade
    from linklab.teaching.summary import summarise

    course = Course()
    _say(summarise(grade(course, course.select(arguments.assignment))))


def _accept(arguments: argparse.Namespace) -> None:
    from linklab.grading.sheet import accept, read_sheet
    from linklab.teaching.course import Course

    course, student = Course(), arguments.student
    folders = course.select(arguments.assignment)
    accept(folders, student)
    with course.gradebook() as gradebook:
        sheet = read_sheet(gradebook, folders)
    row = next(row for row in sheet.rows if row.student == student)
    if row.score is None:
        _say([f"{student} is still held. {' '.join(row.notes)}"])
    else:
        _say([f"{student} has {row.score:g} of {sheet.max_score:g}."])
    print(f"To bring the exports and the feedback up to date: linklab grade {folders.assignment}")


def _demo(arguments: argparse.Namespace) -> None:
    import webbrowser

    from linklab.teaching.demo import CLASS_SIZE, run_demo
    from linklab.teaching.summary import summarise

    print(f"Simulating {CLASS_SIZE} students, and grading them.", flush=True)
    graded = run_demo(arguments.folder)
    _say(summarise(graded))
    report = (graded.folder / "report.html").as_uri()
    print(f"\nThe report is at {report}\nTry any command in {graded.folder.parents[1]}")
    if not arguments.no_browser:
        webbrowser.open(report)


def _say(lines: Iterable[str]) -> None:
    """Students choose their files' names, which must not reach the terminal as control codes."""
    for line in lines:
        print("".join(char if char.isprintable() else ascii(char)[1:-1] for char in line))
