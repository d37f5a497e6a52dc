"""Open JupyterLab on a learner's copy of the course."""

import os
import sysconfig
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from jupyter_server import serverapp
from jupyterlab.labapp import LabApp

#: Opens the first lesson, and turns off whatever in Lab would use the network, and nbgrader's
#: menus, which have no course to talk to. Options on the command line override it.
SETTINGS = Path(__file__).with_name("jupyter")


def split_arguments(words: Sequence[str]) -> tuple[Path | None, list[str]]:
    """Tell the folder from JupyterLab's options: in `--port 8890`, the number is no folder."""
    flags = {*LabApp.flags, *serverapp.flags}
    folders: list[str] = []
    options: list[str] = []
    for before, word in pairwise(["", *words]):
        is_value = before.startswith("-") and "=" not in before and before.lstrip("-") not in flags
        (options if is_value or word.startswith("-") else folders).append(word)
    if len(folders) > 1:
        raise ValueError(f"{folders[1]!r} is not an option, and the folder is {folders[0]!r}.")
    return (Path(folders[0]) if folders else None), options


def open_jupyterlab(folder: Path, options: Sequence[str]) -> None:
    """Serve `folder` until the learner stops it."""
    _search_first("JUPYTER_CONFIG_PATH", str(SETTINGS))
    # So that `linklab` is found from inside Lab, activated or not, and acts on this copy.
    _search_first("PATH", sysconfig.get_path("scripts"))
    os.chdir(folder)
    arguments = [f"--ServerApp.root_dir={folder}", *options]
    LabApp.launch_instance(arguments)  # type: ignore[no-untyped-call]


def _search_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
