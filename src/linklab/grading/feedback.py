"""Feedback pages: self-contained, without script, and without hidden tests."""

import fnmatch
import functools
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import jinja2
from markupsafe import Markup
from nbconvert.filters import strip_ansi
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateFeedback
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from linklab.exercises.result import METADATA_KEY, Result, with_code
from linklab.grading.folders import (
    SECRET,
    TIMESTAMP,
    Folders,
    course_lock,
    set_permissions,
    write_whole,
)
from linklab.grading.ledger import Entry, Ledger, cell_key, grade_score
from linklab.grading.markup import MAX_RENDERED_CHARACTERS, to_html
from linklab.grading.sandbox.messages import MAX_OUTPUT_CHARACTERS
from linklab.grading.sheet import read_row

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter()
_HIDDEN_TESTS = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)(END HIDDEN TESTS.*|\Z)", re.MULTILINE)


@dataclass
class _Shown:
    grade_id: str
    title: str
    body: Markup
    points: float | None = None
    score: float = 0
    by_hand: bool = False
    comment: str = ""
    remarks: list[Markup] = field(default_factory=list)


def write_feedback(converter: GenerateFeedback, assignment: str) -> int:
    """Write every page afresh, since a mark may have changed by hand. Returns how many."""
    coursedir = converter.coursedir
    folders, written = Folders(coursedir, assignment), 0
    page = functools.partial(
        _TEMPLATES.get_template("feedback.html").render,
        assignment=assignment,
        code_style=Markup(_FORMATTER.get_style_defs(".highlight")),
    )
    with course_lock(coursedir), Gradebook(coursedir.db_url, coursedir.course_id) as gradebook:
        ledger = Ledger(gradebook, assignment)
        graded = {key.partition("/")[0] for key in ledger.points}
        names = fnmatch.filter(graded, coursedir.notebook_id)
        for student in folders.selected(coursedir.autograded_directory):
            source, target = folders.autograded(student), folders.feedback(student)
            paths = [path for name in names if (path := source / f"{name}.ipynb").exists()]
            entry = ledger.entry(student)
            row = read_row(ledger, folders, student, entry)
            converter.notebooks = [str(path) for path in paths]
            converter.run_pre_convert_hook()
            for path in paths:
                cells = [] if row.score is None else json.loads(path.read_bytes())["cells"]
                html = page(
                    row=row,
                    held=row.score is None,
                    max_score=sum(ledger.points.values()),
                    cells=[_show(cell, path.stem, entry, ledger.points) for cell in cells],
                )
                write_whole(target / f"{path.stem}.html", html.encode(errors="replace"))
                written += 1
            for name in (TIMESTAMP, SECRET):
                if paths and (source / name).exists():
                    write_whole(target / name, (source / name).read_bytes())
            set_permissions(converter, assignment, student)
            converter.run_post_convert_hook()
    return written


def _show(
    cell: Mapping[str, Any], notebook: str, entry: Entry, points: Mapping[str, float]
) -> _Shown:
    grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
    key, source = cell_key(notebook, grade_id), "".join(cell["source"])
    shown = _Shown(grade_id, grade_id, Markup())
    outputs = cell.get("outputs", [])
    results = [
        each["metadata"][METADATA_KEY]
        for each in outputs
        if METADATA_KEY in each.get("metadata", {})
    ]
    if results and key in points:
        result = Result.from_dict(results[-1])
        shown.title, shown.body = result.title, Markup(result.html())
        shown.remarks = [
            Markup(with_code(f"`{mark.name}`: {mark.mistake or mark.verdict + '.'}"))
            for mark in result.marks
            if mark.verdict != "right"
        ]
    elif cell["cell_type"] != "code":
        shown.body = Markup(to_html(source))
    elif key in points and "BEGIN HIDDEN TESTS" in source:
        # Graded under another configuration: its tests and tracebacks would give the key away.
        shown.body = _code(_HIDDEN_TESTS.sub("", source))
    else:
        shown.body = _code(source) + Markup().join(map(_output, outputs))
    if grade := entry.grades.get(key):
        shown.points, shown.score = points[key], grade_score(grade) or 0
        shown.by_hand = grade.manual_score is not None
    if comment := entry.comments.get(key):
        shown.comment = comment.manual_comment or ""
    return shown


@functools.lru_cache(maxsize=256)
def _code(source: str) -> Markup:
    if len(source) > MAX_RENDERED_CHARACTERS:
        return Markup("<pre>{}</pre>").format(source)
    return Markup(highlight(source, _LEXER, _FORMATTER))


def _output(output: Mapping[str, Any]) -> Markup:
    data = output.get("data", {})
    if "image/png" in data:
        picture = Markup('<img alt="A picture that this cell drew" src="data:image/png;base64,{}">')
        return picture.format("".join(data["image/png"]))
    if output["output_type"] == "error":
        return Markup('<pre class="error">{}</pre>').format(
            strip_ansi("\n".join(output["traceback"]))
        )
    text = "".join(output.get("text") or data.get("text/plain", ""))
    return Markup("<pre>{}</pre>").format(text[:MAX_OUTPUT_CHARACTERS])
