"""The warm process: it imports the libraries once, then forks for each notebook.

It starts as a fresh interpreter and passes each connection straight to a fork, so its memory
never holds a key or a student's work.
"""

import dataclasses
import gc
import importlib
import os
import random
import signal
import socket
import sys
import tempfile
import traceback
from typing import Any, BinaryIO, NoReturn

import msgspec
import numpy as np

from linklab.exercises.outcome import Outcome, call
from linklab.grading.sandbox import confine
from linklab.grading.sandbox.messages import (
    LENGTH,
    CallFunction,
    Confinement,
    Remember,
    Reply,
    RunCell,
    Step,
    frame,
)
from linklab.grading.sandbox.shell import GradingShell, printable

_WARM_UP = """
import matplotlib.pyplot, numpy, pandas, scipy.optimize, scipy.stats
import statsmodels.api, statsmodels.formula.api
import linklab
linklab.check, linklab.data, linklab.score_card, linklab.solution
for name in dir(linklab.explore):
    getattr(linklab.explore, name)
matplotlib.pyplot.switch_backend("module://matplotlib_inline.backend_inline")
# A first fit loads what statsmodels and its formula engine import late.
rows = pandas.DataFrame({"y": [0, 1, 0, 1, 1], "x": [0.0, 1.0, 2.0, 3.0, 4.0]})
statsmodels.formula.api.logit("y ~ x", rows).fit(disp=0)
"""
_OUT_OF_MEMORY = "it used more memory than grading allows"


def serve(control: socket.socket) -> None:
    shell = GradingShell.start()
    exec(_WARM_UP, {})
    shell.run("import sys\ndel sys")
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    confine.system_call_filter()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The system reaps the forks.
    gc.freeze()  # A collection in a fork would otherwise copy every page.
    control.send(frame([str(folder) for folder in confine.readable_folders()]))
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        if os.fork() == 0:
            control.close()
            _work(shell, socket.socket(fileno=descriptors[0]))
        os.close(descriptors[0])


def _work(shell: GradingShell, connection: socket.socket) -> NoReturn:
    try:
        requests = connection.makefile("rb")
        confinement = msgspec.msgpack.decode(_read(requests), type=Confinement)
        confine.confine(confinement)
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        tempfile.tempdir = confinement.scratch
        # Last on the path, so that a submitted file adds a module but never shadows one.
        sys.path.append(confinement.scratch)
        importlib.invalidate_caches()
        # The same submission always gets the same mark.
        random.seed(0)
        np.random.seed(0)
        connection.sendall(frame(os.getpid()))
        moments: dict[str, dict[str, Any]] = {}
        while True:
            for step in msgspec.msgpack.decode(_read(requests), type=list[Step]):
                connection.sendall(frame(_perform(step, shell, moments)))
    except EOFError:
        pass
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(0)


def _read(requests: BinaryIO) -> bytes:
    if not (header := requests.read(LENGTH.size)):
        raise EOFError
    return requests.read(LENGTH.unpack(header)[0])


def _perform(step: Step, shell: GradingShell, moments: dict[str, dict[str, Any]]) -> Reply:
    names = shell.user_ns
    match step:
        case RunCell():
            try:
                return Reply(outputs=shell.run(step.source))
            except MemoryError:
                return Reply(stopped=_OUT_OF_MEMORY)
        case Remember():
            moments[step.moment] = dict(names)
            return Reply()
        case CallFunction():
            names.clear()
            names.update(moments[step.moment])
            inputs: list[Any] = step.inputs
            outcomes = [_printable(call(names, step.name, each)) for each in inputs]
            if any(outcome.detail.startswith("MemoryError") for outcome in outcomes):
                return Reply(stopped=_OUT_OF_MEMORY)
            return Reply(outcomes=outcomes)


def _printable(outcome: Outcome) -> Outcome:
    return dataclasses.replace(
        outcome,
        words=[printable(word) for word in outcome.words],
        labels=[printable(label) for label in outcome.labels],
        detail=printable(outcome.detail),
    )


if __name__ == "__main__":
    serve(socket.socket(fileno=int(sys.argv[1])))
