"""Quantile lines through Engel's households, beside the loss that chooses them."""

import numpy as np
from matplotlib.figure import Figure
from statsmodels.datasets import engel
from statsmodels.regression.quantile_regression import QuantReg

from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider, Steps
from linklab.explore.style import BLUE, GREY, RED

TAUS = (0.1, 0.25, 0.5, 0.75, 0.9)
REACH = 400
# A fitted line passes through two households, to within the fit's rounding.
ON_THE_LINE = 0.01


@explorer(
    alt="Left, food spending against income, with the fitted line for the quantile τ. Right, the "
    "pinball loss: a V whose arms have the slopes 1 − τ and τ.",
    tau=Steps("Quantile τ", TAUS, 0.5),
    lift=Slider("Raise the line by (francs)", -150, 150, 10, 0, ".0f"),
)
def pinball(figure: Figure) -> Move:
    """Tilt the loss and see the best line move; then try to beat that line by shifting it."""
    households = engel.load_pandas().data
    income, food = households["income"].to_numpy(), households["foodexp"].to_numpy()
    model = QuantReg(food, np.column_stack([np.ones_like(income), income]))
    lines = {tau: model.fit(q=tau).params for tau in TAUS}
    ends = np.array([0, 5100])

    cloud, loss = figure.subplots(1, 2, width_ratios=(1.7, 1))
    cloud.set(
        xlim=ends,
        ylim=(0, 2200),
        xlabel="Income (francs a year)",
        ylabel="Food spending (francs a year)",
    )
    loss.set(
        xlim=(-REACH, REACH),
        ylim=(0, REACH),
        xlabel="Residual (francs)",
        ylabel="Pinball loss (francs)",
    )
    loss.text(-REACH / 2, REACH, "below\nthe line", color=RED, ha="center", va="top")
    loss.text(REACH / 2, REACH, "above\nthe line", color=BLUE, ha="center", va="top")
    loss.axvline(0, color=GREY, linewidth=0.8)
    (over,) = cloud.plot([], [], "+", color=BLUE, markersize=4, animated=True)
    (under,) = cloud.plot([], [], "o", color=RED, markersize=2.5, animated=True)
    (line,) = cloud.plot([], [], color="black", linewidth=1.3, animated=True)
    (arms,) = loss.plot([], [], color="black", animated=True)

    def move(tau: float, lift: float) -> str:
        alpha, beta = lines[tau]
        residuals = food - (alpha + lift + beta * income)
        below = residuals < -ON_THE_LINE
        over.set_data(income[~below], food[~below])
        under.set_data(income[below], food[below])
        line.set_data(ends, alpha + lift + beta * ends)
        arms.set_data([-REACH, 0, REACH], [(1 - tau) * REACH, 0, tau * REACH])
        mean_loss = np.maximum(tau * residuals, (tau - 1) * residuals).mean()
        return (
            f"{'The shifted' if lift else 'The best'} line for τ = {tau:g} has the slope "
            f"{beta:.3f}, with {below.sum()} of the {len(food)} households ({below.mean():.0%}) "
            f"below it and a mean pinball loss of {mean_loss:.2f} francs."
        )

    return move
