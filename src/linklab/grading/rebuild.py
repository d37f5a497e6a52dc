"""Lay a student's answers and added cells into a clean copy of the master."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nbformat import from_dict
from nbgrader.utils import compute_checksum

from linklab.grading import code
from linklab.grading.master import Master, MasterCell
from linklab.grading.recognise import Identities, mend, recognise
from linklab.grading.submitted import Cell


@dataclass(frozen=True)
class Placed:
    """A cell of the rebuilt notebook: the master's, the student's, or theirs in its place."""

    master: MasterCell | None
    student: Cell | None
    #: The code to run, and what to keep of it if it has to be stopped.
    run: str = ""
    fallback: str = ""

    @property
    def source(self) -> str:
        if self.student:
            return self.student.source
        return str(self.master.released.source) if self.master else ""

    @property
    def kind(self) -> str:
        if self.master:
            return str(self.master.released.cell_type)
        return self.student.kind if self.student else ""

    @property
    def changed(self) -> bool:
        return not self.master or self.source.strip() != self.master.released.source.strip()


@dataclass(frozen=True)
class Rebuilt:
    master: Master
    cells: list[Placed]
    repairs: list[str]
    #: The share of the master's cells that the submitted notebook had.
    likeness: float
    #: Whether anything was written towards an answer.
    answered: bool

    @property
    def work(self) -> list[str]:
        """The student's answers, and their other cells that define something."""
        return [
            placed.source.strip()
            for placed in self.cells
            if placed.changed
            and placed.source.strip()
            and ((placed.master and placed.master.is_answer) or code.binds(placed.run))
        ]


def rebuild(cells: Sequence[Cell], master: Master) -> Rebuilt:
    cells, repairs = mend(cells, master)
    identities = recognise(cells, master)
    copies: dict[int, list[Cell]] = defaultdict(list)
    for cell, index in zip(cells, identities, strict=True):
        if index is not None:
            copies[index].append(cell)
    chosen = {index: _choose(found, master.cells[index]) for index, found in copies.items()}
    repairs += _describe_damage(master, copies, identities)
    before, after = _place_others(cells, identities, master, chosen, repairs)

    placed = [Placed(None, cell) for cell in after[-1]]
    for index, known in enumerate(master.cells):
        own = chosen.get(index) if _is_editable(known) else None
        placed += [Placed(None, cell) for cell in before[index]]
        placed.append(Placed(known, own))
        placed += [Placed(None, cell) for cell in after[index]]

    written = [each for each in placed if each.kind == "code" and each.student and each.changed]
    attempted = master.answer_names & {n for each in written for n in code.attempted(each.source)}
    answered = bool(attempted) or any(
        each.changed and each.master and each.master.is_answer and not each.master.names
        for each in placed
    )
    runnable = [_with_code(each, attempted) for each in placed]
    likeness = len(copies) / len(master.cells)
    return Rebuilt(master, runnable, list(dict.fromkeys(repairs)), likeness, answered)


def _is_editable(known: MasterCell) -> bool:
    return known.is_answer or (known.is_code and not known.is_locked)


def _attempts(cell: Cell, known: MasterCell) -> bool:
    if known.names:
        return bool(known.names & code.attempted(cell.source))
    return bool(cell.source.strip() not in ("", known.released.source.strip()))


def _choose(copies: list[Cell], known: MasterCell) -> Cell:
    """The last attempted copy."""
    if len(copies) == 1 or not _is_editable(known):
        return copies[0]
    return next((cell for cell in reversed(copies) if _attempts(cell, known)), copies[0])


def _place_others(
    cells: Sequence[Cell],
    identities: Identities,
    master: Master,
    chosen: dict[int, Cell],
    repairs: list[str],
) -> tuple[dict[int, list[Cell]], dict[int, list[Cell]]]:
    """The student's other cells, by the master's cell that they go before or after."""
    before: dict[int, list[Cell]] = defaultdict(list)
    after: dict[int, list[Cell]] = defaultdict(list)
    unanswered = {
        name: index
        for index, known in enumerate(master.cells)
        if known.names
        for name in known.names - code.attempted(chosen[index].source if index in chosen else "")
    }
    # Nothing goes above the set-up cell, whose imports it may need.
    first_code = next((index for index, known in enumerate(master.cells) if known.is_code), 0)
    floor = first_code if master.cells[first_code].is_locked else -1
    anchor = -1
    for cell, index in zip(cells, identities, strict=True):
        if index is not None:
            known, anchor = master.cells[index], index
            if not _is_editable(known):
                cell = _salvage(cell, known)
            elif cell is chosen[index] or cell.source == chosen[index].source:
                continue
            elif _attempts(cell, known):
                before[index].append(replace(cell, kind=known.released.cell_type))
                continue
        if not cell.source.strip():
            continue
        if cell.kind != "code":
            after[anchor].append(cell)
        elif supplied := sorted(code.attempted(cell.source) & unanswered.keys()):
            repairs.append(f"Took {', '.join(supplied)} from outside its answer cell.")
            after[max(min(unanswered[name] for name in supplied), floor)].append(cell)
        else:
            after[max(anchor, floor)].append(cell)
    return before, after


def _salvage(cell: Cell, known: MasterCell) -> Cell:
    """A locked cell is never run as submitted, but what was typed into it is kept as added."""
    if not _is_edited(cell, known) or cell.kind != "code":
        return Cell("code", "")
    return Cell("code", code.additions(cell.source, known.released.source))


def _is_edited(cell: Cell, known: MasterCell) -> bool:
    """A cell that differs only because the instructor has since changed the master is not."""
    if cell.source.strip() == known.released.source.strip():
        return False
    node = {"source": cell.source, "cell_type": cell.kind, "metadata": {"nbgrader": cell.claims}}
    try:
        return bool(compute_checksum(from_dict(node)) != cell.claims["checksum"])
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        return True


def _describe_damage(
    master: Master, copies: dict[int, list[Cell]], identities: Identities
) -> list[str]:
    damage: dict[str, list[str]] = defaultdict(list)
    for index, known in enumerate(master.cells):
        if not known.grade_id:
            continue
        found = copies.get(index, [])
        faults = {
            "Restored missing cells": not found,
            "Took the last attempt among duplicated cells": len(found) > 1,
            "Restored the metadata or type of cells": any(
                (cell.grade_id, cell.kind) != (known.grade_id, known.released.cell_type)
                or any(
                    cell.claims.get(flag) != known.released.metadata.nbgrader.get(flag)
                    for flag in ("grade", "solution", "locked")
                )
                for cell in found
            ),
            "Restored edited cells": known.is_locked and any(_is_edited(c, known) for c in found),
        }
        for fault in filter(faults.get, faults):
            damage[fault].append(known.grade_id)
    repairs = [f"{fault}: {', '.join(names)}." for fault, names in damage.items()]
    order = list(dict.fromkeys(i for i in identities if i is not None and master.cells[i].grade_id))
    return repairs + ["Put the cells back in order."] * (order != sorted(order))


def _with_code(placed: Placed, attempted: set[str]) -> Placed:
    if placed.kind != "code" or (placed.master and placed.master.item):
        return placed
    run = code.runnable(placed.source, attempted)
    return replace(placed, run=run, fallback=code.definitions_only(run))
