"""Read a delimited text file, as spreadsheets save it, into cells of text."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bs4 import UnicodeDammit

MAX_BYTES = 20_000_000
MAX_LINES = 100_000
MAX_LINE_LENGTH = 100_000
#: The header must be among this many rows from the top, not counting empty ones.
HEADER_DEPTH = 50

# On a tie the first wins, since a comma is the likeliest to be part of a cell.
SEPARATORS = "\t;,"
DECLARED_SEPARATOR = re.compile(r'\s*"?sep=(.)"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
ENCODINGS = ["utf-8", "windows-1252"]
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SAVE_AS_CSV = 'Open it in a spreadsheet and save it as "CSV UTF-8".'

RowTest = Callable[[list[str]], bool]


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """Each of `rows` is as wide as `header`. `title` and `footer` are the rows around them."""

    title: list[Row]
    header: Row
    rows: list[Row]
    footer: list[Row]


class NoHeaderError(ValueError):
    """No row near the top of the file passed the caller's test."""


def read_table(
    path: str | Path, *, is_header: RowTest, wanted: str, is_footer: RowTest = lambda cells: False
) -> Table:
    """Read a comma-, semicolon- or tab-separated file, or raise a ValueError that names it.

    The header is the first row whose cells pass `is_header`; `wanted` describes it for the
    refusal ("a column of student ids"). The rows at the end that pass `is_footer` are the footer.
    Cells are stripped of padding. Empty rows, and columns empty from the header down, are dropped.
    """
    path = Path(path)
    text = _read_text(path)
    separators = SEPARATORS
    if declared := DECLARED_SEPARATOR.match(text):
        separators = declared[1]
        text = "\n" * declared[0].count("\n") + text[declared.end() :]

    fits = {separator: _fit(text, separator, is_header) for separator in separators}
    separator = max(fits, key=fits.__getitem__)
    if not any(fits[separator]):
        first_line = text.strip().partition("\n")[0]
        raise NoHeaderError(
            f"{path.name} needs a header row with {wanted}. It begins {first_line[:100]!r}."
        )
    try:
        rows = list(_split(text, separator))
    except csv.Error as error:
        raise ValueError(f"{path.name}, {error}") from None

    start = next(place for place, row in enumerate(rows) if is_header(row.cells))
    end = len(rows)
    while end > start + 1 and is_footer(rows[end - 1].cells):
        end -= 1
    header, *body = _squared(rows[start:end], path.name)
    return Table(rows[:start], header, body, rows[end:])


def _read_text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if content.startswith(WORKBOOK_SIGNATURES):
        raise ValueError(f"{path.name} is an Excel workbook or a zip file, not text. {SAVE_AS_CSV}")
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    # Given no bytes at all, the library logs a false warning.
    decoded = UnicodeDammit(content or b" ", user_encodings=ENCODINGS).unicode_markup
    if decoded is None or "\0" in decoded or "\ufffd" in decoded:
        raise ValueError(f"{path.name} cannot be read as text. {SAVE_AS_CSV}")
    text = decoded.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if not re.search(r'[^\s,;"]', text):
        raise ValueError(f"{path.name} is empty.")
    if text.count("\n") >= MAX_LINES:
        raise ValueError(f"{path.name} is longer than the limit of {MAX_LINES:,} lines.")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH:
            raise ValueError(
                f"{path.name}, line {number}: it is longer than the limit of "
                f"{MAX_LINE_LENGTH:,} characters. Is this a CSV file?"
            )
    return text


def _split(text: str, separator: str) -> Iterator[Row]:
    # The added empty line comes out as a row of its own unless an open quotation swallows it.
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    last_line = text.count("\n") + 1
    line = 1
    try:
        for cells in reader:
            if cells and reader.line_num > last_line:
                raise csv.Error
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error:
        raise csv.Error(
            f"line {line}: a quotation mark is never closed, or a cell is far too long."
        ) from None


def _fit(text: str, separator: str, is_header: RowTest) -> tuple[bool, int, int]:
    """Rank a separator: it splits the header, the next rows agree, and it gives more columns."""
    rows = (row.cells for row in _split(text, separator))
    width = agreeing = 0
    try:
        width = len(next(filter(is_header, itertools.islice(rows, HEADER_DEPTH)), []))
        for cells in itertools.islice(rows, HEADER_DEPTH):
            agreeing += len(cells) == width
    except csv.Error:
        pass  # If this separator wins all the same, reading the whole file reports the fault.
    return width > 1, agreeing, width


def _squared(rows: list[Row], name: str) -> list[Row]:
    """Give every row the columns that are in use, refusing a row that overflows the header."""
    width = len(rows[0].cells)
    used: set[int] = set()
    for line, cells in rows:
        if any(cells[width:]):
            raise ValueError(
                f"{name}, line {line}: there are more cells than the header's {width}. A value "
                "that contains the separator, such as a comma, must be in quotation marks."
            )
        used.update(itertools.compress(range(width), cells))
    if len(used) * len(rows) > MAX_BYTES:
        raise ValueError(f"{name} has more than the limit of {MAX_BYTES:,} cells.")
    places = sorted(used)
    return [
        Row(line, [cells[place] if place < len(cells) else "" for place in places])
        for line, cells in rows
    ]
