"""Mark a typed answer. What may be only a matter of notation is queried, never marked wrong."""

import math
from dataclasses import dataclass
from typing import Literal

from linklab.study.drills.question import MISTAKE_SLACK, Question, precision, show, show_answer
from linklab.study.drills.typed import read

_FLOAT_NOISE = 1e-9


@dataclass(frozen=True)
class Reply:
    verdict: Literal["right", "wrong", "unclear"]
    message: str


def mark(question: Question, text: str) -> Reply:
    try:
        typed = read(text)
    except ValueError as error:
        return Reply("unclear", str(error))
    problem, answer = question.problem, question.problem.answer
    scale = 0.01 if typed.percent and not problem.in_percent else 1
    value, place = typed.value * scale, typed.place * scale

    if _rounds_to(answer, question.slack, value, place):
        unit = "%" if problem.in_percent else ""
        return Reply("right", f"The answer is {show_answer(answer)}{unit}.")
    close = abs(value - answer) < place + question.slack - _FLOAT_NOISE
    for words, slip in problem.mistakes.items():
        # A coarse answer that could be the right one is a known mistake only if it is just that.
        slack, fineness = (0, precision(slip) / 10) if close else (MISTAKE_SLACK * abs(slip), place)
        if _rounds_to(slip, slack, value, fineness):
            return Reply("wrong", words)
    if close:
        return Reply(
            "unclear", "That is too roughly rounded to mark. Give three significant figures."
        )
    if typed.doubtful_comma:
        return Reply("unclear", "That comma could mark decimals or thousands. Use a decimal point.")
    factor = 100 if problem.in_percent else 0.01
    if not typed.percent and _rounds_to(answer, question.slack, value * factor, place * factor):
        meant = show(value * 100 if problem.in_percent else value)
        return Reply("unclear", f"Do you mean {meant}%? If so, type it with the % sign.")
    if _rounds_to(answer, question.slack, -value, place):
        return Reply("wrong", "The size is right, but the sign is not.")
    return Reply(
        "wrong",
        "That is none of the usual slips. Compare your working with this, line by line.",
    )


def _rounds_to(exact: float, slack: float, value: float, place: float) -> bool:
    """Dropped zeros are understood: 0.6 is taken for 0.60, so it answers 0.599 but not 0.62."""
    return abs(value - exact) <= slack + min(place or math.inf, precision(exact)) / 2 + _FLOAT_NOISE
