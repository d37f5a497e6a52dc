"""Find and run the course's notebooks."""

import functools
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "source"
RELEASE = ROOT / "release"
MODULES = sorted(path.parent.name for path in SOURCE.glob("*/lab.ipynb"))

# Set inside the kernel, so that only the notebook's own warnings count, and its own connections.
STRICT = """
import sys as _sys, warnings as _warnings
_warnings.simplefilter("error")
def _offline(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise OSError("a notebook must not use the network")
_sys.addaudithook(_offline)
"""


def read(path):
    return nbformat.read(path, as_version=4)


def execute(notebook, folder):
    """Run a notebook in a real kernel. An error, a warning or anything on stderr fails."""
    notebook.cells.insert(0, nbformat.v4.new_code_cell(STRICT))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    del notebook.cells[0]
    stderr = [output.text for output in outputs(notebook) if output.get("name") == "stderr"]
    assert not stderr
    return notebook


@functools.cache
def run(path):
    """The executed notebook, away from the repository as a fetched one is."""
    with tempfile.TemporaryDirectory() as folder:
        return execute(read(path), folder)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed(notebook):
    """All the text that a run showed, except the explorers' descriptions."""
    return "\n".join(
        output.get("text") or output.data.get("text/markdown") or output.data.get("text/plain", "")
        for output in outputs(notebook)
        if "image/png" not in output.get("data", {})
    )
