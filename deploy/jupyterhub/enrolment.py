"""Give a roster its accounts, and the instructor the course, its gradebook and its exchange."""

import json
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from accounts import make_account
from layout import Layout, make_folder

_COURSE_ID = "linklab"
_PRINT_IDS = """
import json, sys
from linklab.teaching.roster import read_roster
try:
    print(json.dumps([student.id for student in read_roster(sys.argv[1])]))
except (ValueError, OSError) as error:
    sys.exit(str(error))
"""


def read_ids(hub: Layout, roster: Path) -> list[str]:
    """Only the hub's Python has linklab."""
    command = [str(hub.programs / "python"), "-I", "-c", _PRINT_IDS, str(roster)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr.strip())
    return list(json.loads(done.stdout))


def make_accounts(hub: Layout, clone: Path, instructor: str, students: Sequence[str]) -> list[str]:
    """Returns the names that are new. A home that exists is left as it is."""
    make_folder(hub.homes, 0o711)
    with tempfile.TemporaryDirectory() as scratch:
        skeleton = Path(shutil.copytree("/etc/skel", Path(scratch, "home")))
        with (skeleton / ".profile").open("a") as profile:
            profile.write(f"\nPATH={shlex.quote(str(hub.programs))}:$PATH\n")
        new = [name for name in students if make_account(hub, name, skeleton)]
        # The instructor's home is the course, so Formgrader and a new terminal both start in it.
        for folder in ("source", "release"):
            shutil.copytree(clone / folder, skeleton / folder)
        shutil.copy(clone / "nbgrader_config.py", skeleton)
        return [instructor, *new] if make_account(hub, instructor, skeleton) else new


def make_exchange(hub: Layout, instructor: str) -> None:
    """nbgrader insists that all can write there. The sticky bit keeps each to their own."""
    course = hub.exchange / _COURSE_ID
    if not course.exists():
        make_folder(course, 0o755)
        make_folder(course / "inbound", 0o3733)
        for folder in (course / "inbound", course):
            shutil.chown(folder, instructor, instructor)
    hub.exchange.chmod(0o1777)


def fill_gradebook(hub: Layout, instructor: str, roster: Path) -> None:
    """As the instructor, who may not be able to read the roster where it is."""
    command = ["runuser", "--login", instructor, "-c", "cat >roster.csv; linklab roster roster.csv"]
    subprocess.run(command, input=roster.read_bytes(), check=True)
