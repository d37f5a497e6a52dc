"""What a lab item asks for. A lab's graded cell builds these; nothing here knows any lab."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from linklab.exercises.outcome import Inputs, as_arguments, as_numbers

Value = float | tuple[float, ...]


@dataclass(frozen=True)
class Case:
    """A call that the student can see, its right value, and the values of known mistakes.

    The inputs are passed by position, in the order given; lists become NumPy arrays.
    """

    inputs: Inputs
    expected: Value
    mistakes: Mapping[Value, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Function:
    """A function to write. It earns its points when every visible and hidden case is right.

    `key` is a right answer, from which the values of the `hidden` inputs are computed; both
    belong in a hidden-test region. `example` is shown with the student's value, and not marked.
    `advice` follows a wrong value that matches no known mistake.
    """

    name: str
    _: KW_ONLY
    points: float
    cases: Sequence[Case]
    example: Inputs | None = None
    advice: str = ""
    tolerance: float = 1e-4
    hidden: Sequence[Inputs] = ()
    key: Callable[..., Any] | None = None

    @property
    def visible(self) -> list[Inputs]:
        """The inputs of each visible call: the cases, then the example."""
        return [case.inputs for case in self.cases] + ([self.example] if self.example else [])

    @cached_property
    def hidden_values(self) -> list[list[float]]:
        return [self.right_value(inputs) for inputs in self.hidden]

    def right_value(self, inputs: Inputs) -> list[float]:
        if self.key is None:
            raise ValueError(f"{self.name} has hidden inputs but no key.")
        return as_numbers(self.key(*as_arguments(inputs)))


@dataclass(frozen=True)
class Question:
    """One choice to make. `sealed` is `seal(label, right option)`; `advice` follows a wrong one."""

    label: str
    _: KW_ONLY
    points: float
    sealed: str
    advice: str


@dataclass(frozen=True)
class Choices:
    """A function without arguments that returns an option for each question.

    `options` maps each option to what a student who chose it wrongly should be told about it.
    """

    name: str
    _: KW_ONLY
    options: Mapping[str, str]
    questions: Sequence[Question]

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def visible(self) -> list[Inputs]:
        return [{}]

    @property
    def hidden(self) -> Sequence[Inputs]:
        return ()


Part = Function | Choices


class Item:
    """One graded cell: its `grade_id`, its parts, and the lesson to `reread`, as a file name."""

    def __init__(self, name: str, *parts: Part, title: str, reread: str = "") -> None:
        self.name = name
        self.parts = parts
        self.title = title
        self.reread = reread

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)


def normalise(text: str) -> str:
    """Drop what does not matter in a choice: case, spaces, punctuation, and how R² is spelt."""
    return re.sub(r"r[2²]$", "rsquared", re.sub(r"[\W_]+", "", text.casefold()))


def seal(label: str, option: str) -> str:
    """Hide a question's right option from a glance. Trying every option still finds it."""
    return hashlib.sha256(f"{normalise(label)}:{normalise(option)}".encode()).hexdigest()[:12]
