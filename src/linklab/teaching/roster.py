"""Read a class list: a plain CSV, or a gradebook or participants' list from Canvas or Moodle."""

import re
from dataclasses import dataclass
from pathlib import Path

from linklab.data.table import read_table
from linklab.exercises.item import normalise

#: The headings that each field goes by, normalised, the most trusted first.
_HEADINGS = {
    "login": ("sisloginid", "username", "loginid", "login", "netid", "userid"),
    "id": ("id", "studentid", "studentnumber"),
    "email": ("emailaddress", "email"),
    "id_number": ("idnumber",),
    "first_name": ("firstname", "givenname", "forename"),
    "last_name": ("lastname", "surname", "familyname"),
    "name": ("student", "fullname", "name", "studentname"),
    "lms_user_id": ("lmsuserid", "canvasid", "canvasuserid", "identifier"),
}
#: The first of these columns that has anything in it gives the students' ids.
_ID_FIELDS = ("login", "id", "email", "id_number")
_MAX_ID_LENGTH = 128
_ROUNDED = re.compile(r"\d[.,]\d+E\+?\d+|\dE\+\d+", re.IGNORECASE)
_FORMATTED = re.compile(r"(\d{1,3}(?:[,.'\s]\d{3})+|\d+)(?:[.,]00?)?")


@dataclass(frozen=True)
class Student:
    """`id` is in lower case, as JupyterHub makes every user's name. What is unknown is empty."""

    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""


def read_roster(path: str | Path) -> list[Student]:
    """The students in the file's order. Raises a ValueError that names the line at fault."""
    wanted = "a column called id, username or email"
    table = read_table(path, is_header=_is_header, wanted=wanted, is_footer=_is_footer)
    name, headings = Path(path).name, [normalise(cell) for cell in table.header.cells]
    places = {
        field: headings.index(found[0])
        for field, known in _HEADINGS.items()
        if (found := [heading for heading in known if heading in headings])
    }
    # In Canvas's gradebook, "ID" is Canvas's own number for the student.
    is_canvas = "id" in places and ("sisloginid" in headings or headings[:2] == ["student", "id"])
    if is_canvas:
        places["lms_user_id"] = places["id"]
    rows = {
        line: {field: " ".join(cells[place].split()) for field, place in places.items()}
        for line, cells in table.rows
        if list(map(normalise, cells)) != headings
    }
    rows = {line: row for line, row in rows.items() if not (is_canvas and _is_canvas_extra(row))}
    key = next((field for field in _ID_FIELDS if any(r.get(field) for r in rows.values())), None)
    if key is None:
        raise ValueError(f"{name} lists no student with an id.")

    students: dict[str, Student] = {}
    for line, row in rows.items():
        try:
            if not row[key]:
                raise ValueError(f"the {table.header.cells[places[key]]} column is empty.")
            student = _student(row, key)
            if students.setdefault(student.id, student) != student:
                raise ValueError(f"{student.id} is already listed, with other details.")
        except ValueError as error:
            raise ValueError(f"{name}, line {line}: {error}") from None
    return list(students.values())


def _is_header(cells: list[str]) -> bool:
    return any(normalise(cell) in _HEADINGS[field] for cell in cells for field in _ID_FIELDS)


def _is_footer(cells: list[str]) -> bool:
    return normalise(next(filter(None, cells))) in ("", "total", "totals", "count", "average")


def _is_canvas_extra(row: dict[str, str]) -> bool:
    """The rows of points and posting policies, and the account behind Student View."""
    first, last = _names(row)
    if not row["id"] and not row.get("login"):
        return normalise(first + last) in ("", "pointspossible", "possiblepoints")
    return normalise(first + last) == "teststudent"


def _student(row: dict[str, str], key: str) -> Student:
    written = row[key].partition("@")[0] if key == "email" else row[key]
    student_id = _unformatted(written).lower()
    if (
        not student_id.isprintable()
        or re.search(r"^\.|^$|[/\\]", student_id)
        or len(student_id.encode()) > _MAX_ID_LENGTH
    ):
        raise ValueError(
            f"{row[key][:_MAX_ID_LENGTH]!r} cannot be an id, which names a folder: it must have at "
            f"most {_MAX_ID_LENGTH} characters, no slash, and no dot at the start."
        )
    lms_user_id = _unformatted(row.get("lms_user_id", ""))
    return Student(student_id, *_names(row), row.get("email", ""), lms_user_id)


def _unformatted(identifier: str) -> str:
    """Undo what a spreadsheet does to an id that it takes for a number, where that can be done."""
    if _ROUNDED.fullmatch(identifier):
        raise ValueError(
            f"a spreadsheet has rounded an id to {identifier}. Use the file as it was downloaded, "
            "or format the column as text."
        )
    number = _FORMATTED.fullmatch(identifier)
    return re.sub(r"\D", "", number[1]) if number else identifier


def _names(row: dict[str, str]) -> tuple[str, str]:
    if row.get("first_name") or row.get("last_name"):
        return row.get("first_name", ""), row.get("last_name", "")
    last, comma, first = row.get("name", "").partition(",")
    if not comma:
        first, _, last = last.rpartition(" ")
    return first.strip(), last.strip()
