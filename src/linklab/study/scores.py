"""The score card: points for each item, and what to reread."""

import html
import re
from collections.abc import Sequence
from urllib.parse import quote

from IPython.display import publish_display_data

from linklab.exercises import kernel
from linklab.exercises.result import Result

_NOTHING_YET = (
    "Nothing has been checked since this kernel started. "
    "Choose Run ▸ Run All Cells to bring in every item."
)
_FOOTNOTE = (
    "The total counts only the checks that have run since this kernel started: choose Run ▸ Run "
    "All Cells to bring in every item. If you hand the lab in, your functions are also tried on "
    "inputs that you have not seen."
)


def score_card() -> None:
    """Show the points of the items that have been checked in this kernel."""
    results = list(kernel.latest.values())
    if results:
        text = f"{text_table(results)}\n\n{_FOOTNOTE}"
        page = f"{_html_table(results)}<p>{_FOOTNOTE}</p>"
    else:
        text, page = _NOTHING_YET, f"<p>{_NOTHING_YET}</p>"
    publish_display_data(
        {"text/plain": text, "text/html": f'<div class="linklab-score-card">{page}</div>'}
    )


def text_table(results: Sequence[Result]) -> str:
    rows = [
        (result.title, [result], _status(result), _reread(result) and f"reread {result.reread}")
        for result in results
    ] + [("Total", list(results), "", "")]
    width = max(len(title) for title, *_ in rows)
    return "\n".join(
        f"{title:<{width}}  {_points(counted):>10}  {status:<13}  {advice}".rstrip()
        for title, counted, status, advice in rows
    )


def _html_table(results: Sequence[Result]) -> str:
    rows = "".join(
        _row("td", html.escape(result.title), _points([result]), _status(result), _link(result))
        for result in results
    )
    return (
        f"<table style='font-size:1em'><thead>{_row('th', 'Item', 'Points', 'Result', 'Reread')}"
        f"</thead><tbody>{rows}{_row('th', 'Total', _points(results), '', '')}</tbody></table>"
    )


def _row(tag: str, *cells: str) -> str:
    sides = ("left", "right", "left", "left")
    inner = "".join(
        f'<{tag} style="text-align:{side}">{cell}</{tag}>'
        for cell, side in zip(cells, sides, strict=True)
    )
    return f"<tr>{inner}</tr>"


def _points(results: Sequence[Result]) -> str:
    earned = sum(result.earned for result in results)
    return f"{earned:g} of {sum(result.points for result in results):g}"


def _status(result: Result) -> str:
    return "partly right" if 0 < result.earned < result.points else result.verdict


def _reread(result: Result) -> str:
    return "" if result.verdict == "right" else result.reread


def _link(result: Result) -> str:
    lesson = _reread(result)
    label = re.sub(r"^0*(\d+)_", r"Lesson \1: ", lesson.partition(".ipynb")[0]).replace("_", " ")
    return lesson and f'<a href="{quote(lesson, safe="/#")}">{html.escape(label)}</a>'
