"""A Poisson count whose mean is a rate times an exposure, beside the ships' own rates."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray
from scipy.special import pdtr, pdtrik

from linklab import data
from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Slider, Steps
from linklab.explore.style import BLUE, RED

PER = 1000
MOST_INCIDENTS = 45


def usual_counts(mean: ArrayLike) -> list[NDArray[np.float64]]:
    """The lowest and highest count, leaving at most 2.5% of the probability beyond each."""
    return [np.ceil(pdtrik(share, np.asarray(mean, float))) for share in (0.025, 0.975)]


@explorer(
    alt="Left, the Poisson probability of each number of incidents. Right, the observed rates of "
    "the groups of ships against their service, in a funnel that narrows as service grows.",
    months=Steps("Months of service", (500, 1000, 2000, 3000, 4000, 5000), 1000),
    rate=Slider("Incidents per 1,000 months", 1, 6, 0.1, 2, ".1f"),
)
def exposure(figure: Figure) -> Move:
    """Watch ships for longer, and see the count grow while the observed rate settles."""
    ships = data.ships().query("service > 0")
    counts = np.arange(MOST_INCIDENTS + 1)
    services = np.geomspace(40, 50_000, 80)

    chances, funnel = figure.subplots(1, 2)
    chances.set(
        xlim=(-1, MOST_INCIDENTS),
        ylim=(0, 0.65),
        xlabel="Number of incidents",
        ylabel="Probability",
    )
    funnel.set(
        xscale="log",
        xlim=(40, 50_000),
        ylim=(-0.5, 20),
        yticks=[0, 5, 10, 15, 20],
        xlabel="Months of service (log scale)",
        ylabel="Incidents per 1,000 months",
    )
    funnel.set_xticks([100, 1000, 10_000], ["100", "1,000", "10,000"])
    funnel.minorticks_off()
    observed = PER * ships["incidents"] / ships["service"]
    funnel.plot(ships["service"], observed, ".", color="black", label="A group of ships")
    (band,) = funnel.plot([], [], "--", color=RED, linewidth=1.2, label="Range of chance")
    funnel.legend(loc="lower center", bbox_to_anchor=(0.45, 1), ncols=2, columnspacing=0.8)
    band.set_animated(True)
    bars = chances.vlines([], [], [], color=BLUE, linewidth=3.5, animated=True)
    (here,) = funnel.plot([], [], color=BLUE, linewidth=3.5, animated=True)

    def move(months: float, rate: float) -> str:
        mean = rate * months / PER
        probabilities = np.diff(pdtr(counts, mean), prepend=0)
        bars.set_segments([[(k, 0), (k, p)] for k, p in zip(counts, probabilities, strict=True)])
        floor, ceiling = (PER * edge / services for edge in usual_counts(rate * services / PER))
        band.set_data([*services, np.nan, *services], [*floor, np.nan, *ceiling])
        low, high = usual_counts(mean)
        here.set_data([months] * 2, [PER * low / months, PER * high / months])
        return (
            f"In {months:,} months the expected count is {mean:.2f}; at least 95% of the time you "
            f"would see {low:.0f} to {high:.0f} incidents, an observed rate of "
            f"{PER * low / months:.1f} to {PER * high / months:.1f} per 1,000 months."
        )

    return move
