"""Turn a drill and a seed into a question whose answer and mistakes can be told apart."""

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

#: How far, as a share of its size, rounded steps may carry an answer from a known mistake.
MISTAKE_SLACK = 0.01
#: Numbers for which rounded steps would move the answer by more than this share are not asked.
MOST_SLACK = 0.04


@dataclass(frozen=True)
class Problem:
    """What a drill asks. `mistakes` maps the words for each slip to the value that it gives."""

    prompt: str
    answer: float
    mistakes: Mapping[str, float]
    #: Columns of numbers that go with the prompt, by their headings.
    table: Mapping[str, Sequence[float]] = field(default_factory=dict)
    #: The answer is itself a percentage, so that "−2.1%" means −2.1.
    in_percent: bool = False


class Working:
    """The lines of a calculation. It can round some steps, as someone with a pencil would."""

    def __init__(self, rounded: Collection[int] = (), place: float = 0.01, halves: int = 1) -> None:
        """`halves` is 1 to round a half up, and −1 to round it down."""
        self.lines: list[str] = []
        self._rounded, self._place, self._halves = rounded, place, halves

    def note(self, sentence: str) -> None:
        self.lines.append(sentence)

    def step(self, label: str, arithmetic: str, value: float) -> float:
        if len(self.lines) in self._rounded:
            place = min(self._place, precision(value))
            value = round(value / place + self._halves * 1e-6) * place
        self.lines.append(f"{label}: {arithmetic} = {show(value)}")
        return value

    def result(self, label: str, arithmetic: str, value: float) -> float:
        self.lines.append(f"{label}: {arithmetic} = {show_answer(value)}")
        return value


Drill = Callable[[Random, Working], Problem]


@dataclass(frozen=True)
class Question:
    problem: Problem
    working: list[str]
    #: How far the answer moves if any or all of the steps are rounded to two decimals.
    slack: float


def ask(drill: Drill, seed: int) -> Question:
    """Draw numbers until no two ways of answering agree to two significant figures."""
    seeds = Random(seed)
    while True:
        question = _work_through(drill, seeds.getrandbits(64))
        problem = question.problem
        reaches = [(problem.answer, question.slack)] + [
            (value, MISTAKE_SLACK * abs(value)) for value in problem.mistakes.values()
        ]
        if question.slack < MOST_SLACK * abs(problem.answer) and all(
            abs(a - b) > a_slack + b_slack + (precision(a) + precision(b)) / 2
            for (a, a_slack), (b, b_slack) in itertools.combinations(reaches, 2)
        ):
            return question


def _work_through(drill: Drill, seed: int) -> Question:
    working = Working()
    problem = drill(Random(seed), working)
    steps = range(len(working.lines) - 1)
    pencils = [Working(steps, 0.001)] + [
        Working(some, halves=halves)
        for count in steps
        for some in itertools.combinations(steps, count + 1)
        for halves in (1, -1)
    ]
    # A tenth is added for those who round one step more finely than the next.
    slack = 1.1 * max(abs(drill(Random(seed), each).answer - problem.answer) for each in pencils)
    return Question(problem, working.lines, slack)


def precision(value: float) -> float:
    """The place of the second significant figure: the coarsest rounding that still answers."""
    return 10.0 ** (math.floor(math.log10(abs(value)) + 1e-9) - 1) if abs(value) > 1e-9 else 0.001


def draw(random: Random, low: float, high: float, step: float, *, signed: bool = False) -> float:
    """A round number from `low` to `high`; if `signed`, as likely to be negative."""
    size = round(step * random.randint(round(low / step), round(high / step)), 6)
    return size * random.choice((-1, 1)) if signed else size


def show(value: float, decimals: int = 4) -> str:
    return f"{round(value, decimals) + 0.0:.10g}".replace("-", "−")


def show_answer(value: float) -> str:
    """To three significant figures."""
    return show(value, round(1 - math.log10(precision(value))))


def term(value: float) -> str:
    """A number that follows an operator."""
    return f"({show(value)})" if value < 0 else show(value)


def listed(values: Iterable[float]) -> str:
    return ", ".join(map(show, values))


def added(values: Iterable[float]) -> str:
    first, *rest = values
    return " + ".join([show(first), *map(term, rest)])
