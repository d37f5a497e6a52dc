"""Copies of the repository and of a lab, for the tests of studying alone."""

import os
import re
import shutil
import sys
from pathlib import Path

import nbformat
from support.answers import RIGHT
from support.notebooks import ROOT, read

FIRST_LESSON = "01_logit_probit/01_score_to_probability.ipynb"
SHIPPED = [
    *("LICENSE", "README.md", ".gitignore", "constraints.txt", "pyproject.toml", "start.py"),
    *("datasets", "release", "source", "src"),
]


def copy_tree(target):
    target.mkdir()
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, target)
    return target


def borrowing_environment(settings):
    """Lets another Python use this one's JupyterLab, and keeps pip off the network."""
    return os.environ | {
        "JUPYTERLAB_DIR": str(Path(sys.prefix, "share/jupyter/lab")),
        "JUPYTER_PATH": str(Path(sys.prefix, "share/jupyter")),
        "JUPYTER_CONFIG_PATH": str(Path(sys.prefix, "etc/jupyter")),
        "JUPYTER_CONFIG_DIR": str(settings),
        "JUPYTER_RUNTIME_DIR": str(settings),
        "PIP_NO_INDEX": "1",
        # pip reads this one backwards: 0 turns isolation off.
        "PIP_NO_BUILD_ISOLATION": "0",
    }


def answer_lab(path, **instead):
    """Fill in a lab with right answers, except for the functions given `instead`."""
    lab = read(path)
    for cell in lab.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            names = re.findall(r"^def (\w+)", cell.source, re.MULTILINE)
            cell.source = "\n".join(instead.get(name, RIGHT[name][0]) for name in names)
    nbformat.write(lab, path)
