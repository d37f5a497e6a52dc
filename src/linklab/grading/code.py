"""Read a cell's code without running it: what it defines, and what is still a stub."""

import ast
import contextlib
import functools
import re
import textwrap
import warnings
from collections.abc import Collection, Sequence
from typing import TypeGuard

_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)
#: Tried second, since a line of Python may start with `%` or `!=` too.
_ANY_MAGIC = re.compile(r"^([ \t]*+)(?:[%!?]|pip |[\w.]+\?|\w+ ?= ?[%!]).*", re.MULTILINE)
_DEFINITION = re.compile(r"^def (\w+)", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_LONGEST_HALF = 3000


@functools.lru_cache(maxsize=128)
def statements(source: str) -> list[ast.stmt] | None:
    """The top-level statements, or None where the cell is not Python."""
    text = textwrap.dedent(source)
    for magic, instead in ((_MAGIC, ""), (_ANY_MAGIC, r"\1pass")):
        with (
            contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return ast.parse(magic.sub(instead, text)).body
    return None


def defined(source: str) -> set[str]:
    """The names given a function, class or value, stubs included."""
    if (body := statements(source)) is None:
        return set(_DEFINITION.findall(source))
    return {name for statement in body for name in _names(statement)}


def attempted(source: str) -> set[str]:
    """The names that are imported, or defined as more than a stub."""
    if (body := statements(source)) is None:
        return defined(source)
    imports = [each for each in body if isinstance(each, ast.Import | ast.ImportFrom)]
    imported = {alias.asname or alias.name.split(".")[0] for i in imports for alias in i.names}
    return imported | {name for each in body if not _is_stub(each) for name in _names(each)}


def functions(source: str) -> set[str]:
    """The names that a `def` gives to more than a stub."""
    body = statements(source) or []
    return {each.name for each in body if isinstance(each, ast.FunctionDef) and not _is_stub(each)}


def binds(source: str) -> bool:
    """Whether a cell holds more than bare expressions, such as calls to `print`."""
    return not all(isinstance(each, ast.Expr) for each in statements(source) or [])


def runnable(source: str, answered: Collection[str]) -> str:
    """Without the stubs that would replace an answer given elsewhere, or any pasted check."""
    lines = list(_lines(source))
    for each in statements(source) or []:
        if (isinstance(each, ast.Expr) and _is_check(each.value)) or (
            isinstance(each, ast.FunctionDef) and each.name in answered and _is_stub(each)
        ):
            lines[_span(each)] = [""] * len(lines[_span(each)])
    return "\n".join(lines)


def continues(first: str, second: str) -> bool:
    """Whether these are the halves of a cell that was split inside a function."""
    if not second.lstrip("\n").startswith((" ", "\t")) or len(first) > _LONGEST_HALF:
        return False
    head, tail = statements(first), statements(second)
    is_open = head is None or any(
        isinstance(last, ast.FunctionDef) and not isinstance(last.body[-1], ast.Return)
        for last in head[-1:]
    )
    is_orphan = tail is None or any(isinstance(each, ast.Return) for each in tail)
    return is_open and is_orphan and statements(f"{first}\n{second}") is not None


def one_by_one(source: str) -> list[str]:
    return list(dict.fromkeys(_join(source, [each]) for each in statements(source) or []))


def definitions_only(source: str) -> str:
    """What is safe to keep of a cell that hung: imports, functions, classes and constants."""
    return _join(source, [each for each in statements(source) or [] if _is_definition(each)])


def additions(edited: str, original: str) -> str:
    """What was typed into a cell, other than tests and bare expressions."""
    known = {_join(original, [statement]) for statement in statements(original) or []}
    new = [
        statement
        for statement in statements(edited) or []
        if not isinstance(statement, ast.Expr | ast.Assert)
        and _join(edited, [statement]) not in known
    ]
    return _join(edited, new)


def last_expression(source: str) -> ast.expr | None:
    body = statements(source)
    return body[-1].value if body and isinstance(body[-1], ast.Expr) else None


def check_call(source: str) -> ast.Call | None:
    """The `linklab.check(...)` that a cell ends in, if it does."""
    last = last_expression(source) if "linklab.check" in source else None
    return last if _is_check(last) else None


def _is_check(value: ast.expr | None) -> TypeGuard[ast.Call]:
    match value:
        case ast.Call(func=ast.Attribute(value=ast.Name(id="linklab"), attr="check")):
            return True
    return False


def _names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Assign):
        return [target.id for target in statement.targets if isinstance(target, ast.Name)]
    return []


@functools.lru_cache(maxsize=256)
def _is_stub(statement: ast.stmt) -> bool:
    """A function that cannot return yet: empty, ending in `raise`, or with a hint's blanks."""
    if not isinstance(statement, ast.FunctionDef):
        return False
    nodes = list(ast.walk(statement))
    if any(isinstance(node, ast.Name) and node.id == "____" for node in nodes):
        return True
    if isinstance(statement.body[-1], ast.Raise):
        return not any(isinstance(node, ast.Return) for node in nodes)
    return all(
        isinstance(line, ast.Pass)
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
    return textwrap.dedent(source).split("\n")
