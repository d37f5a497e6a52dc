"""The look of the course's plots."""

from typing import Any

import matplotlib as mpl
from cycler import cycler

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
GREY = "#666666"

# An opaque white ground keeps the axes legible in Lab's dark theme.
STYLE: dict[Any, Any] = {
    "axes.facecolor": "white",
    "axes.prop_cycle": cycler(color=[BLUE, RED, GREEN, ORANGE, PURPLE, GREY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.facecolor": "white",
    "figure.figsize": (6.4, 3.4),
    "font.size": 10,
    "legend.frameon": False,
    "lines.linewidth": 2,
}


def use_style() -> None:
    """Give a lesson's own plots the look of the explorers."""
    mpl.rcParams.update(STYLE)
