"""Each command from start to exit, on a small input and on one fifty times as large."""

import json
import zipfile
from collections.abc import Iterator

import numpy as np
import pandas as pd
from classes import Row, class_of, seconds
from support.course import LAB1, Course, answered, insert, load

COLUMNS = ("Command", "Input", "Small", "Large", "Ratio")
SMALL, LARGE = 10, 500
OWN_PRICES = "release/02_generalised_models/06_your_own_prices.ipynb"


def rows() -> Iterator[Row]:
    small, large = (list(_times(size)) for size in (SMALL, LARGE))
    for (command, few, quick), (_, many, slow) in zip(small, large, strict=True):
        inputs = f"{few.split()[0]} or {many}"
        yield command, inputs, f"{quick:.1f} s", f"{slow:.1f} s", f"{slow / quick:.1f}"


def _times(size: int) -> Iterator[tuple[str, str, float]]:
    with class_of(size, LAB1) as course:
        _move_to_canvas(course)
        for command, words in {
            "`linklab roster`": ("linklab", "roster", "roster.csv"),
            "`linklab import`": ("linklab", "import", LAB1, "submissions.zip"),
            "`linklab grade`": ("linklab", "grade", LAB1),
            "`linklab grade`, nothing changed": ("linklab", "grade", LAB1),
            "`nbgrader generate_feedback`": ("nbgrader", "generate_feedback", LAB1),
            "`nbgrader export`": ("nbgrader", "export"),
            "`nbgrader generate_assignment`": ("nbgrader", "generate_assignment", LAB1),
        }.items():
            yield command, f"{size} students", seconds(course, *words)
        assert [row["status"] for row in course.export().values()] == ["graded"] * size

        lab = course.drop("learner", insert(answered(), *["print(1)"] * size, after="setup"))
        cells = f"{size} added cells"
        yield "`linklab progress`", cells, seconds(course, "linklab", "progress", lab.parent)
        yield "`nbgrader validate`", cells, seconds(course, "nbgrader", "validate", lab)

        days = 100 * size
        _give_prices(course, days)
        run = ("nbconvert", "--execute", "--inplace", OWN_PRICES)
        yield '"Your own prices"', f"{days:,} days", seconds(course, *run)


def _move_to_canvas(course: Course) -> None:
    roster = ["username,lms_user_id"]
    with zipfile.ZipFile(course.root / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, lab in enumerate(sorted(course.root.glob("submitted/*/*/lab.ipynb")), 1):
            roster.append(f"{lab.parts[-3]},{number}")
            archive.write(lab, f"student_{number}_9{number}_lab.ipynb")
    (course.root / "roster.csv").write_text("\n".join(roster))
    (course.root / "submitted").rename(course.root / "downloaded")


def _give_prices(course: Course, days: int) -> None:
    walk = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, days).cumsum())
    dates = pd.bdate_range(end="2026-12-31", periods=days, name="Date")
    pd.Series(walk, dates, name="Close").to_csv(prices := course.root / "prices.csv")
    notebook = load(course.root / OWN_PRICES)
    (settings,) = [each for each in notebook["cells"] if each["source"].startswith("FILE = None")]
    settings["source"] = settings["source"].replace("None", repr(str(prices)), 1)
    (course.root / OWN_PRICES).write_text(json.dumps(notebook))
