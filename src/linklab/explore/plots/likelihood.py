"""The log-likelihood of the firms' fates, as a hill to climb."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_expit

from linklab import data
from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider
from linklab.explore.dot import Dot
from linklab.explore.style import BLUE, GREY, ORANGE, RED

ALPHA = Slider("Intercept α", -1, 7, 0.1, 0, ".1f")
BETA = Slider("Slope β", -4, 1, 0.05, 0)
CONTOURS = (-200, -120, -90, -75, -68)
NEAR_ENOUGH = 0.05


@explorer(
    alt="Left, a logit curve with a line from it to each firm's outcome. Right, a contour map of "
    "the log-likelihood over α and β, with a dot at the chosen pair and a cross at the summit.",
    alpha=ALPHA,
    beta=BETA,
)
def likelihood(figure: Figure) -> Move:
    """Be the optimiser: move α and β to raise the log-likelihood."""
    firms = data.firms()
    ratios, failed = firms["current_ratio"].to_numpy(), firms["failed"].to_numpy()

    def height(alpha: ArrayLike, beta: ArrayLike) -> NDArray[np.float64]:
        scores = np.expand_dims(alpha, -1) + np.multiply.outer(beta, ratios)
        # Reversing a sound firm's score gives 1 − p without the rounding of a subtraction.
        return np.asarray(log_expit((2 * failed - 1) * scores).sum(axis=-1))

    alphas, betas = np.meshgrid(_stops(ALPHA), _stops(BETA))
    hill = height(alphas, betas)
    top = hill.argmax()

    fit, contours = figure.subplots(1, 2)
    fit.set(
        xlim=(0, 10),
        ylim=(-0.06, 1.06),
        title="Long lines are surprises",
        xlabel="Current ratio",
        ylabel="Probability of failing",
    )
    fit.plot(ratios, failed, "|", color="black", markersize=8, alpha=0.6)
    contours.set(title="Map of ℓ (+ is the summit)", xlabel=ALPHA.label, ylabel=BETA.label)
    levels = contours.contour(
        alphas, betas, hill, CONTOURS, colors=GREY, linewidths=0.8, linestyles="solid"
    )
    levels.clabel(fontsize=8)
    contours.set(xlim=ALPHA.extremes, ylim=BETA.extremes)
    contours.plot(alphas.flat[top], betas.flat[top], "+", color="black", markersize=10)

    x = np.linspace(0, 10, 101)
    gaps = np.full_like(ratios, np.nan)
    (misses,) = fit.plot([], [], color=ORANGE, linewidth=0.7, animated=True)
    (curve,) = fit.plot([], [], color=BLUE, animated=True)
    here = Dot(contours, RED)

    def move(alpha: float, beta: float) -> str:
        ends = np.column_stack([failed, expit(alpha + beta * ratios), gaps])
        misses.set_data(ratios.repeat(3), ends.ravel())
        curve.set_data(x, expit(alpha + beta * x))
        here.move_to(alpha, beta)
        reached = float(height(alpha, beta))
        short = hill.flat[top] - reached
        place = "at the summit" if short < NEAR_ENOUGH else f"{short:.2f} below the summit"
        figures = f"α = {alpha:z.1f} and β = {beta:z.2f} give ℓ = {reached:.2f}".replace("-", "−")
        return f"{figures}: this log-likelihood is {place}."

    return move


def _stops(slider: Slider) -> NDArray[np.float64]:
    return np.arange(slider.low, slider.high + slider.step / 2, slider.step, dtype=np.float64)
