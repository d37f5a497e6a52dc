"""A value-at-risk line fitted before 2015, and the later days that fell through it."""

import numpy as np
from matplotlib.figure import Figure
from statsmodels.regression.quantile_regression import QuantReg

from linklab.data.derived import returns_and_volatility
from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Menu, Steps
from linklab.explore.style import BLUE, GREY, RED

TAUS = (0.01, 0.025, 0.05, 0.1)
COLUMNS = {"Follows volatility": ["intercept", "vol"], "Is the same every day": ["intercept"]}


@explorer(
    alt="Above, the index's daily returns from 2015, with a predicted low quantile and a cross on "
    "each day that fell below it. Below, the running count of those breaches against the promise.",
    height=4.4,
    tau=Steps("Quantile τ", TAUS, 0.05),
    line=Menu("The line", tuple(COLUMNS)),
)
def breaches(figure: Figure) -> Move:
    """Backtest a value-at-risk line: is it breached as often as promised, and at an even pace?"""
    early, later = (days.assign(intercept=1.0) for days in returns_and_volatility())
    quantiles = {
        (name, tau): later[columns].to_numpy()
        @ QuantReg(early["ret"].to_numpy(), early[columns].to_numpy()).fit(q=tau).params
        for name, columns in COLUMNS.items()
        for tau in TAUS
    }
    returns = later["ret"].to_numpy()
    dates = later.index.to_series().dt
    years = dates.year.to_numpy()
    when = years + (dates.day_of_year.to_numpy() - 1) / 366

    above, below = figure.subplots(2, sharex=True, height_ratios=(5, 3))
    above.set(xlim=(2015, 2023), ylim=(-13, 10), ylabel="Daily return (%)")
    below.set(ylim=(0, 170), xlabel="Year", ylabel="Breaches so far\n(% of all promised)")
    above.plot(when, returns, ".", color="0.65", markersize=2)
    below.plot(when[[0, -1]], [0, 100], "--", color=GREY, linewidth=1.2, label="The promised pace")
    below.legend(loc="upper left")
    (forecast,) = above.plot([], [], color=BLUE, linewidth=1, label="Predicted quantile")
    (crosses,) = above.plot([], [], "x", color=RED, markersize=4, label="Breach")
    above.legend(loc="upper left", ncols=2, borderaxespad=0)
    for artist in (forecast, crosses):
        artist.set_animated(True)
    (running,) = below.plot([], [], color=RED, drawstyle="steps-post", animated=True)

    def move(tau: float, line: str) -> str:
        quantile = quantiles[line, tau]
        breached = returns < quantile
        count, promised = breached.sum(), tau * len(returns)
        forecast.set_data(when, quantile)
        crosses.set_data(when[breached], returns[breached])
        so_far = np.append(np.arange(count + 1), count)
        running.set_data([when[0], *when[breached], when[-1]], 100 * so_far / promised)
        by_year = np.bincount(years[breached])
        return (
            f"The {100 * tau:g}% line was breached on {count} of {len(returns):,} days "
            f"({breached.mean():.2%}) where it promised about {promised:.0f}; its worst year was "
            f"{by_year.argmax()}, with {by_year.max()}."
        )

    return move
