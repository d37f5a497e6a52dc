"""What `linklab grade` says when it has finished."""

import os
import statistics
from collections import Counter

from linklab.teaching.pipeline import Graded


def summarise(graded: Graded) -> list[str]:
    sheet = graded.sheet
    counts = Counter(row.status for row in sheet.rows)
    tally = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    lines = [f"{sheet.assignment}: {tally or 'nothing has been handed in'}."]
    if scores := [row.score for row in sheet.rows if row.score is not None]:
        lines.append(
            f"The median is {statistics.median(scores):g} of {sheet.max_score:g}. "
            f"New or changed, and so graded this time: {graded.run}."
        )
    if not graded.has_exchange:
        lines.append("Nothing has been released to an exchange, so only submitted/ was read.")

    held = [f"{r.student} is held. {' '.join(r.notes)}" for r in sheet.rows if r.status == "held"]
    if needs := held + graded.warnings:
        lines += ["", "These need you:", *(f"  {line}" for line in needs)]
    elif scores:
        lines += ["", "No submission needs you."]
    for heading, students in (
        ("Late", [row.student for row in sheet.rows if row.seconds_late]),
        ("Scored 0", [row.student for row in sheet.rows if row.score == 0]),
        ("Missing", [row.student for row in sheet.rows if row.status == "missing"]),
    ):
        if students:
            lines.append(f"{heading}: {', '.join(students)}.")

    folder = min(str(graded.folder), os.path.relpath(graded.folder), key=len)
    lines += ["", f"In {folder}: report.html, marks.csv, canvas.csv and moodle.csv."]
    if scores and graded.has_exchange:
        lines.append(f"To hand back the feedback: nbgrader release_feedback {sheet.assignment}")
    elif scores:
        lines.append("Each student's feedback page is under feedback/.")
    return lines
