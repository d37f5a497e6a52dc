"""A submission's status, kept beside its autograded notebook. The marks are in the gradebook."""

from pathlib import Path
from typing import Literal

import msgspec

from linklab.grading.folders import write_whole

FILE_NAME = "status.json"


class Record(msgspec.Struct, kw_only=True):
    status: Literal["graded", "repaired", "held"]
    notes: list[str]
    #: A hash of the submitted files, and one of everything that the mark depends on.
    content: str
    fingerprint: str
    #: Keyed by "notebook/grade_id": what the item was worth, a hash of the answer, and the known
    #: mistakes that it made. A submission that has been held from the start has no answers.
    worth: dict[str, float] = {}
    answers: dict[str, str] = {}
    mistakes: dict[str, list[str]] = {}
    #: Cells whose manual mark was given to an answer that has since changed.
    stale_overrides: list[str] = []
    #: An instructor has said that the gradebook's marks stand for this content, though held.
    accepted: bool = False
    format: Literal[1]


def read_record(folder: Path) -> Record | None:
    path = folder / FILE_NAME
    try:
        return msgspec.json.decode(path.read_bytes(), type=Record)
    except FileNotFoundError:
        return None
    except msgspec.MsgspecError as error:
        raise ValueError(f"{path} is damaged ({error}). Delete it, and grade again.") from error


def write_record(folder: Path, record: Record) -> None:
    write_whole(folder / FILE_NAME, msgspec.json.format(msgspec.json.encode(record)))
