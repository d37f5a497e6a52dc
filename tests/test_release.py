"""`release/` is what `source/` generates, and gives nothing away."""

import re
import shutil

import pytest
from support.course import Course, grade_id, load
from support.notebooks import MODULES, RELEASE, SOURCE


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {
        path.relative_to(folder): load(path) if path.suffix == ".ipynb" else path.read_bytes()
        for path in files
        if ".ipynb_checkpoints" not in path.parts
    }


def test_the_release_is_fresh(tmp_path):
    course = Course(tmp_path)
    shutil.rmtree(course.root / "release")
    course.run("nbgrader", "generate_assignment", "*", "--no-db")
    generated, committed = contents(course.root / "release"), contents(RELEASE)
    stale = [name for name in generated | committed if generated.get(name) != committed.get(name)]
    assert not stale, "run: nbgrader generate_assignment '*' --no-db"


def test_no_notebook_holds_outputs():
    for path in [*SOURCE.glob("*/*.ipynb"), *RELEASE.glob("*/*.ipynb")]:
        assert not any(cell.get("outputs") for cell in load(path)["cells"]), path


@pytest.mark.parametrize("module", MODULES)
def test_no_line_of_a_solution_or_a_key_is_released(module):
    cells = load(SOURCE / module / "lab.ipynb")["cells"]
    regions = [
        region
        for cell in cells
        if grade_id(cell)
        for region in re.findall(r"### BEGIN .*?\n(.*?)### END", cell["source"], re.S)
    ]
    secrets = {line.strip() for region in regions for line in region.splitlines()}
    # Brackets and short steps give nothing away, and a hint shows how to build a data frame.
    secrets = {line for line in secrets if len(line) > 28 or line.startswith(('{"', "key="))}
    secrets = {line for line in secrets if "= pd.DataFrame(" not in line}
    assert len(secrets) > 60
    released = {
        line.strip()
        for cell in load(RELEASE / module / "lab.ipynb")["cells"]
        for line in cell["source"].splitlines()
    }
    assert not secrets & released
    assert not re.search("HIDDEN TESTS|SOLUTION|hidden=|key=", "\n".join(released))
