"""Run again what worked in the student's kernel, but not from top to bottom in the grader's."""

import re
from collections.abc import Mapping, Sequence

from linklab.exercises.outcome import Outcome
from linklab.grading import code
from linklab.grading.marked import Marked
from linklab.grading.sandbox.messages import Output, RunCell
from linklab.grading.sandbox.session import Session

#: A library, a file or a connection that the student may have had.
_ELSEWHERE = re.compile(r"^(ModuleNotFound|FileNotFound|Permission|urllib\.error\.URL)Error", re.M)
_TOO_EARLY = re.compile(r"^NameError", re.M)
_NO_MODULE = re.compile(r"^ModuleNotFoundError: No module named '([\w.]+)'", re.M)
_NO_NAME = re.compile(r"NameError: name '(\w+)'")


def run_again(session: Session, marked: Marked) -> dict[str, str]:
    """Returns each name that could not be imported, with the module that is missing."""
    sources: list[str] = []
    written: dict[str, str] = {}
    for index, placed in enumerate(marked.rebuilt.cells):
        if not (placed.student and placed.changed):
            continue
        answers = marked.rebuilt.master.answer_names & code.attempted(placed.run)
        error = _error(marked.outputs.get(index, []))
        if _ELSEWHERE.search(error):
            sources += code.one_by_one(placed.run)
        elif answers and _TOO_EARLY.search(error):
            sources.append(placed.run)
        # `odds_ratio = odds_ratio(0.5)` tries an answer out, and is not another attempt.
        if reused := (answers & written.keys()) - code.functions(placed.run):
            sources += [written[name] for name in sorted(reused - code.attempted(placed.fallback))]
        written |= dict.fromkeys(answers & code.functions(placed.run), placed.fallback)
    replies = session.run([RunCell(source) for source in sources])
    return {
        name: found[1]
        for source, reply in zip(sources, replies, strict=True)
        if (found := _NO_MODULE.search(_error(reply.outputs)))
        for name in code.attempted(source)
    }


def missing_module(name: str, outcome: Outcome, unimported: Mapping[str, str]) -> str | None:
    """The module for want of which the answer called `name` had this outcome, if any."""
    if outcome.kind == "undefined":
        return unimported.get(name)
    if found := _NO_NAME.match(outcome.detail):
        return unimported.get(found[1])
    return found[1] if (found := _NO_MODULE.match(outcome.detail)) else None


def _error(outputs: Sequence[Output]) -> str:
    return next((output.text for output in outputs if output.kind == "error"), "")
