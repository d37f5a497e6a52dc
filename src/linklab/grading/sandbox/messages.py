"""What passes between the grader and a student's process: plain values, never pickles."""

import struct
from typing import Literal

import msgspec

from linklab.exercises.outcome import Outcome

MAX_OUTPUT_CHARACTERS = 20_000
MAX_OUTPUTS = 50
MAX_PICTURE_BYTES = 2_000_000
MAX_MESSAGE_BYTES = 4_000_000

LENGTH = struct.Struct("!I")


class Confinement(msgspec.Struct, frozen=True):
    scratch: str
    memory_mb: int


class RunCell(msgspec.Struct, tag=True):
    source: str
    #: What to run in its place once it has had to be stopped.
    fallback: str = ""


class Remember(msgspec.Struct, tag=True):
    """Note what every name means at this point of the notebook."""

    moment: str


class CallFunction(msgspec.Struct, tag=True):
    """Call a function on each set of inputs, with the names as they were at `moment`."""

    moment: str
    name: str
    inputs: list[dict[str, object]]


Step = RunCell | Remember | CallFunction


class Output(msgspec.Struct):
    """Only text and pictures come out, so nothing that a cell shows can run in a browser."""

    kind: Literal["stdout", "stderr", "value", "display", "error", "picture"]
    text: str = ""
    png: bytes = b""


class Reply(msgspec.Struct):
    outputs: list[Output] = []
    outcomes: list[Outcome] = []
    #: Why the step did not finish, if it did not.
    stopped: str = ""


def frame(message: object) -> bytes:
    body = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(body)) + body
