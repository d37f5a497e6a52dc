"""Put the studies' numbers into Markdown, claiming no more than they show."""

from __future__ import annotations

import pandas as pd

from linklab.study.prices.cautions import cautions
from linklab.study.prices.results import (
    MIN_EXPECTED_BREACHES,
    SIGNIFICANCE,
    Backtest,
    Coverage,
    Direction,
    Finding,
    LaterDays,
    finding,
)
from linklab.study.prices.series import require, span

FINDINGS = {
    Finding.NO_SIGNAL: (
        "**No signal found.** The slope cannot be told from zero, and on the later days the model "
        "showed no edge beyond chance. A signal too faint for this many days is not ruled out."
    ),
    Finding.USELESS: (
        "**Detectable but useless.** The slope is statistically significant, yet on the later "
        "days the model called the direction no better than a rule that ignores it."
    ),
    Finding.EDGE_WITHIN_NOISE: (
        "**An edge within noise.** The slope is statistically significant and the model was ahead "
        "on the later days, but by a margin that chance could have given it."
    ),
    Finding.EDGE_BEFORE_COSTS: (
        "**An edge, unproven after costs.** On the later days the model was ahead by more than "
        "chance readily explains. That is not yet a profit: the test counts days rather than "
        "money, and charges nothing for trading. Stale prices, or closes that bounce between the "
        "buying and the selling quote, can give an edge that nobody could trade."
    ),
}


def describe_days(prices: pd.Series[float]) -> str:
    checked = cautions(prices)
    opening = f"The studies use {len(prices):,} prices, from {span(prices.index)}."
    if not checked:
        return f"{opening} They show no split-sized jump and no long gap."
    return "\n\n".join([opening, *(f"**Caution.** {caution}" for caution in checked)])


def describe_direction(direction: Direction) -> str:
    figures = {
        "Days": f"{direction.days:,}",
        "Share of up days": f"{direction.share_up:.2%}",
        "Intercept α": _signed(direction.alpha, 4),
        "Slope β": _signed(direction.beta, 4),
        "z, the slope over its standard error": _signed(direction.z, 2),
        "Average marginal effect": _signed(direction.effect, 4),
        "Probit slope": _signed(direction.probit_beta, 4),
        "Log-likelihood ℓ": _signed(direction.log_likelihood, 2),
        "McFadden's pseudo R²": _signed(direction.pseudo_r2, 4),
    }
    table = "\n".join(f"| {name} | {value} |" for name, value in figures.items())
    if direction.detectable:
        reading = (
            f"The slope is statistically significant ({_p(direction.p_value)}). A return one "
            f"percentage point higher goes with a chance of an up day tomorrow that is about "
            f"{100 * abs(direction.effect):.1f} percentage points "
            f"{'higher' if direction.beta > 0 else 'lower'}."
        )
    else:
        reading = (
            f"The slope is not statistically significant ({_p(direction.p_value)}): these days "
            "do not establish even its sign."
        )
    return f"| Logit on all the days | |\n|:--|--:|\n{table}\n\n{reading}"


def describe_later_days(later: LaterDays) -> str:
    rule = "always saying up" if later.baseline_says_up else "never saying up"
    score = (
        f"On the {later.days:,} later days, {later.period}, the model was right on "
        f"{later.accuracy:.1%}, against {later.baseline:.1%} for {rule}."
    )
    if not later.wins + later.losses:
        return f"{score} It made the same call as that rule on every day, so its edge is zero."
    chance = "more than chance readily explains" if later.p_value < SIGNIFICANCE else "within noise"
    return (
        f"{score}\n\nOn the days when the two disagreed, the model won {later.wins:,} and lost "
        f"{later.losses:,}. Over all the later days that is an edge of "
        f"{_signed(100 * later.edge, 2)} percentage points, which is {chance} "
        f"({_p(later.p_value)}). Acting on its "
        f"calls would have taken {later.changes_of_call:,} "
        f"trade{'' if later.changes_of_call == 1 else 's'}."
    )


def describe_backtest(test: Backtest) -> str:
    return (
        f"The {_level(test)} line is {_signed(test.alpha, 2)} {'−' if test.beta < 0 else '+'} "
        f"{abs(test.beta):.2f} × volatility. It was breached on {len(test.breaches):,} of the "
        f"{len(test.line):,} later days ({test.rate:.2%}), where {test.expected:.1f} breaches were "
        f"expected. The coverage test gives {_p(test.p_value)}."
    )


def conclusion(
    prices: pd.Series[float], direction: Direction, later: LaterDays, backtests: list[Backtest]
) -> str:
    require(prices, direction, later, *backtests)
    found = finding(direction, later)
    paragraphs = [FINDINGS[found], *map(_coverage, backtests)]
    if found is Finding.EDGE_BEFORE_COSTS and not direction.detectable:
        paragraphs[0] += " Over all the days the slope is not significant, so be doubly wary."
    if cautions(prices):
        paragraphs.append("**Caution.** All this rests on prices that were queried in step 2.")
    return "\n\n".join(paragraphs)


def _coverage(test: Backtest) -> str:
    line = f"{_level(test)} line"
    if test.coverage is Coverage.TOO_FEW_DAYS:
        return (
            f"**Too few days to judge the {line}.** Only {test.expected:.1f} breaches were "
            "expected, so a poor line could easily escape notice. A pass would need at least "
            f"{MIN_EXPECTED_BREACHES / test.tau:,.0f} later days."
        )
    if test.coverage is Coverage.PASSES:
        return (
            f"**The {line} passes.** Its breach rate of {test.rate:.2%} is consistent with its "
            "promise. The test says nothing of how deep the breaches were, or whether they came "
            "in clusters."
        )
    fault = "often: it understated" if test.rate > test.tau else "seldom: it overstated"
    caveat = (
        f" It was fitted on only {test.fitted_days:,} days, too few to place so rare a quantile "
        "well, so the same method might pass with a longer history."
    )
    return (
        f"**The {line} fails.** At {test.rate:.2%} of days, it was breached too {fault} the risk "
        f"in this period.{caveat if test.tau * test.fitted_days < MIN_EXPECTED_BREACHES else ''}"
    )


def _level(test: Backtest) -> str:
    return f"{100 * test.tau:g}%"


def _signed(number: float, places: int) -> str:
    return f"{number:z.{places}f}".replace("-", "−")


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"
