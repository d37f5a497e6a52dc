"""A scratch course with a simulated class, and a stopwatch for its commands."""

import contextlib
import tempfile
import time
from collections.abc import Iterator

from support.course import LAB1, LAB2, Course

from linklab.teaching.simulate import simulate_class

LABS = {"Lab 1": LAB1, "Lab 2": LAB2}
Row = tuple[str, ...]


@contextlib.contextmanager
def class_of(size: int, module: str, *, stock: bool = False) -> Iterator[Course]:
    """The same size gives the same class: distinct, and right, wrong or blank item by item."""
    with tempfile.TemporaryDirectory() as folder:
        course = Course(folder, stock=stock)
        course.run("nbgrader", "generate_assignment", module, "--force")
        simulate_class(course.root, module, size, seed=2027)
        yield course


def move_to_exchange(course: Course, module: str) -> None:
    """Leave the class where `nbgrader submit` would have, for `collect` to find."""
    course.run("nbgrader", "release_assignment", module)
    for folder in list(course.root.glob(f"submitted/*/{module}")):
        moment = (folder / "timestamp.txt").read_text()
        name = f"{folder.parent.name}+{module}+{moment}+x"
        folder.rename(course.exchange / "linklab" / "inbound" / name)


def seconds(course: Course, *command: str) -> float:
    start = time.perf_counter()
    course.run(*command)
    return time.perf_counter() - start
