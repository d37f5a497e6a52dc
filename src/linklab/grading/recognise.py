"""Work out which of the master's cells each submitted cell is."""

from collections.abc import Sequence
from dataclasses import replace

from linklab.grading import code
from linklab.grading.master import Master, MasterCell
from linklab.grading.submitted import Cell

#: For each submitted cell, the index of the master's cell that it is, or None if it was added.
Identities = list[int | None]


def mend(cells: Sequence[Cell], master: Master) -> tuple[list[Cell], list[str]]:
    """Undo two slips of the keyboard: a cell split in a function, and an answer made text."""
    mended: list[Cell] = []
    repairs = []
    in_code = {
        name for each in cells if each.kind == "code" for name in code.attempted(each.source)
    }
    for cell in cells:
        last = mended[-1] if mended else None
        if last and last.kind == cell.kind == "code" and code.continues(last.source, cell.source):
            mended[-1] = replace(last, source=f"{last.source}\n{cell.source}")
            repairs.append("Joined a cell that was split inside a function.")
        elif (
            cell.kind != "code"
            and not cell.grade_id
            and "def " in cell.source
            and (names := code.functions(cell.source) & master.answer_names - in_code)
        ):
            mended.append(replace(cell, kind="code"))
            repairs.append(f"Ran {', '.join(sorted(names))} from a cell of text.")
        else:
            mended.append(cell)
    return mended, repairs


def recognise(cells: Sequence[Cell], master: Master) -> Identities:
    """By `grade_id`, then cell id, then unchanged text, then names defined, then position."""
    numbered = list(enumerate(master.cells))
    by_grade_id = {known.grade_id: index for index, known in numbered if known.grade_id}
    by_id = {known.released.id: index for index, known in numbered if "id" in known.released}
    texts = [known.released.source.strip() for known in master.cells]
    by_text = {text: index for index, text in enumerate(texts) if texts.count(text) == 1}

    def identify(cell: Cell) -> int | None:
        found = (
            by_grade_id.get(cell.grade_id),
            by_id.get(cell.id),
            by_text.get(cell.source.strip()),
        )
        claimed = [index for index in found if index is not None]
        # Metadata can be wrong as well as missing. What a cell holds settles a disagreement.
        fitting = [index for index in claimed if _fits(cell, master.cells[index])]
        return next(iter(fitting or claimed), None)

    identities = [identify(cell) for cell in cells]
    for index, known in numbered:
        if known.is_answer and index not in identities:
            for position in _unlabelled_answers(cells, identities, known, index):
                identities[position] = index
    return identities


def _fits(cell: Cell, known: MasterCell) -> bool:
    if cell.source.strip() == known.released.source.strip():
        return True
    return bool(known.names and known.names & code.defined(cell.source))


def _unlabelled_answers(
    cells: Sequence[Cell], identities: Identities, known: MasterCell, index: int
) -> list[int]:
    free = [
        position
        for position, cell in enumerate(cells)
        if identities[position] is None and cell.kind == known.released.cell_type
    ]
    if known.names:
        shared = {position: known.names & code.defined(cells[position].source) for position in free}
        whole = [position for position in free if shared[position] == known.names]
        return whole or [position for position in free if shared[position]]
    return [position for position in free if position and identities[position - 1] == index - 1]
