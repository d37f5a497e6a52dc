"""Random mixes of harmless damage never change a mark."""

import random

import pytest
from support.answers import MISTAKES, RIGHT
from support.course import (
    LAB1,
    LAB2,
    Course,
    answered,
    duplicate,
    grade_id,
    new_cell,
    weights,
)

from linklab.grading.code import defined

SEEDS = range(30)
SCRATCH = ["x = 1", "print(undefined)", "1 +", "import sys; sys.exit()", "check = None", "", "%ls"]


def some(cells, dice):
    share = dice.choice([0.1, 0.5, 1])
    return [each for each in cells if dice.random() < share]


def reorder(cells, dice):
    for each in some(cells, dice):
        cells.remove(each)
        cells.insert(dice.randint(0, len(cells)), each)


def duplicate_cells(cells, dice):
    for each in some(cells, dice):
        cells.insert(dice.randint(0, len(cells)), duplicate(each) | {"id": str(dice.random())[2:]})


def delete_locked(cells, dice):
    for each in some(cells, dice):
        if each["metadata"].get("nbgrader", {}).get("locked") or each["cell_type"] == "markdown":
            cells.remove(each)


def strip_metadata(cells, dice):
    for each in some(cells, dice):
        each["metadata"] = {}


def renumber(cells, dice):
    for each in some(cells, dice):
        each["id"] = str(dice.random())[2:]


def add_scratch(cells, dice):
    for source in dice.choices(SCRATCH, k=6):
        fresh = new_cell(source, dice.choice(["code", "code", "markdown", "raw"]))
        cells.insert(dice.randint(0, len(cells)), fresh)


DAMAGE = [reorder, duplicate_cells, delete_locked, strip_metadata, renumber, add_scratch]


def submission(module, dice):
    """Each item is right, mistaken or blank."""
    notebook = answered(module, leave=[item for item in weights(module) if dice.random() < 0.2])
    for answer in notebook["cells"]:
        if (grade_id(answer) or "").endswith("_answer") and "NotImplemented" not in answer[
            "source"
        ]:
            choices = [
                dice.choice([dice.choice(RIGHT[name]), dice.choice(MISTAKES[name])[0]])
                for name in sorted(defined(answer["source"]))
            ]
            answer["source"] = "\n\n".join(choices)
    return notebook


@pytest.mark.parametrize("module", [LAB1, LAB2])
def test_damage_never_changes_a_mark(tmp_path, module):
    course = Course(tmp_path)
    for seed in SEEDS:
        dice = random.Random(seed)
        notebook = submission(module, dice)
        course.drop(f"clean-{seed}", notebook, module)
        for damage in dice.choices(DAMAGE, k=dice.randint(2, 6)):
            damage(notebook["cells"], dice)
        course.drop(f"damaged-{seed}", notebook, module)
    course.run("nbgrader", "autograde", module)
    marks, rows = course.marks(module), course.export(module)
    assert {seed: marks[f"damaged-{seed}"] for seed in SEEDS} == {
        seed: marks[f"clean-{seed}"] for seed in SEEDS
    }
    assert {rows[f"clean-{seed}"]["status"] for seed in SEEDS} == {"graded"}
    assert {rows[f"damaged-{seed}"]["status"] for seed in SEEDS} <= {"graded", "repaired"}
    assert len({row["score"] for row in rows.values()}) > 10
