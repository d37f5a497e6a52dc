"""Which drills there are. A topic has the name of the lab item that it practises."""

from dataclasses import dataclass

from linklab.exercises.item import normalise
from linklab.study.drills.question import Drill
from linklab.study.drills.topics import (
    counts,
    direction,
    judging,
    likelihood,
    probabilities,
    quantiles,
)


@dataclass(frozen=True)
class Topic:
    name: str
    title: str
    drills: list[Drill]


MODULES = {
    "01_logit_probit": [
        Topic(
            "probability",
            "From a score to a probability",
            [probabilities.ask_logit, probabilities.ask_probit],
        ),
        Topic(
            "odds_ratio",
            "Odds ratios",
            [probabilities.ask_odds_factor, probabilities.ask_new_probability],
        ),
        Topic(
            "marginal_effect",
            "Marginal effects",
            [probabilities.ask_slope, probabilities.ask_average_slope],
        ),
        Topic(
            "log_likelihood",
            "Log-likelihoods",
            [likelihood.ask_likelihood, likelihood.ask_null_likelihood],
        ),
        Topic("pseudo_r2", "The pseudo R-squared", [likelihood.ask_mcfadden]),
        Topic(
            "significant_but_useless",
            "The direction study",
            [direction.ask_lining_up, direction.ask_tomorrow, direction.ask_edge],
        ),
    ],
    "02_generalised_models": [
        Topic("unit_change", "A unit step", [judging.ask_unit_step, judging.ask_relative_risk]),
        Topic(
            "ranking_and_calibration",
            "Ranking and calibration",
            [judging.ask_ranking, judging.ask_calibration],
        ),
        Topic("threshold", "A threshold from costs", [judging.ask_cut_off]),
        Topic("exposure", "Exposure", [counts.ask_count, counts.ask_rate_slope]),
        Topic("overdispersion", "Overdispersion", [counts.ask_pearson, counts.ask_wider_error]),
        Topic("pinball", "The pinball loss", [quantiles.ask_loss, quantiles.ask_best_constant]),
        Topic(
            "value_at_risk",
            "Value at risk",
            [quantiles.ask_fitted_quantile, quantiles.ask_breaches],
        ),
    ],
}
TOPICS = [topic for topics in MODULES.values() for topic in topics]


def find_topics(name: str | None) -> list[Topic]:
    """A module's topics, or one topic, or with no name all of them."""
    if name is None:
        return TOPICS
    groups = MODULES | {topic.name: [topic] for topic in TOPICS}
    for key, topics in groups.items():
        if normalise(key) == normalise(str(name)):
            return topics
    raise ValueError(f"No drills are called {name!r}. There are: {', '.join(groups)}.")
