"""Mark a rebuilt notebook: the cells run in a confined fork, and the judge runs here."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from linklab.exercises.judge import Mark, judge
from linklab.exercises.outcome import Inputs, Outcome
from linklab.exercises.result import Result
from linklab.grading import code
from linklab.grading.again import missing_module, run_again
from linklab.grading.marked import Marked, last_value, score_test
from linklab.grading.master import Master
from linklab.grading.rebuild import Rebuilt
from linklab.grading.sandbox.messages import CallFunction, Output, Remember, Reply, RunCell, Step
from linklab.grading.sandbox.process import WarmProcess
from linklab.grading.sandbox.session import OverBudget, Session
from linklab.grading.settings import Linklab
from linklab.grading.submitted import Held

#: The moment after the last cell. No `grade_id` is empty.
_END = ""


class ConfinedMarker:
    def __init__(
        self, warm: WarmProcess, settings: Linklab, master: Master, files: Mapping[str, Path]
    ) -> None:
        self._warm, self._settings = warm, settings
        self._tests = [cell for cell in master.cells if cell.is_test and not cell.item]
        self._endings = {
            cell.grade_id: code.last_expression(cell.keyed.source) for cell in self._tests
        }
        self._with_solution: dict[str, object] = {}
        if self._tests:
            cells = [cell for cell in master.solved.cells if cell.cell_type == "code"]
            with self._session(files) as session:
                replies = session.run([RunCell(_unless_check(cell.source)) for cell in cells])
            for cell, reply in zip(cells, replies, strict=True):
                grade_id = cell.metadata.get("nbgrader", {}).get("grade_id")
                self._with_solution[grade_id] = last_value(reply.outputs)

    def mark(self, rebuilt: Rebuilt, files: Mapping[str, Path]) -> Marked:
        marked = Marked(rebuilt)
        try:
            with self._session(files) as session:
                marked.outputs = _run_cells(session, rebuilt, hidden_tests=False)
                _mark_items(session, marked)
            self._mark_tests(marked, files)
        except OverBudget as excess:
            raise Held(f"The notebook was stopped: {excess}.") from None
        return marked

    def _session(self, files: Mapping[str, Path]) -> Session:
        return Session(self._warm, files, self._settings.cell_seconds, self._settings.memory_mb)

    def _mark_tests(self, marked: Marked, files: Mapping[str, Path]) -> None:
        """Hidden asserts get a run of their own, of which nothing is kept but the marks."""
        outputs = marked.outputs
        if any(cell.keyed.source != cell.released.source for cell in self._tests):
            with self._session(files) as session:
                outputs = _run_cells(session, marked.rebuilt, hidden_tests=True)
        for index, placed in enumerate(marked.rebuilt.cells):
            if (test := placed.master) and test.is_test and not test.item:
                name = test.grade_id
                score = marked.scores[name] = score_test(
                    outputs.get(index, []),
                    test.points,
                    self._endings[name],
                    self._with_solution.get(name),
                )
                shown = marked.outputs.get(index, [])
                if score < test.points and not any(output.kind == "error" for output in shown):
                    note = f"With any hidden tests, this cell earns {score:g} of {test.points:g}."
                    marked.outputs[index] = [*shown, Output("stdout", note)]


def _unless_check(source: str) -> str:
    """Even the instructor's own run is kept from an item's key."""
    return "" if code.check_call(source) else source


def _run_cells(
    session: Session, rebuilt: Rebuilt, hidden_tests: bool
) -> dict[int, Sequence[Output]]:
    steps: dict[int, Step] = {}
    for index, placed in enumerate(rebuilt.cells):
        known = placed.master
        if known and known.item:
            steps[index] = Remember(known.grade_id)
        elif known and known.is_test and hidden_tests:
            steps[index] = RunCell(known.keyed.source)
        elif placed.run.strip():
            steps[index] = RunCell(placed.run, placed.fallback)
    replies = session.run(list(steps.values()))
    return {
        index: [Output("error", f"Stopped: {reply.stopped}.")] if reply.stopped else reply.outputs
        for index, reply in zip(steps, replies, strict=True)
    }


def _mark_items(session: Session, marked: Marked) -> None:
    """Hidden inputs are sent last, when all that the student will be shown has been collected."""
    items = {cell.grade_id: cell.item for cell in marked.rebuilt.master.cells if cell.item}
    parts = [(grade_id, part) for grade_id, item in items.items() for part in item.parts]
    moments = [grade_id for grade_id, _ in parts]

    def ask(
        chosen: Sequence[int], *, at_end: bool = False, hidden: bool = False
    ) -> dict[int, Reply]:
        calls = []
        for index in chosen:
            part = parts[index][1]
            inputs = _plain(part.hidden if hidden else part.visible)
            calls.append(CallFunction(_END if at_end else moments[index], part.name, inputs))
        return dict(zip(chosen, session.run(calls), strict=True))

    def visible_marks(index: int, reply: Reply) -> list[Mark]:
        part = parts[index][1]
        return judge(part, _outcomes(reply, part.visible), None)

    unimported = run_again(session, marked)
    session.run([Remember(_END)])
    visible = ask(range(len(parts)))
    marks = {index: visible_marks(index, reply) for index, reply in visible.items()}

    # A student runs cells in any order, so what their answer needs may lie below its check.
    failed = [
        index for index in marks if not _all_right(marks[index]) and not visible[index].stopped
    ]
    unjudged = set()
    for index, reply in ask(failed, at_end=True).items():
        (grade_id, part), later = parts[index], visible_marks(index, reply)
        if _earned(later) > _earned(marks[index]):
            visible[index], marks[index], moments[index] = reply, later, _END
            marked.repairs.append(f"Ran cells out of order, or past an error, for {part.name}.")
        elif reply.outcomes and (
            module := missing_module(part.name, reply.outcomes[0], unimported)
        ):
            unjudged.add(grade_id)
            marked.repairs.append(f"{part.name} needs {module}, which the grader does not have.")

    passed = [index for index in marks if _all_right(marks[index]) and parts[index][1].hidden]
    for index, reply in ask(passed, hidden=True).items():
        part = parts[index][1]
        marks[index] = judge(part, visible[index].outcomes, _outcomes(reply, part.hidden))

    for grade_id, item in items.items():
        own = [mark for index in marks if parts[index][0] == grade_id for mark in marks[index]]
        result = marked.results[grade_id] = Result(item.name, item.title, item.reread, own)
        if grade_id not in unjudged:
            marked.scores[grade_id] = result.earned


def _plain(calls: Sequence[Inputs]) -> list[dict[str, object]]:
    return [{name: np.asarray(value).tolist() for name, value in each.items()} for each in calls]


def _outcomes(reply: Reply, calls: Sequence[Inputs]) -> list[Outcome]:
    return (
        [Outcome("error", detail=reply.stopped)] * len(calls) if reply.stopped else reply.outcomes
    )


def _all_right(marks: Sequence[Mark]) -> bool:
    return all(mark.verdict == "right" for mark in marks)


def _earned(marks: Sequence[Mark]) -> float:
    return sum(mark.earned for mark in marks)
