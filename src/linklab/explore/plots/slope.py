"""Three answers to "how much does one more unit of x change the probability?"."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, logit

from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider
from linklab.explore.style import BLUE, GREEN, RED


@explorer(
    alt="Left, a step of one unit along the logistic curve, with the tangent and the β/4 rule "
    "beside it. Right, the change in probability that each gives, at every starting probability.",
    p=Slider("Starting probability p", 0.02, 0.98, 0.01, 0.5),
    beta=Slider("Coefficient β", 0.1, 2, 0.05, 1),
)
def slope(figure: Figure) -> Move:
    """Compare the exact effect of one more unit of x with the tangent and with β/4."""
    scores = np.linspace(-4.5, 6, 106)
    starts = np.linspace(0.001, 0.999, 101)

    curve, changes = figure.subplots(1, 2)
    curve.set(
        xlim=(-4.5, 6),
        ylim=(-0.04, 1.2),
        yticks=[0, 0.25, 0.5, 0.75, 1],
        xlabel="Score z (one unit of x adds β)",
        ylabel="Probability",
    )
    changes.set(
        xlim=(0, 1),
        ylim=(0, 53),
        xlabel="Starting probability p",
        ylabel="Change (percentage points)",
    )
    curve.plot(scores, expit(scores), color="0.75", linewidth=1.2)
    looks = {"Exact step": ("-", BLUE), "Tangent": ("--", RED), "β/4": (":", GREEN)}
    steps = [curve.plot([], [], dash, color=colour)[0] for dash, colour in looks.values()]
    sizes = [changes.plot([], [], dash, color=colour)[0] for dash, colour in looks.values()]
    curve.legend(steps, looks, loc="lower right")
    for line in steps + sizes:
        line.set_animated(True)
    (start,) = curve.plot([], [], "o", color="black", markersize=5, animated=True)
    (here,) = changes.plot([], [], "o", color="black", markersize=5, animated=True)

    def move(p: float, beta: float) -> str:
        along = np.linspace(0, beta, 21)
        paths = (expit(logit(p) + along), p + p * (1 - p) * along, p + along / 4)
        everywhere = (
            expit(logit(starts) + beta) - starts,
            starts * (1 - starts) * beta,
            np.full_like(starts, beta / 4),
        )
        for step, path, size, change in zip(steps, paths, sizes, everywhere, strict=True):
            step.set_data(logit(p) + along, path)
            size.set_data(starts, 100 * change)
        exact, tangent, quarter = (100 * (path[-1] - p) for path in paths)
        start.set_data([logit(p)], [p])
        here.set_data([p] * 3, [exact, tangent, quarter])
        return (
            f"One more unit of x takes the probability from {p:.3f} to {paths[0][-1]:.3f}, a rise "
            f"of {exact:.1f} points; the tangent says {tangent:.1f} and β/4 says {quarter:.1f}."
        )

    return move
