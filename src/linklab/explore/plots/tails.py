"""Logit and probit agree in the middle, and part in the tails."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, ndtr

from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider
from linklab.explore.dot import Dot
from linklab.explore.style import BLUE, RED

REACH = 6
POWERS = range(6)


@explorer(
    alt="The logit and probit curves, on an ordinary scale where they nearly coincide, and on a "
    "scale of tenfold steps where the probit falls away faster.",
    height=3.2,
    z=Slider("Logit score z", -REACH, 0, 0.1, -1, ".1f"),
    divisor=Slider("Probit score: z divided by", 1, 2.2, 0.05, 1),
)
def tails(figure: Figure) -> Move:
    """Match the probit to the logit in the middle, then walk out into the tail."""
    grid = np.linspace(-REACH, REACH, 121)
    whole, tail = figure.subplots(1, 2)
    whole.set(
        xlim=(-REACH - 0.3, REACH + 0.3),
        xticks=range(-REACH, REACH + 1, 2),
        ylim=(-0.05, 1.05),
        title="The whole curve",
        xlabel="Logit score z",
        ylabel="Probability",
    )
    tail.set(
        xlim=(-REACH - 0.2, 0.2),
        ylim=(-POWERS[-1], 0),
        title="The lower tail, magnified",
        xlabel="Logit score z",
    )
    tail.set_yticks([-k for k in POWERS], [f"1 in {10**k:,}" for k in POWERS])
    whole.plot(grid, expit(grid), color=BLUE, label="Logit")
    whole.plot([], [], "--", color=RED, label="Probit")
    whole.legend(loc="upper left")
    tail.plot(grid, np.log10(expit(grid)), color=BLUE)
    panels = [
        (
            axes.plot([], [], "--", color=RED, animated=True)[0],
            Dot(axes, BLUE),
            Dot(axes, RED, "D"),
            scale,
        )
        for axes, scale in ((whole, np.positive), (tail, np.log10))
    ]

    def move(z: float, divisor: float) -> str:
        logit, probit = expit(z), ndtr(z / divisor)
        for curve, logit_point, probit_point, scale in panels:
            curve.set_data(grid, scale(ndtr(grid / divisor)))
            logit_point.move_to(z, scale(logit))
            probit_point.move_to(z, scale(probit))
        return (
            f"At z = {z:z.1f} the logit gives {_chance(logit)}, and the probit, with a score of "
            f"{z / divisor:z.2f}, gives {_chance(probit)}."
        ).replace("-", "−")

    return move


def _chance(p: float) -> str:
    return f"{p:.1%}" if p > 0.05 else f"1 in {1 / p:,.0f}"
