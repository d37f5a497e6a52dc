"""The grader's settings, given in `nbgrader_config.py` as `c.Linklab.<name>`."""

from traitlets import Bool, Enum, Float, Integer
from traitlets.config import Configurable


class Linklab(Configurable):
    cell_seconds = Float(
        8, min=0.1, help="The time that one cell, or the calls of one function, may take."
    ).tag(config=True)
    memory_mb = Integer(
        1024, min=64, help="The memory that a notebook may use beyond the libraries'."
    ).tag(config=True)
    late_copy = Enum(
        ["better", "on_time", "latest"],
        "better",
        help="Which copy counts when a late one follows one that was on time.",
    ).tag(config=True)
    allow_unconfined = Bool(
        False,
        help="Where the system cannot confine students' code, run it with your own rights.",
    ).tag(config=True)
