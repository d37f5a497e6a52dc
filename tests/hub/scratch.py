"""A real hub in a scratch folder, made by the real set-up script and removed without trace."""

import contextlib
import csv
import pwd
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

from support.browser import free_port, serving
from support.notebooks import ROOT

CLONED = [
    *("LICENSE", "README.md", "constraints.txt", "nbgrader_config.py", "pyproject.toml"),
    *("datasets", "deploy", "release", "source", "src"),
]


class ScratchHub:
    def __init__(self, scratch):
        self.clone, self.folder = scratch / "clone", scratch / "hub"
        self.roster = scratch / "roster.csv"
        self.url = f"http://127.0.0.1:{free_port()}"
        self._suffix = secrets.token_hex(2)
        self.instructor = self.name("instructor")

    def name(self, label):
        """A login name that no real account, and no other run, has."""
        return f"{label}-{self._suffix}"

    def home(self, name):
        return self.folder / "home" / name

    def set_up(self, students, *options, check=True):
        self.roster.write_text("".join(f"{line}\n" for line in ["id", *students]))
        script = self.clone / "deploy" / "jupyterhub" / "set_up.py"
        command = ["/usr/bin/python3", script, self.roster, f"--folder={self.folder}", *options]
        return _run(command, check)

    def passwords(self):
        with (self.folder / "private" / "passwords.csv").open(newline="") as file:
            return dict(csv.reader(file))

    def shell(self, name, line, *, check=True):
        """Type a line into a login shell, which is what a terminal in Lab is."""
        return _run(["runuser", "--login", name, "--command", line], check)

    def running(self):
        config = self.folder / "private" / "jupyterhub_config.py"
        command = [self.folder / "env" / "bin" / "jupyterhub", f"--config={config}"]
        return serving(command, f"{self.url}/hub/api", cwd="/", env={"PATH": "/usr/bin:/bin"})

    def accounts(self):
        homes = self.folder / "home"
        return [each.pw_name for each in pwd.getpwall() if Path(each.pw_dir).parent == homes]


def _run(command, check):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert not check or done.returncode == 0, done.stdout
    return done


@contextlib.contextmanager
def scratch_hub(labels):
    """Yields a hub, set up but not started, and the login names of its students."""
    with tempfile.TemporaryDirectory(prefix="linklab-hub-") as scratch:
        Path(scratch).chmod(0o755)
        hub = ScratchHub(Path(scratch))
        hub.clone.mkdir()
        for name in CLONED:
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            copy(ROOT / name, hub.clone / name)
        students = [hub.name(label) for label in labels]
        try:
            hub.set_up(students, f"--instructor={hub.instructor}", f"--url={hub.url}")
            yield hub, students
        finally:
            # --force, as a server that has just been ended may not have been reaped.
            for name in hub.accounts():
                subprocess.run(["userdel", "--force", name], check=True)
