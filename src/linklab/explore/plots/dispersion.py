"""A hanging rootogram of big-move days a month, as the count is allowed more spread."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import gammaln
from statsmodels.discrete.discrete_model import Poisson

from linklab.data.derived import big_move_months
from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider
from linklab.explore.style import RED

LAST_BAR = 10


@explorer(
    alt="A hanging rootogram: a bar for the months with each number of big days hangs from the "
    "curve of the number that the model expects. The bars end at zero when the model fits.",
    kappa=Slider("Extra spread κ (0 = Poisson)", 0, 2.5, 0.05, 0),
)
def dispersion(figure: Figure) -> Move:
    """Keep each month's expected count, widen the spread around it, and line the bars up on 0."""
    months = big_move_months()
    y = months["big_days"].to_numpy()
    design = months[["log2_vol"]].assign(intercept=1.0)
    mean = Poisson(y, design, exposure=months["trading_days"]).fit(disp=0).predict()[:, None]
    counts = np.arange(y.max() + 1)
    shown = counts[: LAST_BAR + 1]
    observed = np.bincount(np.minimum(y, LAST_BAR))

    axes = figure.subplots()
    axes.set(
        xlim=(-0.6, LAST_BAR + 0.6),
        ylim=(-3, 17),
        xlabel="Big days in a month",
        ylabel="Square root of the number of months",
    )
    axes.set_xticks(shown, [*map(str, shown[:-1]), f"{LAST_BAR}+"])
    (bars,) = axes.plot([], [], color="#8FC1E3", lw=24, solid_capstyle="butt", label="Observed")
    (curve,) = axes.plot([], [], "o-", color=RED, label="Expected by the model")
    axes.legend(loc="upper right", labelspacing=1.2)
    zero = axes.axhline(0, color="black", linewidth=1)
    for line in (bars, curve, zero):
        line.set_animated(True)

    def move(kappa: float) -> str:
        # The negative binomial, written so that κ = 0 gives the Poisson without a division by 0.
        rising = np.append(0, np.log1p(kappa * counts[:-1]).cumsum())
        log_zero = -np.log1p(kappa * mean) / kappa if kappa else -mean
        log_p = log_zero + rising + counts * np.log(mean / (1 + kappa * mean)) - gammaln(counts + 1)
        below_last = np.exp(log_p[:, :LAST_BAR]).sum(axis=0)
        expected = np.append(below_last, len(y) - below_last.sum())
        top = np.sqrt(expected)
        ends = np.column_stack([top, top - np.sqrt(observed), np.full_like(top, np.nan)])
        bars.set_data(shown.repeat(3), ends.ravel())
        curve.set_data(shown, top)
        return (
            f"With κ = {kappa:.2f} the model expects {expected[0]:.0f} months without a big day, "
            f"and there were {observed[0]}; its log-likelihood is "
            f"−{-log_p[np.arange(len(y)), y].sum():.1f}."
        )

    return move
