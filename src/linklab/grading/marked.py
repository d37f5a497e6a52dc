"""A notebook's marks, and the rule for an ordinary nbgrader test cell."""

import ast
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from linklab.exercises.result import Result
from linklab.grading.rebuild import Rebuilt
from linklab.grading.sandbox.messages import Output
from linklab.grading.submitted import Held

_NUMPY_SCALAR = re.compile(r"(?:np\.\w+|array)\((.*)\)|np\.(True|False)_")


@dataclass
class Marked:
    rebuilt: Rebuilt
    #: By position in `rebuilt.cells`.
    outputs: dict[int, Sequence[Output]] = field(default_factory=dict)
    #: By `grade_id`: the points of each test cell, and the details of each item.
    scores: dict[str, float] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)

    def auto_scores(self) -> dict[str, float | None]:
        """For every marked cell. None is for a person to mark; an untouched answer gets 0."""
        scores: dict[str, float | None] = {}
        for index, placed in enumerate(self.rebuilt.cells):
            if (known := placed.master) and known.is_marked:
                below = self.rebuilt.cells[index + 1 : index + 2]
                untouched = known.is_answer and placed.student and not placed.changed
                blank = untouched and all(cell.master for cell in below)
                scores[known.grade_id] = self.scores.get(known.grade_id, 0 if blank else None)
        return scores

    def unanswered(self) -> dict[str, bool]:
        return {
            placed.master.grade_id: not placed.changed
            for placed in self.rebuilt.cells
            if placed.master and placed.master.is_answer
        }

    def answer_hashes(self) -> dict[str, str]:
        """For every marked cell, a hash of what the student wrote since the one before."""
        hashes, digest = {}, hashlib.sha256()
        for placed in self.rebuilt.cells:
            if placed.student and placed.changed:
                digest.update(placed.source.strip().encode())
            if placed.master and placed.master.is_marked:
                hashes[placed.master.grade_id], digest = digest.hexdigest()[:16], hashlib.sha256()
        return hashes


def last_value(outputs: Sequence[Output]) -> object:
    """The Boolean or number that a cell ended in; other values as their text; or None."""
    text = next((output.text for output in reversed(outputs) if output.kind == "value"), None)
    if text is None:
        return None
    if scalar := _NUMPY_SCALAR.fullmatch(text):
        text = scalar[1] or scalar[2] or ""
    try:
        return {"True": True, "False": False}[text] if text in ("True", "False") else float(text)
    except ValueError:
        return text


def score_test(
    outputs: Sequence[Output], points: float, ending: ast.expr | None, with_solution: object
) -> float:
    """nbgrader's rule, less its free marks: a value that is no mark earns nothing.

    `with_solution` is the cell's last value after the instructor's own answers. It tells a cell
    of asserts, which rightly ends in nothing, from one that should have ended in its points.
    """
    if any(output.kind == "error" for output in outputs):
        return 0
    value = last_value(outputs)
    if isinstance(value, bool):
        return points * value
    if isinstance(value, float):
        if value > points:
            raise Held(f"A test cell worth {points:g} points ended in {value:g}.")
        return value if value >= 0 else 0
    if value is None and ending is not None and not isinstance(ending, ast.Call):
        return 0
    return 0 if isinstance(with_solution, bool | float) else points
