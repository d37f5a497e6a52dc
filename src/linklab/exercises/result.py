"""An item's marks, as text, as HTML and as data in a notebook's output."""

import html
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from linklab.exercises.judge import Mark, Verdict

#: The key under which a check's output keeps its result in the output's metadata.
METADATA_KEY = "linklab"

_SIGNS = {"right": "✓", "wrong": "✗", "not attempted": "○"}
_COLOURS = {"right": "#009E73", "wrong": "#D55E00", "not attempted": "#888888"}


@dataclass(frozen=True)
class Result:
    """How one item went."""

    name: str
    title: str
    reread: str
    marks: list[Mark]

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        marks = [Mark(**mark) for mark in fields["marks"]]
        return cls(fields["name"], fields["title"], fields["reread"], marks)

    @property
    def points(self) -> float:
        return float(sum(mark.points for mark in self.marks))

    @property
    def earned(self) -> float:
        return float(sum(mark.earned for mark in self.marks))

    @property
    def verdict(self) -> Verdict:
        verdicts = {mark.verdict for mark in self.marks}
        if "wrong" in verdicts:
            return "wrong"
        return "right" if verdicts == {"right"} else "not attempted"

    def text(self) -> str:
        lines = [f"{_headline(mark)} {mark.message}".strip() for mark in self.marks]
        return "\n".join([self._title(), *lines])

    def html(self) -> str:
        rows = "".join(
            f'<div style="margin-top:.4em"><b>{html.escape(_headline(mark))}</b> '
            f"{with_code(mark.message)}</div>"
            for mark in self.marks
        )
        # MathJax must leave the messages alone: they quote the student's own text.
        return (
            '<div class="linklab-result tex2jax_ignore mathjax_ignore" style="line-height:1.5;'
            f'padding:.3em .8em;border-left:4px solid {_COLOURS[self.verdict]}">'
            f"<b>{html.escape(self._title())}</b>{rows}</div>"
        )

    def output(self) -> dict[str, Any]:
        """The `data` and `metadata` of a display output."""
        return {
            "data": {"text/plain": self.text(), "text/html": self.html()},
            "metadata": {METADATA_KEY: asdict(self)},
        }

    def _title(self) -> str:
        return f"{self.title}: {self.earned:g} of {self.points:g} points"


def with_code(message: str) -> str:
    """A message as HTML, with its `backquoted` spans as code. All of it stays text."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(message))


def _headline(mark: Mark) -> str:
    score = f"{mark.earned:g} of {mark.points:g}"
    return f"{_SIGNS[mark.verdict]} {mark.name}: {mark.verdict} ({score})."
