"""Installing without a clone: from a wheel, and from git."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from study.course import borrowing_environment, copy_tree
from support.answers import RIGHT
from support.notebooks import RELEASE, ROOT


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(requirement, folder):
    """Install into a new environment, which borrows this one's libraries but not its linklab."""
    venv.create(folder, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [Path(paths["scripts"], "python"), "-m", "pip", "install", "--no-index", "--no-deps"]
    run(*pip, "--no-build-isolation", "--ignore-installed", "--no-compile", requirement)
    return Path(paths["scripts"]), Path(paths["purelib"], "linklab")


def files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("wheel")
    tree = copy_tree(scratch / "clone")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", scratch, tree)
    shutil.rmtree(tree)
    return install(next(scratch.glob("*.whl")), scratch / "environment")


def test_the_wheel_holds_the_student_edition_and_no_key(from_wheel):
    package = from_wheel[1]
    assert files(package / "bundled/release") == files(RELEASE)
    assert {path.name for path in (package / "bundled").iterdir()} == {"datasets", "release"}
    for name, content in files(package).items():
        if name.endswith(".ipynb"):
            assert not re.search(rb"BEGIN (SOLUTION|HIDDEN)|hidden=\[", content), name
        elif name.endswith(".py"):
            defined = re.findall(r"^def (\w+\(.*)\)", content.decode(), re.MULTILINE)
            signatures = {re.sub(r": [^,=]+| ", "", signature) for signature in defined}
            answers = {
                RIGHT[function][0][4:].partition(")")[0].replace(" ", "") for function in RIGHT
            }
            assert not signatures & answers, name


def test_the_installed_package_has_data_and_no_solutions(from_wheel, tmp_path):
    code = (
        "import sys, linklab; from linklab.study import workspace; linklab.solution('probability');"
        "print(workspace.default_folder(), len(linklab.data.loans()), 'nbgrader' in sys.modules)"
    )
    shown = run(from_wheel[0] / "python", "-c", code, cwd=tmp_path)
    assert "without solutions" in shown
    assert f"{tmp_path / 'linklab-course'} 9857 False" in shown


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_git_route_installs_the_same_files(from_wheel, tmp_path):
    tree = copy_tree(tmp_path / "clone")
    git = ["git", "-C", tree, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "The working tree")
    scripts, package = install(f"git+{tree.as_uri()}", tmp_path / "environment")
    assert files(package) == files(from_wheel[1])
    environment = borrowing_environment(tmp_path / "settings")
    run(scripts / "linklab", "start", "--version", cwd=tmp_path, env=environment)
    assert files(tmp_path / "linklab-course") == files(RELEASE)


@pytest.mark.browser
def test_the_course_works_with_the_network_cut_off(from_wheel, tmp_path):
    cut_off = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("unshare") or subprocess.run([*cut_off, "true"]).returncode:
        pytest.skip("needs Linux with user namespaces, so that `unshare -rn true` succeeds")
    environment = borrowing_environment(tmp_path / "settings") | {"PYTHONPATH": str(ROOT / "tests")}
    visit = [sys.executable, "-m", "study.offline_visit", from_wheel[0] / "linklab"]
    run(*cut_off, *visit, cwd=tmp_path, env=environment)
