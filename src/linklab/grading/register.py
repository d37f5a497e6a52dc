"""Bring the gradebook's list of cells into line with `source/`, keeping the marks given."""

from collections.abc import Sequence
from typing import Any

from nbgrader import api, utils
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveCells
from sqlalchemy import select

from linklab.grading.master import Master, source_folder

#: nbgrader's four lists of a notebook's cells, and what puts a cell in each.
_LISTS: dict[str, Any] = {
    "grade": utils.is_grade,
    "solution": utils.is_solution,
    "task": utils.is_task,
    "source": lambda cell: any(
        test(cell) for test in (utils.is_grade, utils.is_solution, utils.is_task, utils.is_locked)
    ),
}


def register(
    gradebook: api.Gradebook, coursedir: CourseDirectory, assignment: str, masters: Sequence[Master]
) -> None:
    """nbgrader alone refuses to add or remove a cell once there are submissions."""
    files = {path.stem for path in source_folder(coursedir, assignment).glob("*.ipynb")}
    known = set(
        gradebook.db.scalars(
            select(api.Notebook.name).join(api.Assignment).where(api.Assignment.name == assignment)
        )
    )
    if known != files:
        gradebook.update_or_create_assignment(assignment)
    for name in sorted(files - known):
        gradebook.add_notebook(name, assignment)
    for name in known - files:
        notebook = gradebook.find_notebook(name, assignment)
        _refuse_to_lose_marks(
            [*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells]
        )
        gradebook.remove_notebook(name, assignment)
    for master in masters:
        if _saved_checksums(gradebook, assignment, master) != _checksums(master):
            _add_and_remove_cells(gradebook, assignment, master)
            ids = {"notebook": master.name, "assignment": assignment, "db_url": coursedir.db_url}
            SaveCells().preprocess(master.keyed, {"nbgrader": ids})
    gradebook.db.commit()


def _checksums(master: Master) -> dict[str, str | None]:
    return {
        cell.grade_id: cell.keyed.metadata.nbgrader.get("checksum")
        for cell in master.cells
        if _LISTS["source"](cell.keyed)
    }


def _saved_checksums(gradebook: api.Gradebook, assignment: str, master: Master) -> dict[str, Any]:
    rows = gradebook.db.execute(
        select(api.SourceCell.name, api.SourceCell.checksum)
        .join(api.Notebook)
        .join(api.Assignment)
        .where(api.Assignment.name == assignment, api.Notebook.name == master.name)
    )
    return {name: checksum for name, checksum in rows}  # noqa: C416


def _add_and_remove_cells(gradebook: api.Gradebook, assignment: str, master: Master) -> None:
    notebook = gradebook.find_notebook(master.name, assignment)
    gone, new = [], []
    for kind, belongs in _LISTS.items():
        wanted = {cell.grade_id: cell for cell in master.cells if belongs(cell.keyed)}
        saved = {cell.name: cell for cell in getattr(notebook, f"{kind}_cells")}
        gone += [cell for name, cell in saved.items() if name not in wanted]
        new += [(kind, cell) for name, cell in wanted.items() if name not in saved]
    _refuse_to_lose_marks(gone)
    for cell in gone:
        for row in [*getattr(cell, "grades", []), *getattr(cell, "comments", []), cell]:
            gradebook.db.delete(row)
    gradebook.db.commit()
    for kind, cell in new:
        fields = {} if kind == "solution" else {"cell_type": cell.keyed.cell_type}
        fields |= {"max_score": cell.points} if kind in ("grade", "task") else {}
        getattr(gradebook, f"add_{kind}_cell")(cell.grade_id, master.name, assignment, **fields)


def _refuse_to_lose_marks(cells: Sequence[Any]) -> None:
    for cell in cells:
        marked = [
            g for g in getattr(cell, "grades", []) if g.manual_score is not None or g.extra_credit
        ]
        marked += [comment for comment in getattr(cell, "comments", []) if comment.manual_comment]
        if marked:
            raise ValueError(
                f"The cell {cell.name} is no longer in source/, but holds a manual mark or comment "
                f"for {marked[0].student.id}. Put it back, or clear those in Formgrader first."
            )
