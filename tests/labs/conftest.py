"""Both labs, loaded into this process. A test that takes `part` runs once for each part."""

import functools
from dataclasses import dataclass
from unittest import mock

import pytest
from support.notebooks import MODULES, SOURCE, read

import linklab
from linklab.exercises import Choices, Function, Item
from linklab.exercises.kernel import mark_item


@dataclass(frozen=True)
class LoadedItem:
    """An item as its graded cell describes it, with the cells that it depends on."""

    module: str
    item: Item
    setup: str
    answer: str
    check: str

    def namespace(self, *replacements):
        """The set-up cell and the model answers, with some functions then defined afresh."""
        names = {}
        for source in (self.setup, self.answer, *replacements):
            exec(source, names)
        return names

    def mark(self, *replacements):
        return mark_item(self.item, self.namespace(*replacements))


def _describe(check):
    """Run a graded cell by itself, and keep the item instead of marking it."""
    with mock.patch.object(linklab, "check") as called:
        exec(check, {})
    return Item(*called.call_args.args, **called.call_args.kwargs)


@functools.cache
def _items():
    loaded = []
    for module in MODULES:
        cells = read(SOURCE / module / "lab.ipynb").cells
        code = {c.metadata.nbgrader.grade_id: c.source for c in cells if "nbgrader" in c.metadata}
        loaded += [
            LoadedItem(module, _describe(check), code["setup"], code[f"{name}_answer"], check)
            for name, check in code.items()
            if f"{name}_answer" in code
        ]
    return loaded


def pytest_generate_tests(metafunc):
    """`function` and `choices` are the parts of one kind; `loaded` is the item that holds one."""
    kinds = {"part": Function | Choices, "function": Function, "choices": Choices}
    if argument := next((name for name in kinds if name in metafunc.fixturenames), None):
        metafunc.parametrize(
            ["loaded", argument],
            [
                pytest.param(loaded, part, id=part.name)
                for loaded in _items()
                for part in loaded.item.parts
                if isinstance(part, kinds[argument])
            ],
        )
    elif "loaded" in metafunc.fixturenames:
        metafunc.parametrize("loaded", _items(), ids=lambda loaded: loaded.item.name)


@pytest.fixture
def items():
    return _items()


@pytest.fixture
def functions(items):
    return {part.name: (loaded, part) for loaded in items for part in loaded.item.parts}
