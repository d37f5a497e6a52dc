"""A student's kernel: Run All against importing the notebook's libraries, and its memory."""

import ast
import contextlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil
from jupyter_client.manager import start_new_kernel
from support.course import answered, grade_id, load, weights
from support.notebooks import MODULES, RELEASE

COLUMNS = ("Notebook", "Imports", "Run All", "Ratio", "Memory", "Then")
REPEATS = 3
#: linklab imports these on first use, so a lesson's own import lines need not name them.
_LOADED_FOR_A_LESSON = "import ipywidgets, matplotlib.figure, statsmodels.formula.api"

_MOVE_SLIDERS = """import gc, ipywidgets
_sliders = [each for each in gc.get_objects() if type(each) is ipywidgets.FloatSlider]
for _move in range({moves}):
    _slider = _sliders[_move % len(_sliders)]
    _slider.value = _slider.min + (_slider.max - _slider.min) * (_move * 0.618 % 1)
"""
#: Takes cells, runs them, and returns the seconds taken and the kernel's memory in MB.
Run = Callable[[list[str]], tuple[float, float]]


def rows() -> Iterator[tuple[str, ...]]:
    for module in MODULES:
        for path in sorted((RELEASE / module).glob("0[1-9]*.ipynb")):
            if cells := _code(load(path)):
                yield _lesson(path, cells)
        yield _checks(module)


def _lesson(path: Path, cells: list[str]) -> tuple[str, ...]:
    statements = [node for cell in cells for node in ast.parse(cell).body]
    imports = [ast.unparse(n) for n in statements if isinstance(n, ast.Import | ast.ImportFrom)]
    imports.append(_LOADED_FOR_A_LESSON)
    importing, running = [], []
    for _ in range(REPEATS):
        with _kernel() as run:
            importing.append(run(imports)[0])
        with _kernel() as run:
            seconds, memory = run(cells)
            running.append(seconds)
    base, whole = statistics.median(importing), statistics.median(running)
    times = (f"{base:.2f} s", f"{whole:.2f} s", f"{whole / base:.2f}")
    return f"`{path.stem}`", *times, f"{memory:.0f} MB", _growth(cells)


def _growth(cells: list[str]) -> str:
    if not any(cell.startswith("explore.") for cell in cells):
        return ""
    with _kernel() as run:
        before = run([*cells, _MOVE_SLIDERS.format(moves=300)])[1]
        after = run([_MOVE_SLIDERS.format(moves=1000)])[1]
    return f"{after - before:+.1f} MB over 1,000 moves"


def _checks(module: str) -> tuple[str, ...]:
    times = []
    with _kernel() as run:
        for cell in answered(module)["cells"]:
            if cell["cell_type"] == "code":
                seconds, memory = run([cell["source"]])
                times += [1000 * seconds] * (grade_id(cell) in weights(module))
    checks = f"a check takes {statistics.median(times):.0f} ms, at most {max(times):.0f} ms"
    return f"`{module}/lab`", "", "", "", f"{memory:.0f} MB", checks


def _code(notebook: dict) -> list[str]:
    return [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]


@contextlib.contextmanager
def _kernel() -> Iterator[Run]:
    with tempfile.TemporaryDirectory() as folder:
        manager, client = start_new_kernel(cwd=folder, stderr=subprocess.DEVNULL)
        process = psutil.Process(manager.provisioner.pid)

        def run(cells: list[str]) -> tuple[float, float]:
            start = time.perf_counter()
            for cell in cells:
                reply = client.execute_interactive(cell, output_hook=lambda _message: None)
                assert reply["content"]["status"] == "ok", reply["content"]
            return time.perf_counter() - start, process.memory_info().rss / 1e6

        try:
            run(["pass"])
            yield run
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
