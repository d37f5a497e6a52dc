"""Read a cell's code without running it: what it defines, and what is still a stub."""

import ast
import functools
import re
import warnings
from collections.abc import Collection, Sequence

_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)
_DEFINITION = re.compile(r"^def (\w+)", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


@functools.lru_cache(maxsize=128)
def statements(source: str) -> list[ast.stmt] | None:
    """The top-level statements, or None where the cell is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(_MAGIC.sub("", source)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def defined(source: str) -> set[str]:
    """The names given a function, class or value, stubs included."""
    if (body := statements(source)) is None:
        return set(_DEFINITION.findall(source))
    return {name for statement in body for name in _names(statement)}


def attempted(source: str) -> set[str]:
    """The names that are defined as more than a stub."""
    if (body := statements(source)) is None:
        return defined(source)
    return {name for statement in body if not _is_stub(statement) for name in _names(statement)}


def without_stubs(source: str, names: Collection[str]) -> str:
    """Blank out the stubs of `names`, so that they cannot replace an answer given elsewhere."""
    lines = source.split("\n")
    for statement in statements(source) or []:
        if (
            isinstance(statement, ast.FunctionDef)
            and statement.name in names
            and _is_stub(statement)
        ):
            span = _span(statement)
            lines[span] = [""] * len(lines[span])
    return "\n".join(lines)


def definitions_only(source: str) -> str:
    """What is safe to keep of a cell that hung: imports, functions, classes and constants."""
    return _join(source, [each for each in statements(source) or [] if _is_definition(each)])


def additions(edited: str, original: str) -> str:
    """The imports, definitions and assignments that were typed into a cell."""
    known = {_join(original, [statement]) for statement in statements(original) or []}
    new = [
        statement
        for statement in statements(edited) or []
        if isinstance(statement, (*_DEFINITIONS, ast.Assign))
        and _join(edited, [statement]) not in known
    ]
    return _join(edited, new)


def last_expression(source: str) -> ast.expr | None:
    body = statements(source)
    return body[-1].value if body and isinstance(body[-1], ast.Expr) else None


def check_call(source: str) -> ast.Call | None:
    """The `linklab.check(...)` that a cell ends in, if it does."""
    match last_expression(source) if "linklab.check" in source else None:
        case ast.Call(func=ast.Attribute(value=ast.Name(id="linklab"), attr="check")) as found:
            return found
    return None


def _names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Assign):
        return [target.id for target in statement.targets if isinstance(target, ast.Name)]
    return []


def _is_stub(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and all(
        isinstance(line, ast.Pass | ast.Raise)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in statement.body
    )


def _is_definition(statement: ast.stmt) -> bool:
    return isinstance(statement, _DEFINITIONS) or (
        isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant | ast.Lambda)
    )


def _span(statement: ast.stmt) -> slice:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
    return slice(first - 1, statement.end_lineno)


def _join(source: str, chosen: Sequence[ast.stmt]) -> str:
    lines = _lines(source)
    return "\n".join(line for statement in chosen for line in lines[_span(statement)])


@functools.lru_cache(maxsize=4)
def _lines(source: str) -> list[str]:
    return source.split("\n")
