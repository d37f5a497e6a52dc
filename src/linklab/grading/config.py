"""Point nbgrader's extension points at linklab. Names are given as text, to load only when used."""

import contextlib
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from nbgrader.exchange.default import Exchange

from linklab.grading.plugins.search import widen_search
from linklab.grading.plugins.validate import expose_damage, shorten_check
from linklab.grading.times import refuse_misread_due_date

_PLUGINS = "linklab.grading.plugins"


def configure_student(c: Any) -> None:
    """What a student's Validate and Assignment List need."""
    c.Validator.Execute.on_notebook_start = expose_damage
    c.Validator.Execute.on_cell_complete = shorten_check
    c.ExchangeFactory.list = f"{_PLUGINS}.exchange.List"


def configure_course(c: Any, folder: Path) -> None:
    """Everything that the course in `folder` needs of nbgrader."""
    configure_student(c)
    # nbgrader makes a new gradebook by running `alembic`, which an inactive environment hides.
    if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    if not _machine_has_exchange():
        # An exchange inside the course lets an instructor try every command on their own.
        c.Exchange.root = str(folder / "exchange")
        with contextlib.suppress(OSError):
            (folder / "exchange").mkdir(exist_ok=True)
    refuse_misread_due_date(sys.argv)
    # `release/` is committed, so nbgrader would skip it, and leave the gradebook empty.
    c.GenerateAssignment.force = True
    c.GenerateAssignment.exporter_class = f"{_PLUGINS}.exporters.CheckSourceFirst"
    c.Autograde.exporter_class = f"{_PLUGINS}.exporters.GradeClass"
    c.GenerateFeedback.exporter_class = f"{_PLUGINS}.exporters.WriteFeedback"
    widen_search(c)
    c.ExchangeFactory.collect = f"{_PLUGINS}.exchange.Collect"
    c.ExchangeFactory.release_feedback = f"{_PLUGINS}.exchange.ReleaseFeedback"
    c.ExportApp.plugin_class = f"{_PLUGINS}.export.Export"


def _machine_has_exchange() -> bool:
    """The course's settings win over the machine's, so it must not name an exchange if they do."""
    files = [
        file for folder in jupyter_config_path() for file in Path(folder).glob("nbgrader_config.*")
    ]
    named = any(b"Exchange" in file.read_bytes() for file in files)
    return named or Path(Exchange.root.default_value).exists()
