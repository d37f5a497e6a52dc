"""The slope of a logit curve, which depends on where you stand."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider
from linklab.explore.style import BLUE, GREY, RED

REACH = 6
TANGENT = np.array([-1.5, 1.5])


@explorer(
    alt="Above, a logit curve with a point and its tangent. Below, the slope of that tangent, "
    "which is the marginal effect, at every x.",
    height=4.2,
    x=Slider("Where you stand, x", -REACH, REACH, 0.1, 1, ".1f"),
    beta=Slider("Slope of the score, β", -2, 2, 0.05, 1),
    alpha=Slider("Intercept α", -3, 3, 0.1, 0, ".1f"),
)
def marginal_effect(figure: Figure) -> Move:
    """Walk along a logit curve, and see how much a little more x changes the probability."""
    grid = np.linspace(-REACH, REACH, 121)
    above, below = figure.subplots(2, sharex=True, height_ratios=(4, 3))
    above.set(
        xlim=(-REACH - 0.2, REACH + 0.2),
        ylim=(-0.06, 1.06),
        yticks=[0, 0.5, 1],
        title="A logit curve with score α + βx, and its tangent (dashed)",
        ylabel="Probability p",
    )
    below.set(
        ylim=(-0.56, 0.56),
        yticks=[-0.5, -0.25, 0, 0.25, 0.5],
        xlabel="Predictor x",
        ylabel="Marginal effect\n(slope of the tangent)",
    )
    below.axhline(0, color=GREY, linewidth=0.8)
    (curve,) = above.plot([], [], color=BLUE, animated=True)
    (tangent,) = above.plot([], [], "--", color=RED, animated=True)
    (effects,) = below.plot([], [], color=BLUE, animated=True)
    (on_curve,) = above.plot([], [], "o", color=RED, markersize=8, animated=True)
    (on_effects,) = below.plot([], [], "o", color=RED, markersize=8, animated=True)

    def move(x: float, beta: float, alpha: float) -> str:
        everywhere = expit(alpha + beta * grid)
        p = expit(alpha + beta * x)
        effect = p * (1 - p) * beta
        curve.set_data(grid, everywhere)
        tangent.set_data(x + TANGENT, p + effect * TANGENT)
        effects.set_data(grid, everywhere * (1 - everywhere) * beta)
        on_curve.set_data([x], [p])
        on_effects.set_data([x], [effect])
        points = f"{100 * abs(effect):.1f}"
        meaning = (
            "the curve is flat, or very nearly"
            if points == "0.0"
            else f"it {'falls' if effect < 0 else 'rises'} at a rate of {points} percentage points "
            "per unit of x"
        )
        return (
            f"At x = {x:z.1f} the probability is about {p:.3f}, and here {meaning}: the marginal "
            f"effect p(1 − p)β is {effect:z.3f}."
        ).replace("-", "−")

    return move
