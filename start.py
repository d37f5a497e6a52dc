"""Set linklab up in `.venv`, then open the course or run its tests.

python start.py [JupyterLab's options]    open your copy of the course, in work/
python start.py test [pytest's options]   run the linters and every test
"""

import hashlib
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

# This file keeps to syntax that an old Python can read, so that it gets as far as this message.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"linklab needs Python 3.11 or later, and this is {sys.version.split()[0]}. "
        "Install a newer one from https://www.python.org/downloads/ and run start.py with that."
    )

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = str(BIN / ("python.exe" if WINDOWS else "python"))
#: Where the environment was built, and which installs have run to their end.
RECORD = VENV / "linklab.json"

TO_STUDY = "."
TO_TEST = ".[test,hub]"
LIBRARY_TESTS = r"site-packages.*[/\\]tests[/\\]"
CHECKS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
PYTEST = ["pytest", "-n", "auto", "--dist", "loadfile"]


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    # Tests and notebooks call `nbgrader` and `python` by name.
    os.environ["PATH"] = os.pathsep.join([str(BIN), *os.get_exec_path()])
    if arguments[:1] == ["test"]:
        install(TO_TEST)
        return test(arguments[1:])
    install(TO_STUDY)
    return hand_over([PYTHON, "-m", "linklab", "start", str(ROOT / "work"), *arguments])


def install(target: str) -> None:
    """Install `target`, unless that was done, to the end, with the present requirements."""
    requirements = b"".join(
        (ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")
    )
    digest = hashlib.sha256(requirements).hexdigest()
    record = read_record()
    # An environment does not survive a move, nor the removal of the Python that built it.
    if record.get("folder") != str(ROOT) or not Path(PYTHON).exists():
        build_environment()
        record = {"folder": str(ROOT)}
    if record.get(target) == digest:
        return
    record = {key: value for key, value in record.items() if key == "folder" or value == digest}
    RECORD.write_text(json.dumps(record))
    print("Installing linklab and its libraries. This takes a few minutes, once.", flush=True)
    # Wheels only: a learner's machine has no compiler, and an older wheel is better than none.
    pip = [PYTHON, "-m", "pip", "install", "--only-binary=:all:", "--constraint=constraints.txt"]
    if subprocess.call([*pip, "--no-compile", "--editable", target], cwd=ROOT):
        sys.exit(
            "The installation did not finish; pip's reason is above. This step needs the "
            "network. Run the same command again, and it will carry on."
        )
    # pip would compile on one core, and the libraries' own tests too.
    subprocess.call([PYTHON, "-m", "compileall", "-qq", "-j0", "-x", LIBRARY_TESTS, str(VENV)])
    RECORD.write_text(json.dumps({**record, TO_STUDY: digest, target: digest}))


def read_record() -> dict[str, str]:
    try:
        return dict(json.loads(RECORD.read_bytes()))
    except (OSError, ValueError):
        return {}


def build_environment() -> None:
    if importlib.util.find_spec("ensurepip") is None:
        sys.exit(
            "This Python cannot build a virtual environment. On Debian and Ubuntu, run "
            f"`sudo apt install python3.{sys.version_info.minor}-venv`, then try again."
        )
    # Run from inside the environment, clearing it would remove the Python that is running.
    inside = Path(sys.prefix).resolve() == VENV.resolve()
    print(f"Building {VENV}", flush=True)
    venv.create(VENV, clear=not inside, symlinks=not WINDOWS, with_pip=True)


def test(pytest_arguments: list[str]) -> int:
    """Run every check, even after one has failed, and name those that did."""
    failed = []
    for name, *options in [*CHECKS, PYTEST + pytest_arguments]:
        command = " ".join([name, *options])
        print(f"\n$ {command}", flush=True)
        # Windows would look beside the Python that is running before it looked on PATH.
        if subprocess.call([shutil.which(name) or name, *options], cwd=ROOT):
            failed.append(command)
    print(f"\nFailed: {'; '.join(failed)}" if failed else "\nEvery check passed.")
    return 1 if failed else 0


def hand_over(command: list[str]) -> int:
    """Become `command`, so that Ctrl+C is JupyterLab's to answer. Windows can only wait for it."""
    if not WINDOWS:
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command again to carry on.")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"start.py: {error}")
