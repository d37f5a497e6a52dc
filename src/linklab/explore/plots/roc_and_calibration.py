"""How well a model ranks held-out loans, beside how true its probabilities are."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit, log_expit

from linklab.data.derived import held_out_loans
from linklab.explore.canvas import Move, explorer
from linklab.explore.controls import Menu, Slider
from linklab.explore.style import BLUE, GREY, RED

PREDICTORS = {
    "Interest rate and inquiries": ("int_rate", "inquiries"),
    "Inquiries alone": ("inquiries",),
    "Size of the loan alone": ("amount",),
}
GROUPS = 8


class Ranking:
    """What a change of scores that keeps their order leaves as it was."""

    def __init__(self, predictors: tuple[str, ...]) -> None:
        loans = held_out_loans(*predictors)
        self.bad, self.score = loans["bad"].to_numpy(), loans["score"].to_numpy()
        # Loans with one score are flagged together, so a tie is a slanting step and counts half.
        riskiest_first = loans.groupby("score")["bad"].agg(["sum", "size"]).iloc[::-1].cumsum()
        caught = np.append(0, riskiest_first["sum"])
        false_alarms = np.append(0, riskiest_first["size"]) - caught
        self.roc = (false_alarms / false_alarms[-1], caught / caught[-1])
        self.auc = np.trapezoid(self.roc[1], self.roc[0])
        edges = np.quantile(self.score, np.arange(1, GROUPS) / GROUPS)
        self.group = np.unique(np.searchsorted(edges, self.score), return_inverse=True)[1]


@explorer(
    alt="Left, the ROC curve of a model on held-out loans. Right, its calibration plot: the share "
    "of loans that went bad against their mean predicted probability, in groups.",
    shift=Slider("Add to every score", -1, 1, 0.1, 0, ".1f"),
    stretch=Slider("Stretch the scores by", 0.2, 1.6, 0.1, 1, ".1f"),
    model=Menu("Predictors", tuple(PREDICTORS)),
)
def roc_and_calibration(figure: Figure) -> Move:
    """Spoil a model's probabilities without changing its ranking, and see which plot notices."""
    rankings = {name: Ranking(predictors) for name, predictors in PREDICTORS.items()}

    roc, calibration = figure.subplots(1, 2)
    roc.set(
        xlim=(0, 1),
        ylim=(0, 1.01),
        title="Ranking: the ROC curve",
        xlabel="Share of good loans flagged",
        ylabel="Share of bad loans flagged",
    )
    calibration.set(
        xlim=(0, 0.6),
        ylim=(0, 0.3),
        yticks=[0, 0.1, 0.2, 0.3],
        title="Calibration",
        xlabel="Mean predicted probability",
        ylabel="Share that went bad",
    )
    for axes, meaning, place in ((roc, "guessing", 0.55), (calibration, "perfect", 0.27)):
        axes.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
        axes.text(place, place, f"  {meaning}", color=GREY, va="top")
    (curve,) = roc.plot([], [], color=BLUE, animated=True)
    (groups,) = calibration.plot([], [], "o-", color=RED, linewidth=1, animated=True)

    def move(shift: float, stretch: float, model: str) -> str:
        loans = rankings[model]
        centre = loans.score.mean()
        score = centre + stretch * (loans.score - centre) + shift
        p = expit(score)
        sizes = np.bincount(loans.group)
        curve.set_data(*loans.roc)
        groups.set_data(*(np.bincount(loans.group, each) / sizes for each in (p, loans.bad)))
        log_likelihood = log_expit(np.where(loans.bad, score, -score)).sum()
        return (
            f"The AUC is {loans.auc:.3f}; the model expects {p.sum():.0f} bad loans where there "
            f"were {loans.bad.sum()}, and its log-likelihood is −{-log_likelihood:.1f}."
        )

    return move
