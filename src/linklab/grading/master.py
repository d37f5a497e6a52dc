"""The master copy of a graded notebook, made from `source/` as nbgrader makes a release."""

import ast
import copy
import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveCells
from traitlets.config import Config

from linklab.exercises import Choices, Function, Item, seal
from linklab.exercises.judge import agrees
from linklab.exercises.outcome import as_numbers
from linklab.grading import code


@dataclass(frozen=True)
class MasterCell:
    released: NotebookNode
    #: With its hidden tests, but without its solution.
    keyed: NotebookNode
    item: Item | None

    @cached_property
    def grade_id(self) -> str:
        return str(self.released.metadata.get("nbgrader", {}).get("grade_id", ""))

    @cached_property
    def is_code(self) -> bool:
        return bool(self.released.cell_type == "code")

    @cached_property
    def is_answer(self) -> bool:
        return bool(utils.is_solution(self.released))

    @cached_property
    def is_marked(self) -> bool:
        return bool(utils.is_grade(self.released) or utils.is_task(self.released))

    @cached_property
    def is_locked(self) -> bool:
        return bool(utils.is_locked(self.released))

    @cached_property
    def is_test(self) -> bool:
        return self.is_code and bool(utils.is_grade(self.released)) and not self.is_answer

    @cached_property
    def points(self) -> float:
        return float(self.released.metadata.nbgrader.points)

    @cached_property
    def names(self) -> set[str]:
        """What an answer cell is there to define."""
        return code.defined(self.released.source) if self.is_answer and self.is_code else set()


@dataclass(frozen=True)
class Master:
    path: Path
    solved: NotebookNode
    keyed: NotebookNode
    cells: list[MasterCell]

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def answer_names(self) -> set[str]:
        return {name for cell in self.cells for name in cell.names}


def source_folder(coursedir: CourseDirectory, assignment: str) -> Path:
    return Path(coursedir.format_path(coursedir.source_directory, ".", assignment))


def load_masters(coursedir: CourseDirectory, assignment: str) -> list[Master]:
    """The assignment's notebooks that carry marks. Raises ValueError at a fault in one."""
    # The folder's own `config` dates from before its command read any file.
    config = (coursedir.parent or coursedir).config
    steps = GenerateAssignment(coursedir=coursedir, config=config).preprocessors
    masters = []
    for path in sorted(source_folder(coursedir, assignment).glob("*.ipynb")):
        try:
            text = path.read_text(encoding="utf-8")
            if '"grade_id"' in text:
                masters.append(_load(path, nbformat.reads(text, 4), steps, config))
        except Exception as error:
            raise ValueError(f"{path}: {error}") from error
    return [master for master in masters if any(cell.is_marked for cell in master.cells)]


def _load(path: Path, solved: NotebookNode, steps: list[Any], config: Config) -> Master:
    ids = {"assignment": path.parent.name, "notebook": path.stem, "student": "."}
    resources = {"nbgrader": ids, "metadata": {"path": str(path.parent)}}
    keyed = notebook = copy.deepcopy(solved)
    for step in steps:
        if step is SaveCells:
            keyed = copy.deepcopy(notebook)
        else:
            notebook, resources = step(config=config)(notebook, resources)
    pairs = zip(notebook.cells, keyed.cells, strict=True)
    return Master(path, solved, keyed, [MasterCell(cell, key, _item(key)) for cell, key in pairs])


def _item(cell: NotebookNode) -> Item | None:
    """Build the item that a graded cell describes, without running any check."""
    if not utils.is_grade(cell) or utils.is_solution(cell) or cell.cell_type != "code":
        return None
    if not (found := code.check_call(cell.source)):
        return None
    grade_id = cell.metadata.nbgrader.grade_id
    build = ast.copy_location(
        ast.Call(ast.Name("Item", ast.Load()), found.args, found.keywords), found
    )
    before = ast.Module((code.statements(cell.source) or [])[:-1], [])
    names: dict[str, Any] = {}
    try:
        exec(compile(before, grade_id, "exec"), names)
        expression = compile(ast.fix_missing_locations(ast.Expression(build)), grade_id, "eval")
        item: Item = eval(expression, names | {"Item": Item})
        _verify(item, cell.metadata.nbgrader.points)
    except NameError as error:
        raise ValueError(f"cell {grade_id}: {error}. A check imports all that it uses.") from error
    except Exception as error:
        raise ValueError(f"cell {grade_id}: {error}") from error
    return item


def _verify(item: Item, points: float) -> None:
    """Refuse an item that would mark a right answer wrongly."""
    if not math.isclose(item.points, points):
        raise ValueError(
            f"the cell is worth {points:g} points, but its parts add up to {item.points:g}. "
            "Change `points=` in the cell, or the points in its nbgrader toolbar."
        )
    for part in item.parts:
        if isinstance(part, Choices):
            for question in part.questions:
                if question.sealed not in {seal(question.label, each) for each in part.options}:
                    raise ValueError(
                        f"no option fits the seal of {question.label!r}. "
                        f"Paste the value of linklab.seal({question.label!r}, RIGHT_OPTION)."
                    )
        else:
            _verify_function(part)


def _verify_function(part: Function) -> None:
    if not part.cases:
        raise ValueError(f"{part.name} needs at least one visible case.")
    for inputs, values in zip(part.hidden, part.hidden_values, strict=True):
        if not all(map(math.isfinite, values)):
            raise ValueError(f"the key of {part.name} gives {values} for the hidden {inputs}.")
    for case in part.cases if part.key else []:
        if not agrees(
            right := part.right_value(case.inputs), as_numbers(case.expected), part.tolerance
        ):
            raise ValueError(
                f"the key of {part.name} gives {right} for {case.inputs}, "
                f"but the visible case expects {case.expected}."
            )
