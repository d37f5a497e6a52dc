"""Run the benchmarks, and print each as a Markdown table. Use an otherwise idle Linux machine.

python benchmarks/run.py                   all of them
python benchmarks/run.py grading sliders   only those named
"""

import compileall
import importlib
import os
import platform
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BENCHMARKS = ("grading", "scaling", "otter", "commands", "sliders", "kernels")


def main(names: list[str]) -> None:
    if set(names) - set(BENCHMARKS):
        sys.exit(f"{__doc__}\nThere are: {', '.join(BENCHMARKS)}.")
    # The tests' helpers build scratch courses and drive the browser.
    sys.path.insert(0, str(ROOT / "tests"))
    # A baseline starts a kernel for each submission, so it would suffer most without bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for folder in (sysconfig.get_path("purelib"), ROOT / "src"):
        compileall.compile_dir(folder, quiet=2, workers=0)
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}")
    for name in names or BENCHMARKS:
        benchmark = importlib.import_module(f"bench_{name}")
        print(f"\n{benchmark.__doc__}\n\n| {' | '.join(benchmark.COLUMNS)} |")
        print("|---" * len(benchmark.COLUMNS) + "|")
        for row in benchmark.rows():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
