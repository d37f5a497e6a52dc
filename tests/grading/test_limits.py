"""Past a limit comes a hold or one lost item. Well below it, nothing is lost."""

import contextlib
import os
import subprocess
import sys

import pytest
from support.cases import Case, GradedClass, mixed
from support.course import Course, insert, new_cell

from linklab.grading.sandbox.messages import RunCell
from linklab.grading.sandbox.process import WarmProcess
from linklab.grading.sandbox.session import Session


def with_scratch(*cells):
    return insert(mixed(), *cells, after="setup")


def padded(size):
    return mixed() | {"metadata": {"padding": "x" * size}}


FILLS_THE_DISK = """import itertools, time
for n in itertools.count():
    open(f"f{n}", "wb").write(bytes(50_000_000))
    time.sleep(0.02)"""
STARTS_THREADS = """import threading, time
threading.stack_size(1 << 16)
while True:
    threading.Thread(target=time.sleep, args=(60,)).start()"""
CASES = {
    "large but allowed": Case(padded(20_000_000)),
    "many cells but allowed": Case(with_scratch(*["x = 1"] * 500)),
    "much memory but allowed": Case(
        with_scratch("print(np.ones(50_000_000).size)"), feedback="500"
    ),
    "too large": Case(padded(50_000_001), "held", note="larger than 50 MB"),
    "too many cells": Case(with_scratch(*["x = 1"] * 1000), "held", note="1,000 cells"),
    "too much code": Case(with_scratch("x = 1\n" * 200_000), "held", note="1,000,000 characters"),
    "too many files": Case(
        {"lab.ipynb": mixed()} | {f"{n}.txt": b"" for n in range(500)}, "held", note="500 files"
    ),
    "nested json": Case(b'{"cells": ' + b"[" * 200_000, "held", note="damaged"),
    "nested code": Case(with_scratch("(" * 5000, "x = " + "-" * 50_000 + "1", "1" + "+1" * 50_000)),
    "nested text": Case(
        with_scratch(
            *(new_cell(text, "markdown") for text in ("> " * 9000, "[" * 19_000, "<b>" * 6000)),
            new_cell("$" + "\\frac{" * 3000 + "$", "markdown"),
        )
    ),
    "sleeps": Case(with_scratch("import time; time.sleep(1000)"), feedback="more than 1 seconds"),
    "prints for ever": Case(with_scratch("while True: print('x')"), feedback="Stopped"),
    "fills the disk": Case(with_scratch(FILLS_THE_DISK), feedback="Stopped"),
    "starts threads": Case(with_scratch(STARTS_THREADS), feedback="hread"),
    "hangs everywhere": Case(with_scratch(*["while True: pass"] * 60), "held", note="stopped"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), settings="c.Linklab.cell_seconds = 1")
    return GradedClass(course, CASES)


@pytest.mark.parametrize("student", CASES)
def test_the_result(graded, student):
    graded.check(student)


@contextlib.contextmanager
def busy_core(core, processes):
    spin = "import os, sys\nwhile os.getppid() == int(sys.argv[1]): pass"
    command = [sys.executable, "-c", spin, str(os.getpid())]
    # Linux may share a core out by session first, and only then by process.
    spinners = [subprocess.Popen(command, start_new_session=True) for _ in range(processes)]
    try:
        for spinner in spinners:
            os.sched_setaffinity(spinner.pid, {core})
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def test_waiting_for_a_busy_core_is_not_charged():
    work = """start, cpu = time.monotonic(), time.process_time()
while time.process_time() < cpu + 0.25: pass
time.monotonic() - start > 0.5"""
    core = min(os.sched_getaffinity(0))
    with contextlib.closing(WarmProcess([])) as warm, Session(warm, {}, 0.5, 256) as session:
        (started,) = session.run([RunCell("import os, time\nos.getpid()")])
        os.sched_setaffinity(int(started.outputs[0].text), {core})
        with busy_core(core, 8):
            (reply,) = session.run([RunCell(work)])
    assert not reply.stopped
    assert reply.outputs[0].text == "True", "the cell should have outlasted its limit by the clock"
