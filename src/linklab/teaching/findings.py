"""What an assignment's marks say about the class: the figures that the report draws."""

import ast
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from linklab.grading import code
from linklab.grading.ledger import cell_key
from linklab.grading.sheet import Row, Sheet, item_name

BANDS = 10
#: In a smaller class, an item that nobody got right says little about its check.
_TELLING_CLASS = 10


@dataclass(frozen=True)
class Mistake:
    #: The function or question, and what the check says of the mistake.
    part: str
    words: str
    students: list[str]


@dataclass(frozen=True)
class ItemFindings:
    name: str
    title: str
    lesson: str
    points: float
    mean: float
    #: How many students earned all of its points, some, and none.
    full: int
    some: int
    none: int
    #: The commonest first.
    mistakes: list[Mistake]
    #: Those who lost points without making any known mistake: a blank, an error, a new slip.
    unexplained: list[str]


def item_findings(sheet: Sheet, marked: Sequence[Row], source: Path) -> list[ItemFindings]:
    """`marked` is the rows that have a score, and `source` the assignment's folder."""
    headings = _headings(source)
    findings = []
    for name, points in sheet.items.items() if marked else ():
        made = defaultdict(list)
        for row in marked:
            for mistake in row.mistakes.get(name, []):
                made[mistake].append(row.student)
        short = [row for row in marked if _falls_short(row, name, points)]
        none = sum(row.points[name] <= 0 for row in short)
        heading = headings.get(name, {})
        findings.append(
            ItemFindings(
                name=name,
                title=heading.get("title", name),
                lesson=heading.get("reread", ""),
                points=points,
                mean=sum(row.points[name] for row in marked) / len(marked),
                full=len(marked) - len(short),
                some=len(short) - none,
                none=none,
                mistakes=[
                    Mistake(*text.partition(": ")[::2], students)
                    for text, students in sorted(made.items(), key=lambda each: -len(each[1]))
                ],
                unexplained=[row.student for row in short if not row.mistakes.get(name)],
            )
        )
    return findings


def unpassed_items(sheet: Sheet) -> list[str]:
    """Items on which nobody has full points, as when a key is wrong on a hidden input."""
    marked = [row for row in sheet.rows if row.score is not None]
    if len(marked) < _TELLING_CLASS:
        return []
    return [
        name
        for name, points in sheet.items.items()
        if all(_falls_short(row, name, points) for row in marked)
    ]


def histogram(scores: Sequence[float], max_score: float) -> list[int]:
    """How many scores fall in each tenth of the range. The last takes full marks and above."""
    counts = [0] * BANDS
    for score in scores:
        band = int(round(BANDS * score / max_score, 6)) if max_score else 0
        counts[min(band, BANDS - 1)] += 1
    return counts


def _falls_short(row: Row, item: str, points: float) -> bool:
    return round(row.points[item] - points, 6) < 0


def _headings(source: Path) -> dict[str, dict[str, str]]:
    """The words that each item's check is given, such as its title, read without running it."""
    headings = {}
    for path in source.glob("*.ipynb"):
        content = path.read_bytes()
        for cell in json.loads(content)["cells"] if b'"grade_id"' in content else ():
            grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
            if grade_id and (call := code.check_call("".join(cell["source"]))):
                headings[item_name(cell_key(path.stem, grade_id))] = {
                    str(keyword.arg): str(keyword.value.value)
                    for keyword in call.keywords
                    if isinstance(keyword.value, ast.Constant)
                }
    return headings
