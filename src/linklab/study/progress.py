"""Run a learner's labs afresh and collect their checks. The files are only read."""

import logging
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from linklab.exercises.judge import Mark
from linklab.exercises.result import METADATA_KEY, Result


@dataclass(frozen=True)
class Progress:
    """A result for each graded cell, and a sentence for each cell that went wrong."""

    results: list[Result]
    troubles: list[str]


class _Client(NotebookClient):
    """Knows which cell it has reached, and keeps nothing that a cell prints."""

    reached = 0

    def on_reaching(self, cell: NotebookNode, cell_index: int) -> None:
        self.reached = cell_index

    def output(
        self, outs: list[NotebookNode], msg: dict[str, Any], display_id: str | None, cell_index: int
    ) -> NotebookNode | None:
        if msg["msg_type"] == "stream":
            return None
        return super().output(outs, msg, display_id, cell_index)


def find_labs(folder: Path) -> list[Path]:
    """The labs in a copy of the course, or in one module's folder."""
    labs = sorted([*folder.glob("lab.ipynb"), *folder.glob("*/lab.ipynb")])
    if not labs:
        raise ValueError(f"There is no lab in {folder}. Name the folder that you work in.")
    return labs


def run_lab(path: Path, seconds_per_cell: int) -> Progress:
    """Run a lab. A cell that hangs or ends the kernel is left out, and the run begins again."""
    notebook, troubles = _read(path), []
    while True:
        for cell in notebook.cells:
            cell.outputs = []
        client = _Client(
            notebook,
            kernel_name="python3",
            timeout=seconds_per_cell,
            allow_errors=True,
            shutdown_kernel="immediate",
            resources={"metadata": {"path": path.parent}},
            log=logging.Logger("unheard", logging.CRITICAL),
        )
        client.on_cell_execute = client.on_reaching
        try:
            # As under nbgrader, explorers are not drawn.
            client.execute(
                env=os.environ | {"NBGRADER_EXECUTION": "validate"},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            break
        except CellTimeoutError:
            what = f"was still running after {seconds_per_cell} s. Look for a loop that never ends."
        except DeadKernelError:
            what = "ended the kernel."
        cell = notebook.cells[client.reached]
        troubles.append(f"{_describe(cell)} was left out: it {what}")
        cell.source = ""
    troubles += [
        f"{_describe(cell)} stopped with {output.ename}: {output.evalue[:200]}"
        for cell in notebook.cells
        for output in cell.outputs
        if output.output_type == "error"
    ]
    return Progress([_result(cell) for cell in notebook.cells if _is_check(cell)], troubles)


def _read(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(
            f"{path} cannot be read as a notebook. `linklab reset` sets it aside for a new one."
        ) from error
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return notebook


def _is_check(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("grade"))


def _result(cell: NotebookNode) -> Result:
    for output in cell.outputs:
        if fields := output.get("metadata", {}).get(METADATA_KEY):
            return Result.from_dict(fields)
    name, points = cell.metadata.nbgrader.grade_id, cell.metadata.nbgrader.points
    return Result(name, name, "", [Mark(name, points, "wrong", "Its check did not finish.")])


def _describe(cell: NotebookNode) -> str:
    if _is_check(cell):
        return f"The check of `{cell.metadata.nbgrader.grade_id}`"
    first_line = cell.source.strip().partition("\n")[0]
    return f"The cell that begins `{first_line[:60]}`"
