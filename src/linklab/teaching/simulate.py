"""A seeded class of distinct submissions to any module, for the demonstration and for benchmarks.

Right answers are read from `source/`. A mistaken function returns the value that the lab's check
lists for that mistake, so nothing here knows any lab.
"""

import ast
import json
import random
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory

from linklab.exercises import Choices, Function, seal
from linklab.exercises.item import Part
from linklab.grading import code
from linklab.grading.folders import TIMESTAMP, Folders
from linklab.grading.master import Master, load_masters

#: In UTC. Every simulated submission comes before it, unless it is one of the late ones.
DUE = datetime(2027, 3, 1, 17)
#: In a messy class, every third student meets the next of these.
MISHAPS = ("late", "truncated", "missing", "renamed", "stripped", "late", "missing", "duplicated")
_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


@dataclass
class Simulated:
    id: str
    #: One of `MISHAPS`, or empty.
    mishap: str = ""
    #: By function: the points that the answer was written to earn.
    points: dict[str, float] = field(default_factory=dict)
    #: How many of the answers make a mistake that the lab knows.
    known_mistakes: int = 0


def simulate_class(
    root: Path, assignment: str, size: int, *, seed: int = 0, messy: bool = False
) -> list[Simulated]:
    """Write the graded notebooks of `size` students to `root/submitted`, which must not have them.

    It reads only `source/` and `release/`: no configuration and no gradebook.
    """
    coursedir = CourseDirectory(root=str(root.absolute()))
    if not (masters := load_masters(coursedir, assignment)):
        raise ValueError(f"{root / 'source' / assignment} has no graded notebook.")
    released = [(root / "release" / assignment / each.path.name).read_bytes() for each in masters]
    students = []
    for number in range(1, size + 1):
        mishap = MISHAPS[(number // 3 - 1) % len(MISHAPS)] if messy and number % 3 == 0 else ""
        students.append(student := Simulated(f"student-{number:03}", mishap))
        if mishap == "missing":
            continue
        chance = random.Random(f"{seed} {number}")
        folder = Folders(coursedir, assignment).submitted(student.id)
        folder.mkdir(parents=True)
        hours = timedelta(seconds=chance.randrange(600, 200_000))
        moment = DUE + hours if mishap == "late" else DUE - hours
        (folder / TIMESTAMP).write_text(f"{moment:%Y-%m-%d %H:%M:%S.%f} UTC")
        for master, blank in zip(masters, released, strict=True):
            notebook = json.loads(blank)
            _Sitting(student, master, chance, seed).answer(notebook["cells"])
            _hand_in(notebook, folder / master.path.name, mishap)
    return students


class _Sitting:
    def __init__(
        self, student: Simulated, master: Master, chance: random.Random, seed: int
    ) -> None:
        self.student, self.chance, self.seed = student, chance, seed
        self.weakness = chance.betavariate(1.5, 3)
        self.parts = {
            part.name: part for cell in master.cells if cell.item for part in cell.item.parts
        }
        self.models = {
            _label(cell)["grade_id"]: _MARKER.sub("", cell.source).rstrip()
            for cell in master.solved.cells
            if _label(cell).get("solution")
        }

    def answer(self, cells: list[dict[str, Any]]) -> None:
        for cell in [cell for cell in cells if _label(cell).get("solution")]:
            model = self.models[_label(cell)["grade_id"]]
            if self.chance.random() < self.weakness / 7:
                continue
            if cell["cell_type"] != "code":
                cell["source"] = model
                continue
            cell["source"] = f"# Simulated work of {self.student.id}\n{self._attempt(model)}"
            if self.chance.random() < 0.2:
                trial = f"print(sum(range({self.chance.randrange(5, 500)})))"
                cells.insert(cells.index(cell) + 1, self._scratch(trial))

    def _attempt(self, model: str) -> str:
        lines = model.split("\n")
        # From the last function up, so that the line numbers above stay true.
        for node in reversed(code.statements(model) or []):
            if isinstance(node, ast.FunctionDef) and node.name in self.parts:
                if (value := self._slip(self.parts[node.name])) is None:
                    continue
                body = f"    return {value!r}  # what a simulated mistake gives"
                lines[node.body[0].lineno - 1 : node.end_lineno] = [body]
        return "\n".join(lines)

    def _slip(self, part: Part) -> object:
        """The wrong value that this student returns, or None if they get it right."""
        difficulty = random.Random(f"{self.seed} {part.name}").uniform(0.1, 1.4)
        is_right = self.chance.random() > self.weakness * difficulty
        self.student.points[part.name] = part.points * is_right
        if is_right:
            return None
        return self._wrong_value(part) if isinstance(part, Function) else self._wrong_choice(part)

    def _wrong_value(self, part: Function) -> object:
        known = [value for case in part.cases for value in case.mistakes]
        if not known or self.chance.random() < 0.15:
            return -999.0
        self.student.known_mistakes += 1
        return self._favourite(known)

    def _wrong_choice(self, part: Choices) -> dict[str, str]:
        choices = {
            question.label: option
            for question in part.questions
            for option in part.options
            if seal(question.label, option) == question.sealed
        }
        question = self._favourite(list(part.questions))
        others = [option for option in part.options if option != choices[question.label]]
        self.student.points[part.name] = part.points - question.points
        self.student.known_mistakes += 1
        return choices | {question.label: self._favourite(others)}

    def _favourite(self, options: list[Any]) -> Any:
        """As in a real class, a few mistakes are far commoner than the rest."""
        return self.chance.choices(options, [0.4**rank for rank in range(len(options))])[0]

    def _scratch(self, source: str) -> dict[str, Any]:
        cell = {"cell_type": "code", "id": self.chance.randbytes(4).hex(), "metadata": {}}
        return cell | {"source": source, "outputs": [], "execution_count": None}


def _label(cell: Mapping[str, Any]) -> Mapping[str, Any]:
    return dict(cell["metadata"].get("nbgrader", {}))


def _hand_in(notebook: dict[str, Any], path: Path, mishap: str) -> None:
    cells = notebook["cells"]
    if mishap == "renamed":
        path = path.with_stem(f"{path.stem} (1)")
    elif mishap == "stripped":
        notebook["cells"] = [cell | {"metadata": {}} for cell in cells]
    elif mishap == "duplicated":
        answer = next(cell for cell in cells if _label(cell).get("solution"))
        cells.insert(cells.index(answer), answer | {"id": "pasted"})
    text = json.dumps(notebook, indent=1)
    path.write_text(text[: len(text) // 2] if mishap == "truncated" else text)
