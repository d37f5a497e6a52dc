"""How `nbgrader autograde` scales, under this course's configuration."""

import contextlib
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import psutil
from classes import LABS, Row, class_of, seconds
from support.course import answered, insert

COLUMNS = ("Lab", "Measure", "Value", "Compared with", "Ratio")


def rows() -> Iterator[Row]:
    for lab, module in LABS.items():
        small_time, small_memory = _time_and_memory(100, module)
        time, memory = _time_and_memory(1000, module)
        again, start_up = _unchanged(module)
        looping, honest = _endless_loop(module)
        for measure, value, base, unit, base_is in (
            ("Time per submission, of 1,000", time, small_time, "ms", "of 100"),
            ("Peak memory, for 1,000", memory, small_memory, "MB", "for 100"),
            ("300 unchanged submissions", again, start_up, "ms", "for `--help`"),
            ("One submission with an endless loop", looping, honest, "ms", "without"),
        ):
            compared = f"{base:,.0f} {unit} {base_is}"
            yield lab, measure, f"{value:,.0f} {unit}", compared, f"{value / base:.2f}"


def _time_and_memory(size: int, module: str) -> tuple[float, float]:
    with class_of(size, module) as course, ThreadPoolExecutor() as pool:
        timed, peak = pool.submit(seconds, course, "nbgrader", "autograde", module), 0
        while wait([timed], timeout=0.25).not_done:
            peak = max(peak, _memory_of_children())
        assert len(course.export(module)) == size
    return 1000 * timed.result() / size, peak / 1e6


def _memory_of_children() -> int:
    """PSS, which counts a page once however many forks share it."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


def _unchanged(module: str) -> tuple[float, float]:
    command = ("nbgrader", "autograde", module)
    with class_of(300, module) as course:
        course.run(*command)
        pairs = [(seconds(course, *command), seconds(course, *command, "--help")) for _ in range(5)]
    again, start_up = map(statistics.median, zip(*pairs, strict=True))
    return 1000 * again, 1000 * start_up


def _endless_loop(module: str) -> tuple[float, float]:
    times = []
    for scratch in ("while True: pass", "pass"):
        with class_of(0, module) as course:
            course.drop("student", insert(answered(module), scratch, after="setup"), module)
            times.append(1000 * seconds(course, "nbgrader", "autograde", module))
    return times[0], times[1]
