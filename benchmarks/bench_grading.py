"""Grading, against the same commands under an empty nbgrader configuration."""

import statistics
from collections.abc import Iterator

from classes import LABS, Row, class_of, move_to_exchange, seconds

COLUMNS = ("Lab", "Work", "Stock", "linklab", "Times faster")
CLASS_SIZE = 100
REPEATS_FOR_ONE = 3


def rows() -> Iterator[Row]:
    for lab, module in LABS.items():
        for work, stock, ours in (*_whole_class(module), _one_submission(module)):
            yield lab, work, f"{stock:.1f} s", f"{ours:.1f} s", f"{stock / ours:.1f}"


def _whole_class(module: str) -> list[tuple[str, float, float]]:
    with class_of(CLASS_SIZE, module, stock=True) as course:
        move_to_exchange(course, module)
        steps = ("collect", "autograde", "generate_feedback")
        stock = {step: seconds(course, "nbgrader", step, module) for step in steps}
        stock["export"] = seconds(course, "nbgrader", "export")
        marks = course.marks(module)
    with class_of(CLASS_SIZE, module) as course:
        autograde = seconds(course, "nbgrader", "autograde", module)
        assert course.marks(module) == marks and len(marks) == CLASS_SIZE
    with class_of(CLASS_SIZE, module) as course:
        move_to_exchange(course, module)
        grade = seconds(course, "linklab", "grade", module)
        assert course.marks(module) == marks
    return [
        (f"`nbgrader autograde`, {CLASS_SIZE} submissions", stock["autograde"], autograde),
        (f"`linklab grade`, {CLASS_SIZE} submissions", sum(stock.values()), grade),
    ]


def _one_submission(module: str) -> tuple[str, float, float]:
    command = ("nbgrader", "autograde", module, "--force")
    with class_of(1, module, stock=True) as stock, class_of(1, module) as ours:
        pairs = [
            (seconds(stock, *command), seconds(ours, *command)) for _ in range(REPEATS_FOR_ONE)
        ]
        assert stock.marks(module) == ours.marks(module)
    theirs, own = map(statistics.median, zip(*pairs, strict=True))
    return "`nbgrader autograde`, 1 submission", theirs, own
