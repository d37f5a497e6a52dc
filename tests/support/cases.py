"""Grade a class of named cases once, then hold each to the result that it should have."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from support.course import LAB1, answered, extended, weights

#: Differs from the model's answer in the sign of z, and costs 10 of the item's 15 points.
REVERSED_SIGN = "def logit_probability(z):\n    return 1 / (1 + math.exp(z))"


def mixed():
    """One mistake and one blank item, so that neither free marks nor a 0 can pass for it."""
    return extended(answered(leave=["odds_ratio"]), "probability", REVERSED_SIGN)


DESERVED = weights(LAB1) | {"probability": 5, "odds_ratio": 0}


@dataclass
class Case:
    """`files` is a notebook, or files by name. `marks` gives items that differ from `DESERVED`."""

    files: object
    status: str = "graded"
    marks: Mapping[str, float] = field(default_factory=dict)
    #: Words that the instructor's notes, and the student's feedback, must hold.
    note: str = ""
    feedback: str = ""


class GradedClass:
    def __init__(self, course, cases):
        self.course, self.cases = course, cases
        for student, case in cases.items():
            single = isinstance(case.files, bytes) or "cells" in case.files
            for name, content in ({"lab.ipynb": case.files} if single else case.files).items():
                course.drop(student, content, name=name)
        self.submitted = self.read_submitted()
        self.log = course.run("nbgrader", "autograde", LAB1).stdout
        course.run("nbgrader", "generate_feedback", LAB1)
        self.rows, self.marks = course.export(), course.marks()

    def read_submitted(self):
        files = (self.course.root / "submitted").rglob("*")
        return {path: path.read_bytes() for path in files if path.is_file()}

    def check(self, student):
        case, row = self.cases[student], self.rows[student]
        assert row["status"] == case.status, row["notes"]
        assert case.note in row["notes"]
        assert case.feedback in self.course.feedback(student)
        if case.status == "held":
            assert row["score"] == ""
            assert row["notes"] in self.log
        else:
            expected = DESERVED | dict(case.marks)
            assert {item: self.marks[student][item] for item in expected} == expected
            assert float(row["score"]) == sum(expected.values())
