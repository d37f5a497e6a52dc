"""The drills on the screen."""

import html
import math
import re
import time
from collections.abc import Iterable

import ipywidgets
from IPython.display import display

from linklab.study.drills.catalogue import Topic, find_topics
from linklab.study.drills.question import Drill, Problem, show
from linklab.study.drills.session import Session

_HEADLINES = {"right": "✓ Right.", "wrong": "✗ Not quite.", "unclear": "Not marked yet."}
_COLOURS = {"right": "#009E73", "wrong": "#D55E00", "unclear": "#888888"}
# The browser reports Enter and then, at once, the box's new value.
_ENTER_SECONDS = 1


def drills(topic: str | None = None, *, seed: int | None = None) -> None:
    """Practise by hand: a module ("01_logit_probit"), a lab item ("odds_ratio"), or everything.

    The numbers are fresh every time, unless a `seed` fixes them.
    """
    bundle = Panel(find_topics(topic), Session(seed)).box._repr_mimebundle_()
    bundle["text/plain"] = "Run this cell in JupyterLab for questions to do by hand."
    display(bundle, raw=True)


class Panel:
    """A question, a box for the answer, and the reply. Enter checks; Enter again moves on."""

    def __init__(self, topics: list[Topic], session: Session) -> None:
        self.session = session
        everything = [drill for topic in topics for drill in topic.drills]
        choices = {"Each in turn": everything} | {topic.title: topic.drills for topic in topics}
        menu = ipywidgets.Dropdown(
            options=list(choices), description="Topic", style={"description_width": "initial"}
        )
        self.prompt, self.reply, self.tally = (ipywidgets.HTML() for _ in range(3))
        self._entered_at, self._unchecked = -math.inf, False
        # Sent key by key, the last digit could arrive after Enter, and be left out of the mark.
        self.entry = ipywidgets.Text(
            description="Your answer",
            placeholder="then press Enter",
            continuous_update=False,
            style={"description_width": "initial"},
            layout={"width": "240px"},
        )
        self.check, reveal, self.onward = (
            ipywidgets.Button(description=label, layout={"width": "auto"})
            for label in ("Check", "Show the working", "Next question")
        )
        controls = ipywidgets.HBox(
            [self.entry, self.check, reveal, self.onward], layout={"flex_flow": "row wrap"}
        )
        rows = [self.prompt, controls, self.reply, self.tally]
        self.box = ipywidgets.VBox(
            [menu, *rows] if len(topics) > 1 else rows, layout={"max_width": "720px"}
        )
        self.box.add_class("linklab-drills")

        menu.observe(lambda change: self._practise(choices[change.new]), "value")
        self.entry.on_msg(lambda _box, _content, _buffers: self._enter())
        self.entry.observe(lambda _: self._receive(), "value")
        self.check.on_click(lambda _: self._check())
        reveal.on_click(lambda _: self._reveal())
        self.onward.on_click(lambda _: self._move_on())
        self._practise(everything)

    def _practise(self, chosen: list[Drill]) -> None:
        self.session.practise(chosen)
        self._pose()

    def _move_on(self) -> None:
        self.session.next_question()
        self._pose()
        self.entry.focus()

    def _pose(self) -> None:
        self.entry.value = ""
        self.prompt.value = _announced(_set_out(self.session.question.problem))
        self.reply.value = ""

    def _enter(self) -> None:
        self._entered_at = time.monotonic()
        # A value that came earlier is not sent again, but a newer one may be on its way.
        if self._unchecked:
            self.reply.value = _announced("Press Enter once more to check this answer.")
            self.check.focus()

    def _receive(self) -> None:
        """A value also arrives when the learner leaves the box, say for a calculator."""
        self._unchecked = bool(self.entry.value)
        if self._unchecked and time.monotonic() - self._entered_at < _ENTER_SECONDS:
            self._check()

    def _check(self) -> None:
        self._entered_at, self._unchecked = -math.inf, False
        reply = self.session.answer(self.entry.value)
        words = f"<b>{_HEADLINES[reply.verdict]}</b> {_markup(reply.message)}"
        self._respond(words, _COLOURS[reply.verdict])
        if self.session.tried:
            self.tally.value = (
                f"{self.session.right} of {self.session.tried} right at the first try."
            )
        (self.entry if reply.verdict == "unclear" else self.onward).focus()

    def _reveal(self) -> None:
        self.session.give_up()
        self._respond("<b>The working</b>", _COLOURS["unclear"])
        self.onward.focus()

    def _respond(self, words: str, colour: str) -> None:
        if self.session.settled:
            steps = "".join(f"<li>{_markup(line)}</li>" for line in self.session.question.working)
            words += f'<ol style="margin:.4em 0">{steps}</ol>'
        self.reply.value = _announced(words, f"border-left:4px solid {colour};padding:.2em .8em")


def _announced(inner: str, style: str = "") -> str:
    style += ";font-size:14px;line-height:1.6;margin:.4em 0"
    return f'<div role="status" style="{style}">{inner}</div>'


def _set_out(problem: Problem) -> str:
    """The numbers run down the page, so that a narrow window hides none of them."""
    if not problem.table:
        return _markup(problem.prompt)
    lines = zip(*problem.table.values(), strict=True)
    rows = [_row("th", problem.table), *(_row("td", map(show, line)) for line in lines)]
    style = "margin-top:.4em;text-align:right;line-height:1.3"
    return f'{_markup(problem.prompt)}<table style="{style}">{"".join(rows)}</table>'


def _row(tag: str, cells: Iterable[str]) -> str:
    inner = (f'<{tag} style="padding-left:1.2em">{html.escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{''.join(inner)}</tr>"


def _markup(text: str) -> str:
    """Text as HTML, with `e^{z}` as a power."""
    return re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", html.escape(text))
