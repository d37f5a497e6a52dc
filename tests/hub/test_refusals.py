"""What the set-up script refuses before it changes anything. None of this needs root."""

import subprocess
import sys

import pytest
from support.notebooks import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the hub runs on Linux")

CALL = (
    "import set_up\ntry: set_up.set_up(set_up.parse_arguments())\nexcept ValueError as e: exit(e)"
)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--url=http://0.0.0.0:8000"], "unencrypted"),
        (["--url=http://:8000"], "unencrypted"),
        (["--url=http://127.0.0.1.example.org:8000"], "unencrypted"),
        (["--url=example.org"], "unencrypted"),
        (["--url=https://127.0.0.1:8443"], "needs the files"),
        (["--url=https://127.0.0.1:8443", "--certificate=set_up.py", "--key=x"], "needs the files"),
        (["--certificate=set_up.py", "--key=set_up.py"], "needs an https address"),
        (["--instructor="], "Name the instructor"),
        (["--instructor=-rf"], "cannot be a login name"),
        (["--instructor=two\nlines"], "cannot be a login name"),
        (["--instructor=../up"], "cannot be a login name"),
        (["--instructor=nobody"], "already an account"),
        (["--folder={scratch}"], "neither empty nor a hub"),
    ],
)
def test_refusal(tmp_path, options, cause):
    roster = tmp_path / "roster.csv"
    roster.write_text("id\nstudent-001\n")
    # With no Python to build on, a guard that failed still could not make an account.
    usual = [
        roster,
        "--instructor=instructor-000",
        f"--folder={tmp_path / 'hub'}",
        f"--python={tmp_path / 'none'}",
    ]
    command = [
        sys.executable,
        "-c",
        CALL,
        *usual,
        *(each.format(scratch=tmp_path) for each in options),
    ]
    done = subprocess.run(
        command, cwd=ROOT / "deploy" / "jupyterhub", capture_output=True, text=True
    )
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert list(tmp_path.iterdir()) == [roster]
