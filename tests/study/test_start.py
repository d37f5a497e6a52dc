"""start.py, run for real in a copy of the repository, with this environment's libraries lent."""

import os
import re
import runpy
import subprocess
import sys
import sysconfig

import pytest
from playwright.sync_api import expect
from study.course import FIRST_LESSON, borrowing_environment, copy_tree
from support.browser import free_port, new_page, serving
from support.notebooks import ROOT


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("start")
    tree = copy_tree(scratch / "my course")
    # The lent libraries may be conda's versions, and lack what hatchling needs to find `src`.
    (tree / "constraints.txt").write_text("")
    with (tree / "pyproject.toml").open("a") as file:
        file.write('\n[tool.hatch.build]\ndev-mode-dirs = ["src"]\n')
    lent = {"PYTHONPATH": sysconfig.get_path("purelib")}
    return tree, borrowing_environment(scratch / "settings") | lent


@pytest.mark.browser
def test_it_opens_the_first_lesson(clone, browser):
    tree, environment = clone
    port = free_port()
    options = ["--no-browser", "--port", str(port), "--IdentityProvider.token=secret"]
    address = f"http://127.0.0.1:{port}"
    with serving([sys.executable, tree / "start.py", *options], f"{address}/api", env=environment):
        page = new_page(browser)
        page.goto(f"{address}/?token=secret")
        expect(page.locator(".jp-Notebook h1")).to_contain_text("From a score to a probability")
        expect(page.get_by_role("menuitem", name="Nbgrader")).to_have_count(0)
    assert (tree / "work" / FIRST_LESSON).is_file()


def test_it_installs_only_when_it_must(clone):
    tree, environment = clone

    def start():
        command = [sys.executable, tree / "start.py", "--version"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert start().returncode == 0
    again = start()
    assert (again.returncode, "Installing" in again.stdout) == (0, False)
    (tree / "constraints.txt").write_text("numpy==0.0.1")
    failed = start()
    assert (failed.returncode, "did not finish" in failed.stderr) == (1, True)
    # The pins are as they were, but the install in between may have left anything behind.
    (tree / "constraints.txt").write_text("")
    mended = start()
    assert (mended.returncode, "Installing" in mended.stdout) == (0, True)


@pytest.mark.parametrize(
    ("pretence", "words"),
    [
        ("sys.version_info = (3, 10, 0)", "needs Python 3.11"),
        ("sys.modules['ensurepip'] = None", "-venv`"),
    ],
)
def test_it_says_what_this_python_lacks(tmp_path, pretence, words):
    tree = copy_tree(tmp_path / "clone")
    code = f"import runpy, sys; {pretence}; runpy.run_path('start.py', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", code], cwd=tree, capture_output=True, text=True)
    assert (done.returncode, words in done.stderr) == (1, True)
    assert not (tree / ".venv").exists()


@pytest.mark.skipif(os.name == "nt", reason="the stand-ins for the tools are shell scripts")
@pytest.mark.parametrize("failing", [None, "ruff", "mypy", "lint-imports", "pytest"])
def test_every_check_runs_and_any_failure_fails(tmp_path, monkeypatch, capfd, failing):
    for tool in ("ruff", "mypy", "lint-imports", "pytest"):
        (tmp_path / tool).write_text(
            f'#!/bin/sh\necho "ran {tool}" "$@"\nexit {int(tool == failing)}'
        )
        (tmp_path / tool).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert runpy.run_path(ROOT / "start.py")["test"](["-k", "drills"]) == (1 if failing else 0)
    assert re.findall("ran (.*)", capfd.readouterr().out) == [
        *("ruff check", "ruff format --check", "mypy", "lint-imports"),
        "pytest -n auto --dist loadfile -k drills",
    ]
