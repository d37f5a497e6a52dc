"""The class's Unix accounts. One is the hub's if, and only if, its home is in the hub's folder."""

import csv
import grp
import pwd
import re
import secrets
import subprocess
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from layout import Layout

_LOGIN_NAME = re.compile(r"(?![0-9]+$)[a-z0-9_][a-z0-9_.-]{0,31}")
_NO_LOOKALIKES = "abcdefghjkmnpqrstuvwxyz23456789"


def check_names(hub: Layout, names: Sequence[str]) -> None:
    """Refuse them all if any cannot have an account of its own."""
    faults = []
    for name, count in Counter(names).items():
        if not _LOGIN_NAME.fullmatch(name):
            faults.append(
                f"{name!r} cannot be a login name: use up to 32 of a-z, 0-9, '_', '.' and '-', "
                "not digits alone, and start with neither '.' nor '-'."
            )
        elif count > 1:
            faults.append(f"{name} cannot be both the instructor and a student.")
        elif _is_taken(hub, name):
            faults.append(f"{name} is already an account, a group or a home on this machine.")
    if faults:
        raise ValueError("\n  ".join(["No account was made or changed.", *faults]))


def _is_taken(hub: Layout, name: str) -> bool:
    try:
        return Path(pwd.getpwnam(name).pw_dir) != hub.homes / name
    except KeyError:
        return (hub.homes / name).exists() or any(name == group.gr_name for group in grp.getgrall())


def make_account(hub: Layout, name: str, skeleton: Path) -> bool:
    """Make an account whose home starts as a copy of `skeleton`. Says whether it is new."""
    home = hub.homes / name
    if not home.exists():
        options = ["--create-home", "--user-group", "--key=HOME_MODE=0700", "--shell=/bin/bash"]
        subprocess.run(
            ["useradd", *options, f"--home-dir={home}", f"--skel={skeleton}", name], check=True
        )
    home.chmod(0o700)
    # A bare "!" is an account that never had a password, not one that somebody locked.
    if subprocess.check_output(["getent", "shadow", name], text=True).split(":")[1] != "!":
        return False
    password = "-".join("".join(secrets.choice(_NO_LOOKALIKES) for _ in range(5)) for _ in range(3))
    hub.passwords.touch(0o600)
    with hub.passwords.open("a", newline="") as file:
        csv.writer(file).writerow([name, password])
    subprocess.run(["chpasswd"], input=f"{name}:{password}\n", text=True, check=True)
    return True
