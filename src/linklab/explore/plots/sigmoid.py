"""A score turned into a probability, over firms that failed and firms that did not."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, ndtr

from linklab import data
from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Menu, Slider
from linklab.explore.dot import Dot
from linklab.explore.style import BLUE, GREY, RED

CURVES: dict[str, Callable[..., Any]] = {
    "Logit": expit,
    "Probit": ndtr,
    "Straight line (p = z)": np.asarray,
}
MARKED_RATIO = 1.0


@explorer(
    alt="Failed firms at height 1 and sound firms at height 0, by current ratio, with a curve "
    "that turns the score α + βx into a probability of failure.",
    alpha=Slider("Intercept α", -6, 6, 0.1, 2),
    beta=Slider("Slope β", -4, 4, 0.05, -1),
    curve=Menu("From score to probability", tuple(CURVES)),
)
def sigmoid(figure: Figure) -> Move:
    """Move α and β, and see the score z = α + βx become a firm's probability of failing."""
    firms = data.firms()
    ratios = firms["current_ratio"].to_numpy()
    x = np.linspace(0, 10, 201)

    axes = figure.subplots()
    axes.set(
        xlim=(0, 10),
        ylim=(-0.35, 1.35),
        yticks=[0, 0.25, 0.5, 0.75, 1],
        title=f"{len(firms)} firms, a tick each: at 1 if it failed, at 0 if it did not",
        xlabel="x: current ratio (short-term assets ÷ short-term debts)",
        ylabel="Probability of failing, p",
    )
    for edge, beyond in ((0, -0.35), (1, 1.35)):
        axes.axhspan(edge, beyond, color="0.93", linewidth=0)
        axes.text(9.9, (edge + beyond) / 2, "impossible", color=GREY, ha="right", va="center")
    axes.plot(ratios, firms["failed"], "|", color="black", markersize=10, alpha=0.6)
    (line,) = axes.plot([], [], color=BLUE, animated=True)
    marked = Dot(axes, RED)

    def move(alpha: float, beta: float, curve: str) -> str:
        probability = CURVES[curve]
        score = alpha + beta * MARKED_RATIO
        p = float(probability(score))
        line.set_data(x, probability(alpha + beta * x))
        marked.move_to(MARKED_RATIO, p)
        # Rounded, so that a slider's 0.30000000000000004 cannot push a firm over the edge.
        fitted = probability(alpha + beta * ratios).round(9)
        impossible = np.count_nonzero((fitted < 0) | (fitted > 1))
        verdict = (
            f"{impossible} of the {len(firms)} firms get a value outside 0 to 1"
            if impossible
            else "no firm gets a value outside 0 to 1"
        )
        return (
            f"A firm with x = {MARKED_RATIO:g} (the dot) has the score z = {score:z.2f}, which the "
            f"{curve.partition(' (')[0].lower()} turns into p ≈ {p:z.3f}; {verdict}."
        ).replace("-", "−")

    return move
