"""More days shrink the p-value, and leave the edge where it was."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.special import expit, log_ndtr

from linklab import data
from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider, Steps
from linklab.explore.dot import Dot
from linklab.explore.style import BLUE, GREY, RED

ALPHA = 0.198
DAYS = (100, 250, 500, 1_000, 2_500, 5_000, 10_000, 25_000, 50_000, 100_000)
DAYS_A_YEAR = 252
SMALLEST_POWER = -6


@explorer(
    alt="Left, the p-value of a slope falls as the number of days grows. Right, the share of days "
    "that the model calls correctly stays level, just above that of always saying up.",
    height=3.2,
    days=Steps("Days of data", DAYS, 1_000),
    beta=Slider("True slope β", -0.3, 0, 0.002, -0.054, ".3f"),
)
def sample_size(figure: Figure) -> Move:
    """In an imagined market whose slope you set, see what more data changes and what it cannot."""
    returns = 100 * data.index_prices().loc["2005":].pct_change().dropna().to_numpy()
    design = np.column_stack([np.ones_like(returns), returns])
    log_days = np.linspace(1.9, 5.1, 65)

    evidence, use = figure.subplots(1, 2)
    for axes in (evidence, use):
        axes.set(xlim=(log_days[0], log_days[-1]), xlabel="Days of data")
        axes.set_xticks(range(2, 6), [f"{10**k:,}" for k in range(2, 6)])
    evidence.set(ylim=(SMALLEST_POWER - 0.3, 0.3), title="Can we detect it?", ylabel="p-value")
    powers = range(0, SMALLEST_POWER - 1, -2)
    evidence.set_yticks(powers, [f"{10**k:.{-k}f}" for k in powers])
    evidence.axhline(np.log10(0.05), color=GREY, linestyle=":", linewidth=1)
    evidence.text(log_days[-1], -1.2, "0.05", color=GREY, ha="right")
    use.set(ylim=(50, 60), title="Does it help?", ylabel="Days called correctly (%)")
    use.plot([], [], color=BLUE, label="The true model")
    use.plot([], [], "--", color=RED, label="Always saying up")
    use.legend(loc="lower left")
    (p_values,) = evidence.plot([], [], color=BLUE, animated=True)
    on_p_values = Dot(evidence, BLUE)
    (model,) = use.plot([], [], color=BLUE, animated=True)
    (always_up,) = use.plot([], [], "--", color=RED, animated=True)
    on_model = Dot(use, BLUE)

    def move(days: float, beta: float) -> str:
        p = expit(ALPHA + beta * returns)
        information_a_day = (design.T * p * (1 - p)) @ design / len(p)
        z_a_day = beta / np.sqrt(np.linalg.inv(information_a_day)[1, 1])
        z = z_a_day * np.sqrt(days)
        p_value = 10 ** _log10_p_value(z)
        accuracy, baseline = 100 * np.maximum(p, 1 - p).mean(), 100 * p.mean()

        p_values.set_data(log_days, _log10_p_value(z_a_day * 10 ** (log_days / 2)))
        on_p_values.move_to(np.log10(days), _log10_p_value(z))
        model.set_data(log_days[[0, -1]], [accuracy, accuracy])
        always_up.set_data(log_days[[0, -1]], [baseline, baseline])
        on_model.move_to(np.log10(days), accuracy)

        written = f"{p_value:.6f}" if p_value < 0.001 else f"{p_value:.3f}"
        size = "below 0.000001" if p_value < 10**SMALLEST_POWER else f"of {written}"
        slope, statistic = (number.replace("-", "−") for number in (f"{beta:z.3f}", f"{z:z.2f}"))
        return (
            f"With {days:,.0f} days ({days / DAYS_A_YEAR:.1f} years), an estimate of {slope} has a "
            f"z statistic of {statistic} and a p-value {size}; the edge over always saying up is "
            f"{accuracy - baseline:.2f} percentage points, however many days you have."
        )

    return move


def _log10_p_value(z: ArrayLike) -> Any:
    # In logarithms throughout, since the p-value itself underflows at the far end.
    return (np.log(2) + log_ndtr(-np.abs(z))) / np.log(10)
