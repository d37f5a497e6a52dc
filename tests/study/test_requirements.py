"""constraints.txt and environment.yml agree with pyproject.toml."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement
from support.notebooks import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_every_requirement_is_pinned_within_its_range():
    text = (ROOT / "constraints.txt").read_text()
    pins = dict(re.findall(r"^([\w-]+)==([\w.]+)", text, re.MULTILINE))
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            assert wanted.name.lower() in pins, f"constraints.txt lacks {wanted}"
            assert pins[wanted.name.lower()] in wanted.specifier, wanted


def test_conda_is_asked_for_what_the_project_needs():
    *listed, from_pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    from_conda = {line.replace("matplotlib-base", "matplotlib") for line in listed}
    everywhere = {line for line in PROJECT["dependencies"] if ";" not in line}
    assert everywhere - from_conda == set()
    # This brings the requirements that depend on the system.
    assert from_pip == {"pip": ["--editable ."]}
