"""A run of questions, and the tally of first tries."""

from random import Random

from linklab.study.drills.marking import Reply, mark
from linklab.study.drills.question import Drill, Question, ask


class Session:
    """Goes through its drills in order, round after round, with fresh numbers each time."""

    question: Question
    #: The working has been shown, so a further try at this question is not counted.
    settled: bool

    def __init__(self, seed: int | None = None) -> None:
        self.right = self.tried = 0
        self._random = Random(seed)
        self._queue: list[Drill] = []

    def practise(self, drills: list[Drill]) -> None:
        self._queue = list(drills)
        self.next_question()

    def next_question(self) -> None:
        self._queue.append(self._queue.pop(0))
        self.question = ask(self._queue[-1], self._random.getrandbits(64))
        self.settled = False

    def answer(self, text: str) -> Reply:
        reply = mark(self.question, text)
        if reply.verdict != "unclear" and not self.settled:
            self.settled = True
            self.tried += 1
            self.right += reply.verdict == "right"
        return reply

    def give_up(self) -> None:
        self.settled = True
