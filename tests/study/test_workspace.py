"""Laying out, upgrading and resetting a learner's copy never loses their work."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.notebooks import RELEASE, ROOT

from linklab.cli import main
from linklab.study import workspace
from linklab.study.launch import split_arguments
from linklab.study.workspace import Update, default_folder, lay_out, reset

LAB = "01_logit_probit/lab.ipynb"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.glob("*/*")}


def test_an_upgrade_adds_refreshes_and_names(tmp_path):
    edition, work = tmp_path / "edition", tmp_path / "work"
    write(edition, {"m/a": "1", "m/b": "1", "m/c": "1", "m/.ipynb_checkpoints/a": "1"})
    assert lay_out(work, edition) == Update(added=["m/a", "m/b", "m/c"])
    write(work, {"m/b": "mine", "m/c": "mine", "m/notes": "mine"})
    assert lay_out(work, edition) == Update()
    write(edition, {"m/a": "2", "m/b": "2", "m/d": "2"})
    assert lay_out(work, edition) == Update(added=["m/d"], refreshed=["m/a"], kept=["m/b"])
    assert contents(work) == {
        "m/a": "2",
        "m/b": "mine",
        "m/c": "mine",
        "m/d": "2",
        "m/notes": "mine",
    }
    reset(work / "m/b", edition)
    write(edition, {"m/b": "3"})
    assert lay_out(work, edition) == Update(refreshed=["m/b"])


@given(st.lists(st.sampled_from(["edit", "upgrade", "start", "reset", "spoil"]), max_size=12))
def test_no_sequence_of_events_loses_work(events):
    with tempfile.TemporaryDirectory() as scratch:
        edition, work = Path(scratch, "edition"), Path(scratch, "work")
        write(edition, {LAB: "edition"})
        lay_out(work, edition)
        set_aside, current = set(), set()
        for number, event in enumerate(events):
            if event == "edit":
                write(work, {LAB: f"work {number}"})
                current = {f"work {number}"}
            elif event == "upgrade":
                write(edition, {LAB: f"edition {number}"})
            elif event == "spoil":
                write(work, {workspace.MANIFEST: "[1"})
            elif event == "start":
                lay_out(work, edition)
            else:
                reset(work / LAB, edition)
                assert contents(work)[LAB] == contents(edition)[LAB]
                set_aside |= current
            assert set_aside | current <= set(contents(work).values())


@pytest.mark.parametrize("folder", ["source", "release", "release/01_logit_probit", "Source/new"])
def test_the_originals_are_no_place_to_work(tmp_path, folder):
    write(tmp_path, {"nbgrader_config.py": "", f"source/{LAB}": "master"})
    with pytest.raises(ValueError, match="originals"):
        lay_out(tmp_path / folder)
    with pytest.raises(SystemExit, match="originals"):
        main(["reset", str(tmp_path / "source" / LAB)])
    assert contents(tmp_path / "source") == {LAB: "master"}


def test_a_file_is_no_folder(tmp_path):
    write(tmp_path, {"notes": "mine"})
    with pytest.raises(SystemExit, match="is a file"):
        main(["start", str(tmp_path / "notes")])


def test_the_default_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert default_folder() == ROOT / "work"
    lay_out(tmp_path / "mine")
    monkeypatch.chdir(tmp_path / "mine/01_logit_probit")
    assert default_folder() == tmp_path / "mine"


@pytest.mark.parametrize(
    ("here", "typed"),
    [
        (".", LAB),
        ("01_logit_probit", "lab.ipynb"),
        ("02_generalised_models", "01_logit_probit/lab"),
    ],
)
def test_reset_keeps_each_old_copy(tmp_path, monkeypatch, capsys, here, typed):
    lay_out(tmp_path)
    monkeypatch.chdir(tmp_path / here)
    for attempt in ("first", "second"):
        write(tmp_path, {LAB: attempt})
        main(["reset", typed])
    assert (tmp_path / LAB).read_bytes() == (RELEASE / LAB).read_bytes()
    copies = sorted(tmp_path.glob("01_logit_probit/lab.old-*.ipynb"))
    assert [copy.read_text() for copy in copies] == ["first", "second"]
    assert str(copies[1]) in capsys.readouterr().out


@pytest.mark.parametrize("here", [".", "01_logit_probit"])
def test_modules_fetched_from_a_hub_are_found(tmp_path, monkeypatch, here):
    write(tmp_path, {LAB: "mine"})
    monkeypatch.chdir(tmp_path / here)
    assert workspace.folder_in_use() == tmp_path
    assert workspace.find_notebook(LAB) == tmp_path / LAB


@pytest.mark.parametrize(("typed", "words"), [("lab", "could be any"), ("notes", "is not one")])
def test_reset_asks_which(tmp_path, monkeypatch, typed, words):
    lay_out(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=rf"(?s){words}.*{LAB}"):
        main(["reset", typed])


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("--port 8890", None, "--port 8890"),
        ("--no-browser mine", Path("mine"), "--no-browser"),
        ("--port=8890 mine --ip 127.0.0.1", Path("mine"), "--port=8890 --ip 127.0.0.1"),
    ],
)
def test_the_folder_is_told_from_the_options(words, folder, options):
    assert split_arguments(words.split()) == (folder, options.split())


def test_two_folders_are_refused():
    with pytest.raises(SystemExit, match="'tset' is not an option"):
        main(["start", "work", "tset"])
