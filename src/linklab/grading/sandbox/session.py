"""Run a notebook's steps to the end, whatever one of them does to the process."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import TracebackType
from typing import Self

from linklab.grading.sandbox.messages import CallFunction, Confinement, Reply, RunCell, Step
from linklab.grading.sandbox.process import Fork, Stopped, WarmProcess

#: One endless loop is often called from several places. Each should not cost the full wait.
SHARE_AFTER_A_TIMEOUT = 1 / 8
#: A notebook's whole allowance, in multiples of one cell's.
CELLS_OF_TIME = 8
MAX_STOPS = 40
MAX_NOTEBOOK_OUTPUT_BYTES = 20_000_000


class OverBudget(Exception):
    """The notebook as a whole has used more than grading allows."""


class Session:
    """After a stop, a new fork replays the earlier cells and goes on with the next step."""

    def __init__(
        self, warm: WarmProcess, files: Mapping[str, Path], seconds: float, memory_mb: int
    ) -> None:
        self._warm, self._files = warm, files
        self._seconds, self._memory_mb = seconds, memory_mb
        self._fork: Fork | None = None
        self._history: list[Step] = []
        self._timed_out = False
        self._charged = 0.0
        self._stops = self._output_bytes = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._end_fork()

    def run(self, steps: Sequence[Step]) -> list[Reply]:
        replies: list[Reply] = []
        while len(replies) < len(steps):
            fork = self._fork or self._start_fork()
            remaining = list(steps[len(replies) :])
            fork.send(remaining, self._seconds)
            for step in remaining:
                share = SHARE_AFTER_A_TIMEOUT if self._timed_out else 1
                reply = self._reply(fork, step, self._seconds * share)
                replies.append(reply)
                if isinstance(step, RunCell) and reply.stopped:
                    self._history.append(RunCell(step.fallback))
                elif not isinstance(step, CallFunction):
                    self._history.append(step)
                if reply.stopped:
                    break
        return replies

    def _reply(self, fork: Fork, step: Step, seconds: float) -> Reply:
        try:
            reply = fork.reply(seconds)
            if isinstance(step, CallFunction) and len(reply.outcomes) != len(step.inputs):
                raise Stopped("it crashed Python")
        except Stopped as stop:
            self._warm.check_alive()
            self._timed_out |= stop.timed_out
            self._stops += 1
            self._end_fork()
            reply = Reply(stopped=str(stop))
        self._output_bytes += sum(len(each.text) + len(each.png) + 100 for each in reply.outputs)
        if self._output_bytes > MAX_NOTEBOOK_OUTPUT_BYTES:
            raise OverBudget(f"it shows more than {MAX_NOTEBOOK_OUTPUT_BYTES // 10**6} MB")
        if self._stops > MAX_STOPS:
            raise OverBudget(f"it had to be stopped more than {MAX_STOPS} times")
        allowance = self._seconds * CELLS_OF_TIME
        if self._charged + (self._fork.charged if self._fork else 0) > allowance:
            raise OverBudget(f"it runs for more than {allowance:g} seconds in all")
        return reply

    def _start_fork(self) -> Fork:
        while True:
            self._scratch = tempfile.TemporaryDirectory("", "linklab-", ignore_cleanup_errors=True)
            for name, source in self._files.items():
                target = Path(self._scratch.name, name)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
            fork = self._fork = Fork(self._warm, Confinement(self._scratch.name, self._memory_mb))
            fork.send(self._history, self._seconds)
            for index, step in enumerate(self._history):
                if self._reply(fork, step, self._seconds).stopped:
                    if isinstance(step, RunCell):
                        self._history[index] = RunCell(step.fallback)
                    break
            else:
                return fork

    def _end_fork(self) -> None:
        if self._fork:
            self._charged += self._fork.charged
            self._fork.close()
            self._fork = None
            self._scratch.cleanup()
