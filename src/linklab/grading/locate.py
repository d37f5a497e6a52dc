"""Find, among a submission's files, the one notebook that answers a master."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from linklab.grading import code
from linklab.grading.master import Master
from linklab.grading.rebuild import Rebuilt, rebuild
from linklab.grading.submitted import Cell, Held, read_cells

MAX_NOTEBOOKS = 30
#: A notebook with this share of the master's cells is a copy of it, not a scratch pad.
COPY_LIKENESS = 0.3


def is_notebook(name: str) -> bool:
    """Browsers and mail programs add endings: `lab.ipynb.json`, `LAB.IPYNB.txt`."""
    file = PurePosixPath(name).name
    return ".ipynb" in file.lower() and not file.startswith("._")


def locate(files: Mapping[str, Path], master: Master, siblings: Collection[str]) -> Rebuilt:
    """The rebuilt answer. `siblings` names the assignment's other notebooks, such as lessons."""
    expected = master.path.name
    names = [n for n in files if is_notebook(n) and PurePosixPath(n).name not in siblings]
    if len(names) > MAX_NOTEBOOKS:
        raise Held(f"It holds more than {MAX_NOTEBOOKS} notebooks.")
    found: dict[str, Rebuilt] = {}
    faults: dict[str, str] = {}
    for name in sorted(names, key=lambda name: name != expected):
        try:
            cells = read_cells(files[name], name)
        except Held as fault:
            faults[name] = str(fault)
            continue
        if _is_source(cells, master):
            raise Held(f"{name} is the instructor's source notebook, with the key in it.")
        rebuilt = rebuild(cells, master)
        if rebuilt.likeness >= COPY_LIKENESS or (rebuilt.answered and _is_retyped(cells, master)):
            found[name] = rebuilt
        elif name == expected or rebuilt.answered or any(cell.grade_id for cell in cells):
            faults[name] = (
                f"{name} is not this assignment's notebook: it may be another lab or a lesson."
            )

    answered = {name: each for name, each in found.items() if each.answered}
    copies = {name: each for name, each in answered.items() if each.likeness >= COPY_LIKENESS}
    candidates = copies or answered or found
    if expected in faults or (faults and not answered):
        raise Held(" ".join(faults.values()))
    if not candidates:
        raise Held(f"None of its files is {expected} or a copy of it.")
    name, rebuilt = next(iter(candidates.items()))
    if answered and any(other.work != rebuilt.work for other in candidates.values()):
        raise Held(
            f"It holds differently answered copies: {', '.join(candidates)}. "
            "Keep the one that should count, and grade again."
        )
    notes = [f"Graded {name} as {expected}."] * (name != expected)
    notes += [f"Left aside: {fault}" for fault in faults.values()]
    return replace(rebuilt, repairs=notes + rebuilt.repairs)


def _is_retyped(cells: list[Cell], master: Master) -> bool:
    """It has most of the answers, or little else. A lesson may use a name or two by chance."""
    shared = [master.answer_names & code.defined(c.source) for c in cells if c.kind == "code"]
    names = set().union(*shared)
    return 2 * len(names) >= len(master.answer_names) or 2 * sum(map(bool, shared)) >= len(shared)


def _is_source(cells: list[Cell], master: Master) -> bool:
    has_hidden_tests = any(cell.keyed.source != cell.released.source for cell in master.cells)
    marker = "BEGIN HIDDEN TESTS" if has_hidden_tests else "BEGIN SOLUTION"
    return any(marker in cell.source for cell in cells)
