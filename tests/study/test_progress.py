"""`linklab progress`, the score card and solutions."""

import re

import nbformat
import pytest
from study.course import answer_lab

import linklab
from linklab.cli import main
from linklab.exercises import kernel
from linklab.exercises.judge import Mark
from linklab.exercises.result import Result
from linklab.study import progress, scores, solutions
from linklab.study.workspace import lay_out


def test_progress_survives_errors_and_leaves_the_labs_alone(tmp_path, capsys):
    lay_out(tmp_path)
    first, second = sorted(tmp_path.glob("*/lab.ipynb"))
    answer_lab(
        first,
        probit_probability="def probit_probability(z): return stats.norm.pdf(z)",
        pseudo_r2="def pseudo_r2(ll, ll_null) return 1",
    )
    before = first.read_bytes(), second.read_bytes()
    main(["progress", str(tmp_path)])
    shown = capsys.readouterr().out
    assert re.search(r"probability +10 of 15 +partly right +reread 01_score_to_probability", shown)
    assert re.search(r"An odds ratio +10 of 10 +right\n", shown)
    assert "`def pseudo_r2(ll, ll_null) return 1` stopped with SyntaxError" in shown
    assert re.findall(r"Total +(\d+) of 100", shown) == ["80", "0"]
    assert (first.read_bytes(), second.read_bytes()) == before


def test_a_command_left_in_a_lab_does_nothing_while_it_is_checked(tmp_path):
    lab = tmp_path / "01_logit_probit/lab.ipynb"
    lab.parent.mkdir()
    # The second is given an empty folder, so that it cannot recurse if this test should fail.
    source = f"""
from linklab.cli import main
for command in (["reset", "lab"], ["progress", {str(tmp_path / "empty")!r}]):
    try:
        main(command)
    except SystemExit as refusal:
        assert "being checked" in refusal.code
"""
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), lab)
    before = lab.read_bytes()
    assert progress.run_lab(lab, seconds_per_cell=60).troubles == []
    assert lab.read_bytes() == before


def test_a_hang_or_a_crash_costs_one_cell(tmp_path):
    def check(name):
        part = f"linklab.Function({name!r}, points=2, cases=[linklab.Case({{'x': 1}}, 1)])"
        graded = {"nbgrader": {"grade": True, "grade_id": name, "points": 2}}
        source = f"import linklab; linklab.check({name!r}, {part}, title={name!r})"
        return nbformat.v4.new_code_cell(source, metadata=graded)

    answers = "def good(x): return x\ndef stuck(x):\n    while True: pass"
    cells = [*map(nbformat.v4.new_code_cell, [answers, "import os; os._exit(1)"])]
    lab = nbformat.v4.new_notebook(cells=[*cells, check("stuck"), check("good")])
    # A saved output from a day when the answer was right must not count.
    old = Result("stuck", "stuck", "", [Mark("stuck", 2, "right")])
    lab.cells[2].outputs = [nbformat.v4.new_output("display_data", **old.output())]
    nbformat.write(lab, tmp_path / "lab.ipynb")
    found = progress.run_lab(tmp_path / "lab.ipynb", seconds_per_cell=8)
    assert [(result.earned, result.points) for result in found.results] == [(0, 2), (2, 2)]
    crash, hang = found.troubles
    assert "os._exit(1)` was left out: it ended the kernel" in crash
    assert "`stuck` was left out: it was still running" in hang


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"nbformat": 4}', b"\xff\xfe"])
def test_progress_says_what_it_cannot_read(tmp_path, content):
    with pytest.raises(SystemExit, match="There is no lab in"):
        main(["progress", str(tmp_path)])
    (tmp_path / "lab.ipynb").write_bytes(content)
    with pytest.raises(SystemExit, match="cannot be read as a notebook"):
        main(["progress", str(tmp_path)])


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    for module in (scores, solutions):
        monkeypatch.setattr(module, "publish_display_data", outputs.append)
    return outputs


def test_the_score_card(shown, monkeypatch):
    monkeypatch.setattr(kernel, "latest", {})
    linklab.score_card()
    assert "Nothing has been checked" in shown[0]["text/plain"]
    kernel.latest["a"] = Result("a", "p < q", "one.ipynb", [Mark("f", 3, "right")])
    kernel.latest["b"] = Result(
        "b", "B", "02_the_link.ipynb", [Mark("g", 4, "right"), Mark("h", 5, "wrong")]
    )
    linklab.score_card()
    assert re.search(r"Total +7 of 12", shown[1]["text/plain"])
    assert "p &lt; q" in shown[1]["text/html"]
    links = re.findall('href="(.*?)">(.*?)<', shown[1]["text/html"])
    assert links == [("02_the_link.ipynb", "Lesson 2: the link")]


def test_a_solution_is_code_that_works(shown):
    linklab.solution("pseudo_r2")
    code, names = shown[0]["text/plain"], {}
    assert "SOLUTION" not in code
    exec(code, names)
    assert names["pseudo_r2"](-60, -69.3) == pytest.approx(0.134, abs=5e-4)
    with pytest.raises(ValueError, match=r"No item is called 'r2'.*pseudo_r2"):
        linklab.solution("r2")


def test_without_the_source_there_are_kind_words(shown, tmp_path, monkeypatch):
    monkeypatch.setattr(solutions, "COURSE_ROOT", tmp_path)
    linklab.solution("pseudo_r2")
    (tmp_path / "source/module/lab.ipynb").mkdir(parents=True)
    linklab.solution("pseudo_r2")
    assert ["without solutions" in output["text/plain"] for output in shown] == [True, True]
