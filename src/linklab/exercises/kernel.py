"""The check that a lab's graded cell runs in the student's own kernel."""

import os
import sys
import textwrap
from collections.abc import Mapping
from typing import Any

from IPython.display import publish_display_data

from linklab.exercises.item import Item, Part
from linklab.exercises.judge import Mark, judge
from linklab.exercises.outcome import call
from linklab.exercises.result import Result

#: The latest result of each item checked in this kernel, for the score card.
latest: dict[str, Result] = {}


def check(name: str, *parts: Part, title: str, reread: str = "") -> float:
    """Mark an item, show the result, and return the points, which nbgrader reads."""
    item = Item(name, *parts, title=title, reread=reread)
    result = latest[name] = mark_item(item, sys._getframe(1).f_globals)
    # Validate repeats a failing cell's stderr, and nothing else that the cell shows.
    if "NBGRADER_VALIDATING" in os.environ and result.earned < result.points:
        print(fit_for_validate(result.text()), file=sys.stderr, flush=True)
    publish_display_data(**result.output())
    return result.earned


def fit_for_validate(text: str) -> str:
    """`nbgrader validate` cuts off each line after 83 characters."""
    return "\n".join(
        textwrap.fill(line, 83, subsequent_indent="  ", break_on_hyphens=False)
        for line in text.splitlines()
    )


def mark_item(item: Item, namespace: Mapping[str, Any]) -> Result:
    """Mark an item whose answers are in this process."""
    marks: list[Mark] = []
    for part in item.parts:
        visible = [call(namespace, part.name, inputs) for inputs in part.visible]
        hidden = [call(namespace, part.name, inputs) for inputs in part.hidden]
        marks += judge(part, visible, hidden)
    return Result(item.name, item.title, item.reread, marks)
