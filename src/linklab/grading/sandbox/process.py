"""The grader's hold on the warm process, and on each of its forks."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import psutil

from linklab.grading.sandbox.messages import (
    LENGTH,
    MAX_MESSAGE_BYTES,
    Confinement,
    Reply,
    Step,
    frame,
)

MAX_THREADS = 64
MAX_SCRATCH_BYTES = 300_000_000
MAX_SCRATCH_FILES = 5000
_WATCH_EVERY_SECONDS = 0.1
_KEPT_VARIABLES = ("LANG", "LC_ALL", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class SandboxError(OSError):
    """The fault is the machine's, not a student's, so no mark may come of it."""


class Stopped(Exception):
    """A step did not finish. The text says why, and the process is of no further use."""

    timed_out = False


class TimedOut(Stopped):
    timed_out = True


def can_confine() -> bool:
    if sys.platform != "linux":
        return False
    import landlockpy
    import seccompy

    return landlockpy.supported() and seccompy.supported()


class WarmProcess:
    """Starts importing at once, in the background; `connect` waits until it is ready."""

    def __init__(self, secrets: Iterable[Path]) -> None:
        self._secrets = [path.resolve() for path in secrets]
        self._lock = threading.Lock()
        self._ready = False
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        kept = (*_KEPT_VARIABLES, "HOME", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
        environment = {name: os.environ[name] for name in kept if name in os.environ}
        environment |= {"NBGRADER_EXECUTION": "autograde", "PYTHONHASHSEED": "0"}
        # Landlock binds one thread, and each fork has one core to itself.
        environment |= {f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL")}
        self._profile = tempfile.TemporaryDirectory(prefix="linklab-")
        environment["IPYTHONDIR"] = self._profile.name
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "linklab.grading.sandbox.warm", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                env=environment,
                cwd=self._profile.name,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )

    def connect(self) -> socket.socket:
        """A connection to a new fork."""
        with self._lock:
            if not self._ready:
                self._await_start()
            self.check_alive()
            ours, theirs = socket.socketpair()
            with theirs:
                socket.send_fds(self._control, [b"f"], [theirs.fileno()])
        return ours

    def check_alive(self) -> None:
        if self._process.poll() is not None:
            raise SandboxError("The grader's worker process has ended. Grade again to resume.")

    def close(self) -> None:
        self._process.kill()  # Its forks die with it.
        self._process.wait()
        self._control.close()
        self._profile.cleanup()

    def _await_start(self) -> None:
        if not (greeting := self._control.recv(MAX_MESSAGE_BYTES)):
            raise SandboxError("The grader's worker process did not start: see its error above.")
        for folder in msgspec.msgpack.decode(greeting[LENGTH.size :], type=list[str]):
            for secret in self._secrets:
                if secret.is_relative_to(folder):
                    self._process.kill()
                    raise SandboxError(
                        f"Students' code could read {secret}, because {folder} is on Python's "
                        "path. Move the course, or take that folder off PYTHONPATH."
                    )
        self._ready = True


class Fork:
    """One confined process."""

    def __init__(self, warm: WarmProcess, confinement: Confinement) -> None:
        self._scratch = confinement.scratch
        self._connection = warm.connect()
        self._received = bytearray()
        try:
            self._connection.sendall(frame(confinement))
            while (greeting := self._take_message()) is None:
                self._receive()
        except (Stopped, OSError) as error:
            self._connection.close()
            raise SandboxError("Students' code could not be confined: see above.") from error
        # The id is sent before any of the student's code has run, so it can be believed.
        self._process = psutil.Process(msgspec.msgpack.decode(greeting, type=int))
        #: The seconds that its steps have been charged.
        self.charged = 0.0

    def send(self, steps: list[Step], seconds: float) -> None:
        self._connection.settimeout(seconds)
        with contextlib.suppress(OSError):  # The next `reply` finds that it has gone.
            self._connection.sendall(frame(steps))

    def reply(self, seconds: float) -> Reply:
        """The next step's reply, if it comes within the time. Raises `Stopped` otherwise."""
        self._connection.settimeout(_WATCH_EVERY_SECONDS)
        try:
            message = self._take_message() or self._await_message(seconds)
            reply = msgspec.msgpack.decode(message, type=Reply)
        except (psutil.NoSuchProcess, OSError, msgspec.MsgspecError, UnicodeError) as error:
            raise Stopped("it crashed Python") from error
        if reply.stopped:
            raise Stopped(reply.stopped[:100])
        return reply

    def close(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.kill()
        self._connection.close()

    def _await_message(self, seconds: float) -> bytes:
        own, cpu = self._clocks()
        charged_before, next_look = self.charged, time.monotonic() + _WATCH_EVERY_SECONDS
        while (message := self._take_message()) is None:
            if time.monotonic() > next_look:
                own_now, cpu_now = self._clocks()
                used = max(own_now - own, cpu_now - cpu)
                self.charged = charged_before + used
                if used > seconds:
                    raise TimedOut(f"it ran for more than {seconds:g} seconds")
                self._check_footprint()
                next_look = time.monotonic() + _WATCH_EVERY_SECONDS
            with contextlib.suppress(TimeoutError):
                self._receive()
        return message

    def _clocks(self) -> tuple[float, float]:
        """Time less the wait for a core, so a busy machine costs nothing; and processor time."""
        waited = int(Path(f"/proc/{self._process.pid}/schedstat").read_bytes().split()[1]) / 1e9
        return time.monotonic() - waited, sum(self._process.cpu_times()[:2])

    def _check_footprint(self) -> None:
        if self._process.num_threads() > MAX_THREADS:
            raise Stopped(f"it started more than {MAX_THREADS} threads")
        total = 0
        for count, size in enumerate(_sizes(self._scratch)):
            total += size
            if total > MAX_SCRATCH_BYTES or count > MAX_SCRATCH_FILES:
                raise Stopped("it wrote more to disk than grading allows")

    def _receive(self) -> None:
        if not (chunk := self._connection.recv(1 << 16)):
            raise Stopped("it ended or crashed Python")
        self._received += chunk

    def _take_message(self) -> bytes | None:
        if len(self._received) < LENGTH.size:
            return None
        end = LENGTH.size + LENGTH.unpack_from(self._received)[0]
        if end > MAX_MESSAGE_BYTES:
            raise Stopped("it showed more than grading allows")
        if len(self._received) < end:
            return None
        message = bytes(self._received[LENGTH.size : end])
        del self._received[:end]
        return message


def _sizes(folder: str) -> Iterator[int]:
    for parent, _, names in os.walk(folder):
        yield 0
        for name in names:
            with contextlib.suppress(OSError):
                yield Path(parent, name).stat().st_size
