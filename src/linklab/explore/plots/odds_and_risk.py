"""An odds ratio beside the ratio of probabilities that it is often mistaken for."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, logit

from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider
from linklab.explore.style import BLUE, GREY, RED


@explorer(
    alt="Left, a probability before and after its odds are multiplied. Right, the risk ratio at "
    "every starting probability: it equals the odds ratio at 0 and moves to 1 as the start rises.",
    p=Slider("Starting probability p", 0.01, 0.99, 0.01, 0.4),
    odds_ratio=Slider("Odds ratio", 0.25, 4, 0.25, 2),
)
def odds_and_risk(figure: Figure) -> Move:
    """Multiply the odds, and see by how much the probability is multiplied."""
    starts = np.linspace(0.001, 0.999, 101)

    pair, ratios = figure.subplots(1, 2, width_ratios=(1, 2.6))
    pair.set(ylim=(0, 1), ylabel="Probability")
    ratios.set(xlim=(0, 1), ylim=(0, 4.7), xlabel="Starting probability p", ylabel="Ratio")
    ratios.axhline(1, color=GREY, linewidth=0.8)
    before, after = pair.bar(["Before", "After"], [0, 0], color=[GREY, BLUE], animated=True)
    (of_odds,) = ratios.plot([], [], "--", color=RED, label="Odds ratio")
    (of_risks,) = ratios.plot([], [], color=BLUE, label="Risk ratio (after ÷ before)")
    ratios.legend(loc="upper center", ncols=2, borderaxespad=0)
    for line in (of_odds, of_risks):
        line.set_animated(True)
    (here,) = ratios.plot([], [], "o", color=BLUE, markersize=8, animated=True)

    def move(p: float, odds_ratio: float) -> str:
        beta = np.log(odds_ratio)
        new_p = expit(logit(p) + beta)
        before.set_height(p)
        after.set_height(new_p)
        of_odds.set_data([0, 1], [odds_ratio] * 2)
        of_risks.set_data(starts, expit(logit(starts) + beta) / starts)
        here.set_data([p], [new_p / p])
        return (
            f"Multiplying the odds by {odds_ratio:g} takes the probability from {p:.3f} to "
            f"{new_p:.3f}, which is {new_p / p:.2f} times what it was."
        )

    return move
