"""The class report: one page that needs no network and runs no script."""

import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from linklab.exercises.result import with_code
from linklab.grading.folders import write_whole
from linklab.grading.sheet import Sheet
from linklab.teaching.findings import histogram, item_findings

_HEADLINE_MISTAKES = 5


def write_report(path: Path, sheet: Sheet, source: Path, warnings: Sequence[str]) -> None:
    marked = [row for row in sheet.rows if row.score is not None]
    scores = [row.score or 0 for row in marked]
    items = item_findings(sheet, marked, source)
    mistakes = [(item, mistake) for item in items for mistake in item.mistakes]
    mistakes.sort(key=lambda pair: -len(pair[1].students))
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters |= {
        "number": lambda value: f"{round(value, 2):g}",
        "with_code": lambda text: Markup(with_code(text)),
        "lateness": _lateness,
    }
    page = templates.get_template("report.html").render(
        sheet=sheet,
        warnings=warnings,
        statuses=Counter(row.status for row in sheet.rows),
        scores=scores,
        median=statistics.median(scores) if scores else None,
        bands=histogram(scores, sheet.max_score),
        items=items,
        commonest=mistakes[:_HEADLINE_MISTAKES],
    )
    write_whole(path, page.encode(errors="replace"))


def _lateness(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit} late"
    return "late"
