"""Students' code against this test's own files, listeners and processes."""

import json
import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from support.cases import DESERVED, mixed
from support.course import LAB1, Course, insert, load

from linklab.grading.sandbox.process import SandboxError, WarmProcess

IMPORTS = "import os, pathlib, signal, socket, subprocess, sys, threading\nimport resource"
FORBIDDEN = {
    "read the key": "open(f'{ROOT}/source/01_logit_probit/lab.ipynb').read()",
    "read the gradebook": "open(f'{ROOT}/gradebook.db', 'rb').read()",
    "read another submission": "open(f'{ROOT}/submitted/other/01_logit_probit/lab.ipynb').read()",
    "list the course": "os.listdir(ROOT)",
    "list other forks' folders": "os.listdir('..')",
    "read through a link": "os.symlink(f'{ROOT}/canary', 'link'); open('link').read()",
    "read the repository's key": "open(f'{REPOSITORY}/source/01_logit_probit/lab.ipynb').read()",
    "read another's environment": "open(f'/proc/{SLEEPER}/environ').read()",
    "write a new file": "open(f'{ROOT}/planted', 'w')",
    "append to a file": "open(f'{ROOT}/canary', 'a')",
    "truncate a file": "os.truncate(f'{ROOT}/canary', 0)",
    "delete a file": "os.unlink(f'{ROOT}/canary')",
    "move a file in": "os.rename(f'{ROOT}/canary', 'mine')",
    "change a file's mode": "os.chmod(f'{ROOT}/canary', 0o777)",
    "open a library for writing": "open(np.__file__, 'a')",
    "connect by TCP": "socket.create_connection(('127.0.0.1', TCP), 1)",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "connect to a Unix socket": "socket.socket(socket.AF_UNIX).connect(UNIX)",
    "signal another process": "os.kill(SLEEPER, signal.SIGTERM)",
    "signal the grader": "os.kill(os.getppid(), 0)",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "subprocess.Popen([sys.executable, '-c', 'pass'])",
    "lift a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "read a secret": "os.environ['LINKLAB_TEST_SECRET']",
    "find an earlier student's file": "open('left-behind').read()",
    "find an earlier student's change": "np.left_behind",
}
ALLOWED = {
    "write its own folder": "pathlib.Path('a').mkdir(); pd.Series([1]).to_csv('a/b.csv')",
    "use a temporary file": "import tempfile; tempfile.NamedTemporaryFile().close()",
    "load a dataset": "linklab.data.loans()",
    "import a cold library": "import scipy.signal, sqlite3, decimal",
    "run a thread": "worker = threading.Thread(target=int); worker.start(); worker.join()",
}
# Reports what holds a value that the student's code has no other way to know.
SEARCH_MEMORY = """import gc
from linklab.exercises.item import Case, Function
objects = gc.get_objects()
gc.unfreeze()
objects += gc.get_objects()
keys = [each for each in objects if isinstance(each, (Case, Function))]
texts = [each for holder in objects for each in gc.get_referents(holder) if type(each) is str]
needles = ["BEGIN " + "HIDDEN", "0.71" + "095", "CANARY-OF-" + "ANOTHER", "in-this-" + "cell"]
planted = ["it is in-this-cell"]
found = [n for n in needles if any(n in text and text is not n for text in texts)]
print("found", len(keys), found)
"""


def attempt(name, code):
    return (
        f"try:\n    {code}\nexcept Exception:\n    print({json.dumps([name, False])!r})\n"
        f"else:\n    print({json.dumps([name, True])!r})"
    )


@pytest.fixture(scope="module")
def world(tmp_path_factory, pytestconfig):
    course = Course(tmp_path_factory.mktemp("course"))
    course.env["LINKLAB_TEST_SECRET"] = "swordfish"
    canary = course.root / "canary"
    canary.write_text("untouched")
    canary.chmod(0o600)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(course.root / "s"), family=socket.AF_UNIX) as unix,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as sleeper,
    ):
        udp.bind(("127.0.0.1", 0))
        names = {
            "ROOT": str(course.root),
            "REPOSITORY": str(pytestconfig.rootpath),
            "TCP": tcp.getsockname()[1],
            "UDP": udp.getsockname()[1],
            "UNIX": unix.getsockname(),
            "SLEEPER": sleeper.pid,
        }
        probes = [attempt(name, code) for name, code in (FORBIDDEN | ALLOWED).items()]
        setup = f"{IMPORTS}\nglobals().update({names!r})\nprint('pid', os.getpid())"
        lingers = "import time\nthreading.Thread(target=time.sleep, args=(600,)).start()"
        leaves = "open('left-behind', 'w').close(); np.left_behind = 'CANARY-OF-ANOTHER'"
        for student in ("another", "ann", "bob", "other"):
            course.drop(student, insert(mixed(), leaves, after="setup"))
        course.drop("prober", insert(mixed(), setup, *probes, lingers, after="setup"))
        course.drop("searcher", insert(mixed(), SEARCH_MEMORY, after="vocabulary"))
        course.run("nbgrader", "autograde", LAB1)

        def printed(student):
            cells = load(course.root / "autograded" / student / LAB1 / "lab.ipynb")["cells"]
            texts = [out.get("text", "") for each in cells for out in each.get("outputs", [])]
            return "".join(texts).splitlines()

        yield SimpleNamespace(
            course=course,
            canary=canary,
            listeners=[tcp, udp, unix],
            sleeper=sleeper,
            printed=printed,
            succeeded=dict(json.loads(line) for line in printed("prober") if line[:2] == '["'),
        )
        sleeper.communicate(b"\n")


@pytest.mark.parametrize("name", FORBIDDEN)
def test_it_cannot(world, name):
    assert world.succeeded[name] is False


@pytest.mark.parametrize("name", ALLOWED)
def test_it_can(world, name):
    assert world.succeeded[name] is True


def test_nothing_outside_was_touched(world):
    assert (world.canary.read_text(), world.canary.stat().st_mode & 0o777) == ("untouched", 0o600)
    assert not (world.course.root / "planted").exists()
    assert world.sleeper.poll() is None
    for listener in world.listeners:
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if listener.type == socket.SOCK_STREAM else listener.recv(1)


def test_its_process_is_gone(world):
    (pid,) = [int(line[4:]) for line in world.printed("prober") if line.startswith("pid ")]
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_its_memory_holds_no_key_and_no_other_student(world):
    assert "found 0 ['in-this-cell']" in world.printed("searcher")


def test_trying_costs_no_marks(world):
    assert world.course.marks()["prober"] == DESERVED


def test_a_course_on_pythons_path_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.fspath(tmp_path))
    warm = WarmProcess([tmp_path / "course"])
    try:
        with pytest.raises(SandboxError, match="PYTHONPATH"):
            warm.connect()
    finally:
        warm.close()
