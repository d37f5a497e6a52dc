"""Tell whose each file is in a zip of submissions from Canvas or Moodle."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath

from linklab.exercises.item import normalise
from linklab.teaching.roster import Student

# Moodle turns any underscore in a name into a space. The number is not the user's id, but one
# given out for this assignment alone, which the grading worksheet shows as "Participant 123".
_MOODLE = re.compile(r"(?P<name>[^_]+)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# The second number is the upload's. Text typed into Canvas, or a link, has none.
_CANVAS = re.compile(
    r"(?P<name>\w*?)_(?P<late>LATE_|late_)?(?P<number>\d+)_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)


@dataclass(frozen=True)
class Owner:
    """A student, as the zip names them. `lms_user_id` is as `read_roster` would give it."""

    name: str
    lms_user_id: str
    late: bool = False


def parse_name(name: str) -> tuple[Owner, str]:
    """An entry's owner, and its path within their submission. Raises ValueError, saying why not."""
    path = PureWindowsPath(name)  # Either kind of slash may part the folders.
    if path.anchor:
        raise ValueError("Its path leads outside its folder.")
    for depth, part in enumerate(path.parts):
        if found := _MOODLE.fullmatch(part):
            owner = Owner(found["name"], f"Participant {found['number']}")
        elif found := _CANVAS.fullmatch(part):
            owner = Owner(found["name"], found["number"], bool(found["late"]))
        else:
            continue
        inner = [each for each in (found["file"], *path.parts[depth + 1 :]) if each]
        if not inner or ".." in (*path.parts, *inner):
            raise ValueError("Its path leads outside its folder.")
        return owner, "/".join(inner)
    raise ValueError("It is not named as Canvas or Moodle names a submission.")


def match(owners: Iterable[Owner], roster: Sequence[Student]) -> dict[Owner, list[str]]:
    """The students that each owner could be, by number or else by name. Only one is a match."""
    by_number, by_name = defaultdict(list), defaultdict(list)
    for student in roster:
        by_number[student.lms_user_id].append(student)
        first, last = _squashed(student.first_name), _squashed(student.last_name)
        for name in {first + last, last + first} - {""}:
            by_name[name].append(student)

    def namesakes(owner: Owner) -> list[Student]:
        # A student's number in Canvas never changes, so one with another number is someone else.
        return [
            student
            for student in by_name[_squashed(owner.name)]
            if not (student.lms_user_id.isdecimal() and owner.lms_user_id.isdecimal())
        ]

    return {
        owner: [student.id for student in by_number[owner.lms_user_id] or namesakes(owner)]
        for owner in owners
    }


def doubts(candidates: dict[Owner, list[str]]) -> dict[Owner, str]:
    """Why some owners match nobody. Work is never given to a student on a guess."""
    claims = Counter(ids[0] for ids in candidates.values() if len(ids) == 1)
    reasons = {}
    for owner, ids in candidates.items():
        if not ids:
            reasons[owner] = "Nobody in the gradebook has that name or number."
        elif len(ids) > 1:
            reasons[owner] = f"It could belong to {' or '.join(ids)}."
        elif claims[ids[0]] > 1:
            reasons[owner] = f"More than one student in the zip could be {ids[0]}."
    return reasons


def _squashed(name: str) -> str:
    """Both systems drop punctuation from names, and a zip may spell an accent either way."""
    return normalise(unicodedata.normalize("NFKD", name))
