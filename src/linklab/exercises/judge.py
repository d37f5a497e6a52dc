"""The one judge: outcomes in, marks out. It runs no student code and touches nothing."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from linklab.exercises.errors import remedy
from linklab.exercises.item import Case, Choices, Function, Part, Question, normalise, seal
from linklab.exercises.outcome import Inputs, Outcome, as_numbers

# Rounding that scraped through the visible cases must not fail on the hidden ones.
HIDDEN_SLACK = 5

_NO_RETURN = "End the function with `return`: printing a value does not hand it back."
_GENERAL_ADVICE = (
    "That is none of the usual slips. Work this call through by hand and compare each step with "
    "your code, above all its brackets: `a / (b + c)` is not `a / b + c`."
)

Verdict = Literal["right", "wrong", "not attempted"]


@dataclass(frozen=True)
class Mark:
    """The result for one function or one question. Its words never draw on a hidden call."""

    name: str
    points: float
    verdict: Verdict
    message: str = ""
    #: The known mistake that was recognised, if any.
    mistake: str = ""

    @property
    def earned(self) -> float:
        return self.points if self.verdict == "right" else 0


def judge(part: Part, visible: Sequence[Outcome], hidden: Sequence[Outcome] | None) -> list[Mark]:
    """Mark a part from the outcomes of `part.visible` and, unless None, of `part.hidden`."""
    if isinstance(part, Choices):
        return _judge_choices(part, visible[0])
    return [_judge_function(part, visible, hidden)]


def agrees(got: Sequence[float], expected: Sequence[float], tolerance: float) -> bool:
    return len(got) == len(expected) and all(
        abs(a - b) <= tolerance * max(1, abs(b)) for a, b in zip(got, expected, strict=True)
    )


def _matches(outcome: Outcome, value: object, tolerance: float) -> bool:
    return outcome.kind == "numbers" and agrees(outcome.numbers, as_numbers(value), tolerance)


def _judge_function(
    part: Function, visible: Sequence[Outcome], hidden: Sequence[Outcome] | None
) -> Mark:
    if blank := _blank(part.name, visible[0]):
        return Mark(part.name, part.points, "not attempted", blank)
    failures = [
        (case, outcome)
        for case, outcome in zip(part.cases, visible, strict=False)
        if not _matches(outcome, case.expected, part.tolerance)
    ]
    for case, outcome in failures:
        for value, mistake in case.mistakes.items():
            if _matches(outcome, value, part.tolerance):
                message = f"{_what_happened(part, case, outcome)} {mistake}"
                return Mark(part.name, part.points, "wrong", message, mistake)
    if failures:
        case, outcome = failures[0]
        message = f"{_what_happened(part, case, outcome)} {_diagnosis(part, case, outcome)}"
        return Mark(part.name, part.points, "wrong", message.strip())
    if hidden is not None and not all(
        _matches(outcome, value, part.tolerance * HIDDEN_SLACK)
        for outcome, value in zip(hidden, part.hidden_values, strict=True)
    ):
        mistake = "Right for the visible cases only. It has to compute its result for any input."
        return Mark(part.name, part.points, "wrong", mistake, mistake)
    if part.example and visible[-1].kind == "numbers":
        shown = f"{_spell_call(part.name, part.example)} gives {_spell(visible[-1].numbers)}"
        return Mark(part.name, part.points, "right", f"With the lesson's numbers, {shown}.")
    return Mark(part.name, part.points, "right")


def _blank(name: str, outcome: Outcome) -> str:
    if outcome.kind == "undefined":
        return f"`{name}` is not defined. Run the cell that defines it, and fix any error there."
    if outcome.kind != "unwritten":
        return ""
    if outcome.detail != name:
        return f"It calls `{outcome.detail}`, which is not written yet."
    return (
        "Replace `raise NotImplementedError()` with your code, and run that cell again. If the "
        "cell shows an error, fix it first: until then, the old version is checked."
    )


def _what_happened(part: Function, case: Case, outcome: Outcome) -> str:
    called = _spell_call(part.name, case.inputs)
    if outcome.kind == "error":
        return f"{called} stopped: {outcome.detail}."
    if blank := _blank(part.name, outcome):
        return f"{called} did not return. {blank}"
    got = _spell(outcome.numbers) if outcome.kind == "numbers" else outcome.detail
    return f"{called} gave {got}; it should give {_spell(as_numbers(case.expected))}."


def _diagnosis(part: Function, case: Case, outcome: Outcome) -> str:
    """Slips that any function can make, whatever it computes."""
    expected, got = as_numbers(case.expected), outcome.numbers
    if outcome.detail == "None":
        return _NO_RETURN
    if outcome.kind == "error":
        return remedy(outcome.detail)
    if outcome.kind in ("words", "other"):
        return _ask_for_numbers(outcome.detail, len(expected))
    if outcome.kind != "numbers":
        return ""
    if len(got) != len(expected):
        return f"Return {_count(len(expected))}, not {len(got)}. {part.advice}"
    if not all(map(math.isfinite, got)):
        return "Look for a division by zero, or the logarithm of zero or of a negative number."
    if agrees([number / 100 for number in got], expected, part.tolerance):
        return "That is 100 times too large: return a proportion, not a percentage."
    if agrees(got[::-1], expected, part.tolerance):
        return "The numbers are right, in the reverse order."
    if any(agrees(got, [round(x, digits) for x in expected], 1e-9) for digits in (2, 3)):
        return "That is the right value, rounded. Return it with all its digits."
    return part.advice or _GENERAL_ADVICE


def _ask_for_numbers(returned: str, wanted: int) -> str:
    if returned.endswith(("method", "function", "ufunc")):
        return "That is a function which was never called. It needs brackets, as in `a.mean()`."
    if returned.endswith("ResultsWrapper"):
        return "That is the whole fit. Its coefficients are in its `params`."
    return f"Return {_count(wanted)} and nothing else."


def _count(numbers: int) -> str:
    return "one number" if numbers == 1 else f"{numbers} numbers"


def _judge_choices(part: Choices, outcome: Outcome) -> list[Mark]:
    count = len(part.questions)
    if blank := _blank(part.name, outcome):
        return [Mark(part.name, part.points, "not attempted", blank)]
    if outcome.kind == "error":
        advice = "Each choice is text, so it needs quotation marks."
        return [Mark(part.name, part.points, "wrong", f"It stopped: {outcome.detail}. {advice}")]
    if outcome.detail == "None":
        return [Mark(part.name, part.points, "wrong", f"`{part.name}` gave None. {_NO_RETURN}")]
    words = outcome.words
    if outcome.labels and count > 1:
        by_label = dict(zip(map(normalise, outcome.labels), words, strict=False))
        words = [by_label.get(normalise(question.label), "") for question in part.questions]
    elif len(words) == 1 and count > 1:
        words = re.split("[,;]", words[0])
    if len(words) != count:
        wanted = "one choice, as text" if count == 1 else f"a dictionary of {count} choices"
        return [Mark(part.name, part.points, "wrong", f"`{part.name}` should return {wanted}.")]
    return [_judge_choice(part, *pair) for pair in zip(part.questions, words, strict=True)]


def _judge_choice(part: Choices, question: Question, word: str) -> Mark:
    label, points = question.label, question.points
    if not normalise(word):
        return Mark(label, points, "not attempted", f"Give a choice for `{label}`.")
    if seal(label, word) == question.sealed:
        return Mark(label, points, "right")
    for option, explanation in part.options.items():
        if normalise(option) == normalise(word):
            mistake = " ".join(filter(None, [f"Not `{option}`.", explanation, question.advice]))
            return Mark(label, points, "wrong", mistake, mistake)
    options = ", ".join(f"`{option}`" for option in part.options)
    message = f"`{word}` is not one of the options: {options}. Spell yours as it is here."
    return Mark(label, points, "wrong", message)


def _spell_call(name: str, inputs: Inputs) -> str:
    """The call as a student could paste it into a cell."""
    arguments = (
        f"{label}=np.array({list(value)})" if isinstance(value, Sequence) else f"{label}={value}"
        for label, value in inputs.items()
    )
    return f"`{name}({', '.join(arguments)})`"


def _spell(numbers: Sequence[float]) -> str:
    shown = [f"{number:.5g}" for number in numbers[:8]] + ["…"] * (len(numbers) > 8)
    return shown[0] if len(shown) == 1 else f"({', '.join(shown)})"
