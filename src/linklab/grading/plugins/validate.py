"""Make `nbgrader validate` tell the truth about a notebook that has lost cells or metadata."""

import ast
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.utils import compute_checksum, is_grade, is_solution

from linklab.grading import code

_REPAIR = "Your answers can still be graded. To check them, copy them into a fresh copy of the lab."


def expose_damage(notebook: NotebookNode, **_unused: Any) -> None:
    """Validate looks only at cells labelled as graded, so with none it would report success."""
    checks = {
        first.value: cell
        for cell in notebook.cells
        if cell.cell_type == "code" and (call := code.check_call(cell.source)) and call.args
        if isinstance(first := call.args[0], ast.Constant)
    }
    faults = []
    if unlabelled := [str(name) for name, cell in checks.items() if not is_grade(cell)]:
        faults.append(f"These checks have lost their nbgrader metadata: {', '.join(unlabelled)}.")
    labels = {
        cell.metadata.get("nbgrader", {}).get("grade_id", ""): cell for cell in notebook.cells
    }
    answers = [name for name, cell in labels.items() if is_solution(cell) and not is_grade(cell)]
    items = [name.removesuffix("_answer") for name in answers if name.endswith("_answer")]
    if missing := [name for name in items if name not in labels.keys() | checks.keys()]:
        faults.append(f"These checks are missing: {', '.join(missing)}.")
    has_score_card = any("linklab.score_card()" in cell.source for cell in notebook.cells)
    if has_score_card and not checks:
        faults.append("This lab has no checks left.")
    if faults:
        # Every nbgrader command loads this file, and most have no use for NumPy.
        from linklab.exercises.kernel import fit_for_validate

        message = fit_for_validate(" ".join([*faults, _REPAIR]))
        cell = v4.new_code_cell(f"import sys\nprint({message!r}, file=sys.stderr)")
        cell.metadata["nbgrader"] = {"grade": True, "grade_id": "damage", "points": 1}
        notebook.cells.append(cell)


def shorten_check(cell: NotebookNode, **_unused: Any) -> None:
    """Validate shows a failed cell's code above its message, and a check's code fills a screen."""
    if not (is_grade(cell) and (call := code.check_call(cell.source)) and call.args):
        return
    # A check that the student has edited is left for Validate to complain of.
    if cell.metadata.nbgrader.get("checksum") == compute_checksum(cell):
        cell.source = f"linklab.check({ast.unparse(call.args[0])}, ...)"
        cell.metadata.nbgrader.checksum = compute_checksum(cell)
