"""What it costs to refuse every held-out loan whose probability is above a threshold."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from linklab.data.derived import held_out_loans
from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider
from linklab.explore.style import BLUE, GREEN, RED

HIGHEST, STEP = 0.5, 0.005


@explorer(
    alt="Left, the numbers of false alarms and of misses at every threshold. Right, their total "
    "cost, which is lowest near the break-even threshold.",
    cut=Slider("Refuse a loan if p is above", 0, HIGHEST, STEP, HIGHEST, ".3f"),
    cost_miss=Slider("Cost of a miss", 1, 20, 1, 9, ".0f"),
)
def threshold(figure: Figure) -> Move:
    """Trade false alarms, which cost 1 each, against misses, and look for the cheapest mix."""
    loans = held_out_loans("int_rate", "inquiries")
    p, bad = expit(loans["score"].to_numpy()), loans["bad"].to_numpy() == 1
    cuts = np.arange(0, HIGHEST + STEP / 2, STEP)
    false_alarms = (p[~bad, None] > cuts).sum(axis=0)
    misses = (p[bad, None] <= cuts).sum(axis=0)

    errors, costs = figure.subplots(1, 2)
    for axes, label, top in ((errors, "Held-out loans", 5000), (costs, "Total cost", 6400)):
        axes.set(xlim=(-0.01, 0.51), ylim=(-100, top), xlabel="Threshold", ylabel=label)
    errors.plot(cuts, false_alarms, color=BLUE, label="False alarms (good, refused)")
    errors.plot(cuts, misses, "--", color=RED, label="Misses (bad, granted)")
    errors.legend(loc="upper right", borderaxespad=0)
    (break_even,) = costs.plot([], [], ":", color=GREEN, label="Break-even threshold")
    costs.legend(loc="upper right", borderaxespad=0)
    break_even.set_animated(True)
    (curve,) = costs.plot([], [], color="black", animated=True)
    (on_errors,) = errors.plot([], [], "o", color="black", animated=True)
    (on_costs,) = costs.plot([], [], "o", color="black", markersize=8, animated=True)

    def move(cut: float, cost_miss: float) -> str:
        at = np.abs(cuts - cut).argmin()
        total = false_alarms + cost_miss * misses
        even = 1 / (1 + cost_miss)
        curve.set_data(cuts, total)
        break_even.set_data([even, even], [0, 5500])
        on_errors.set_data([cuts[at]] * 2, [false_alarms[at], misses[at]])
        on_costs.set_data([cuts[at]], [total[at]])
        return (
            f"At a threshold of {cuts[at]:.3f}, false alarms number {false_alarms[at]:,} (cost 1 "
            f"each) and misses {misses[at]} (cost {cost_miss:g} each), for a total cost of "
            f"{total[at]:,.0f}; these costs break even at {even:.3f}."
        )

    return move
