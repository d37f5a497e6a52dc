"""Set up a JupyterHub for a class, or bring it into line with a changed roster. Run it as root."""

import argparse
import dataclasses
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import accounts
import enrolment
import software
from layout import Layout, Settings

CLONE = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="The instructor, address, certificate and key are remembered."
    )
    add = parser.add_argument
    add("roster", type=Path, help="a CSV file of the whole class; its ids become login names")
    add("--instructor", metavar="NAME", help="a new account, which will hold the course")
    add("--url", help=f"where the hub listens (at first, {Settings.url})")
    add("--certificate", type=os.path.abspath, metavar="FILE", help="for an https address")
    add("--key", type=os.path.abspath, metavar="FILE", help="the certificate's private key")
    add("--folder", type=Path, default=Path("/srv/linklab"), help="default: %(default)s")
    add("--python", type=Path, default=Path("/usr/bin/python3"), help="default: %(default)s")
    add("--reinstall", action="store_true", help="install the clone's package again")
    return parser.parse_args()


def revise(settings: Settings, arguments: argparse.Namespace) -> Settings:
    """The remembered settings, with those on the command line laid over them."""
    names = ("instructor", "url", "certificate", "key")
    given = {name: value for name in names if (value := getattr(arguments, name))}
    revised = dataclasses.replace(settings, **given)
    if not revised.instructor:
        raise ValueError("Name the instructor's account with --instructor.")
    address = urlsplit(revised.url)
    if address.scheme == "https":
        if not (Path(revised.certificate).is_file() and Path(revised.key).is_file()):
            raise ValueError("An https address needs the files --certificate and --key.")
        if address.port is None:
            raise ValueError("Give the address a port, as in https://0.0.0.0:443.")
        return revised
    if address.scheme != "http" or address.hostname != "127.0.0.1" or address.port is None:
        raise ValueError(
            "--url must be https://ADDRESS:PORT or http://127.0.0.1:PORT, "
            "so that no password crosses a network unencrypted."
        )
    if arguments.certificate or arguments.key:
        raise ValueError("A certificate needs an https address, such as --url https://0.0.0.0:443.")
    return dataclasses.replace(revised, certificate="", key="")


def set_up(arguments: argparse.Namespace) -> None:
    hub = Layout(arguments.folder.resolve())
    before = hub.read_settings()
    settings = revise(before, arguments)
    instructor = settings.instructor
    if before.instructor not in ("", instructor):
        raise ValueError(f"This hub's course belongs to {before.instructor}, not {instructor}.")
    if not arguments.roster.is_file():
        raise ValueError(f"There is no roster at {arguments.roster}.")
    accounts.check_names(hub, [instructor])

    if arguments.reinstall or not hub.installed.exists():
        software.check_tools(hub, arguments.python)
        hub.write_settings(dataclasses.replace(settings, students=before.students))
        print(f"Installing into {hub.root}. This takes a minute or two.", flush=True)
        software.install(hub, CLONE, arguments.python)
    settings.students = enrolment.read_ids(hub, arguments.roster)
    accounts.check_names(hub, [instructor, *settings.students])

    if (mode := CLONE.stat().st_mode) & 0o007:
        CLONE.chmod(mode & ~0o007)
        print(f"Closed {CLONE} to other accounts, as it holds the answer key.", flush=True)
    software.configure(hub)
    new = enrolment.make_accounts(hub, CLONE, instructor, settings.students)
    enrolment.make_exchange(hub, instructor)
    hub.write_settings(settings)
    enrolment.fill_gradebook(hub, instructor, arguments.roster)

    if new:
        print(f"New accounts: {', '.join(new)}.")
    print(f"Everyone's first password is in {hub.passwords}.")
    if left := sorted(set(before.students) - set(settings.students)):
        print(f"Off the roster, so locked out of the hub, with their work kept: {', '.join(left)}.")
    print(f"To serve {settings.url}: sudo systemctl enable --now {hub.service}")


def main() -> None:
    arguments = parse_arguments()
    if sys.platform != "linux" or os.geteuid() != 0:
        sys.exit("This makes Unix accounts, so run it with sudo, on Linux.")
    os.umask(0o022)
    try:
        set_up(arguments)
    except (ValueError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
