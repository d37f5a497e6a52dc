"""Call a student's function, and reduce whatever happens to plain values."""

import contextlib
import io
import traceback
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

Inputs = Mapping[str, float | Sequence[float]]

MAX_VALUES = 1000
MAX_TEXT = 300


@dataclass(frozen=True)
class Outcome:
    """What one call gave. It holds no object of the student's, so it can cross as JSON."""

    kind: Literal["numbers", "words", "other", "unwritten", "undefined", "error"]
    numbers: list[float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    #: The keys of `words`, if they came as a mapping.
    labels: list[str] = field(default_factory=list)
    #: What came back or went wrong, in words.
    detail: str = ""


def as_arguments(inputs: Inputs) -> list[Any]:
    """Fresh arguments, so that a function which changes its arrays harms no other call."""
    return [value if np.isscalar(value) else np.array(value) for value in inputs.values()]


def as_numbers(value: Any) -> list[float]:
    """Flatten a number, array, list, tuple or Series. Raises for anything else."""
    if isinstance(value, list | tuple):
        return [number for member in value for number in as_numbers(member)]
    if value is None or np.asarray(value).dtype.kind in "bcSU":
        raise TypeError("not a number")
    numbers: list[float] = np.asarray(value, dtype=float).ravel()[: MAX_VALUES + 1].tolist()
    return numbers


def call(namespace: Mapping[str, Any], name: str, inputs: Inputs) -> Outcome:
    """Call `name` on `inputs`. What it prints or warns is dropped: it must not cost a mark."""
    if name not in namespace:
        return Outcome("undefined")
    answer, unheard = namespace[name], io.StringIO()
    try:
        with (
            contextlib.redirect_stdout(unheard),
            contextlib.redirect_stderr(unheard),
            warnings.catch_warnings(action="ignore"),
        ):
            # A choice may be written as a plain value: `verdict = "b"`.
            return _reduce(answer(*as_arguments(inputs)) if inputs or callable(answer) else answer)
    except NotImplementedError as error:
        return Outcome("unwritten", detail=traceback.extract_tb(error.__traceback__)[-1].name)
    except (Exception, SystemExit) as error:
        return Outcome("error", detail=_explain(error, answer))


def _reduce(value: Any) -> Outcome:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        numbers = as_numbers(value)
        if len(numbers) > MAX_VALUES:
            return Outcome("other", detail=f"more than {MAX_VALUES:,} numbers")
        return Outcome("numbers", numbers=numbers)
    if isinstance(value, str):
        return Outcome("words", words=_texts([value]), detail=f"the text {value[:MAX_TEXT]!r}")
    detail = "None" if value is None else f"a value of type {type(value).__name__[:MAX_TEXT]}"
    if hasattr(value, "items"):
        pairs = dict(value.items())
        return Outcome("words", words=_texts(pairs.values()), labels=_texts(pairs), detail=detail)
    if isinstance(value, list | tuple | np.ndarray) and np.ndim(value) == 1:
        return Outcome("words", words=_texts(value), detail=detail)
    return Outcome("other", detail=detail)


def _texts(values: Any) -> list[str]:
    return ["" if value is None else str(value)[:MAX_TEXT] for value in list(values)[:MAX_VALUES]]


def _explain(error: BaseException, answer: Any) -> str:
    """The error in one line, with the student's line that raised it."""
    text = f"{type(error).__name__}: {error}"[:MAX_TEXT]
    cell = getattr(getattr(answer, "__code__", None), "co_filename", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename == cell and frame.line]
    return f"{text}, in the line `{lines[-1][:MAX_TEXT]}`" if lines else text
