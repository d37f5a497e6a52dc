"""The pinball loss and value at risk."""

from math import ceil
from random import Random
from statistics import fmean

from linklab.study.drills.question import Problem, Working, added, draw, listed, show, term


def ask_loss(random: Random, work: Working) -> Problem:
    tau, q = random.choice((0.1, 0.2, 0.25, 0.75, 0.8, 0.9)), random.randint(10, 20)
    misses = [sign * random.randint(1, 9) for sign in random.sample((-1, -1, 1, 1), 3)]
    work.note("A value above q costs τ for each unit of distance; one below costs 1 − τ.")
    losses = []
    for miss in misses:
        side, weight = ("above", tau) if miss > 0 else ("below", 1 - tau)
        label = f"{q + miss} is {abs(miss)} {side}"
        losses.append(work.step(label, f"{show(weight)} × {abs(miss)}", weight * abs(miss)))
    distance = fmean(map(abs, misses))
    return Problem(
        f"You predict q = {q} for the quantile τ = {show(tau)}, and then see "
        f"y = {listed(q + miss for miss in misses)}. What is the mean pinball loss?",
        work.result("The mean", f"({added(losses)}) / 3", fmean(losses)),
        {
            "The weights are reversed: τ goes with the values above q.": distance - fmean(losses),
            "That is the mean distance, unweighted. Weight each by τ or 1 − τ.": distance,
            "That is the sum of the losses. Divide by their number.": sum(losses),
        },
    )


def ask_best_constant(random: Random, work: Working) -> Problem:
    tau = random.choice((0.1, 0.2, 0.25, 0.3))
    returns = [tenths / 10 for tenths in random.sample(range(-35, 36), 9)]
    ordered, rank = sorted(returns), ceil(9 * tau)
    work.note("The loss falls as q rises, until a share τ of the values lie at or below q.")
    work.step("The number of values that this takes", f"{show(tau)} × 9", 9 * tau)
    work.note(f"In order they are {listed(ordered)}.")
    work.note(
        f"Round the number up, and take value {rank} from the bottom: {show(ordered[rank - 1])}"
    )
    return Problem(
        f"Nine daily returns in per cent are {listed(returns)}. A quantile regression with no "
        f"predictor fits one number, q. Which q has the least pinball loss at τ = {show(tau)}?",
        ordered[rank - 1],
        {
            "That is the median, which is the fit for τ = 0.5.": ordered[4],
            "That is the wrong tail. A small τ counts from the bottom.": ordered[-rank],
            "The sign is reversed. The quantile is a return, not a loss.": -ordered[rank - 1],
        },
        in_percent=True,
    )


def ask_fitted_quantile(random: Random, work: Working) -> Problem:
    alpha, beta = -draw(random, 0.2, 0.9, 0.1), -draw(random, 0.8, 1.6, 0.1)
    x = draw(random, 0.5, 3, 0.1)
    work.note("A quantile regression has no link: the line is the quantile itself.")
    q = work.result(
        "The 5% quantile", f"{show(alpha)} + {term(beta)} × {show(x)}", alpha + beta * x
    )
    return Problem(
        "A regression at τ = 0.05 of tomorrow's return in per cent on recent volatility x has "
        f"α = {show(alpha)} and β = {show(beta)}. Today x = {show(x)}. What is the fitted 5% "
        "quantile of tomorrow's return?",
        q,
        {
            "That is the value at risk, quoted as a loss. The return itself is negative.": -q,
            "That is βx alone. Add the intercept.": beta * x,
            "τ chose the line when it was fitted. It does not multiply the prediction.": 0.05 * q,
        },
        in_percent=True,
    )


def ask_breaches(random: Random, work: Working) -> Problem:
    quantiles = [-draw(random, 1, 2.4, 0.2) for _ in range(8)]
    # Odd tenths against even ones, so that no return sits on its quantile.
    returns = [random.randrange(-31, 27, 2) / 10 for _ in quantiles]
    days = list(zip(returns, quantiles, strict=True))
    breaches = [day for day, (value, q) in enumerate(days, 1) if value < q]
    which = f"{'day' if len(breaches) == 1 else 'days'} {listed(breaches)}"
    work.note(f"A breach is a return below its own day's quantile. That happens on {which}.")
    rate = work.result("The breach rate", f"{len(breaches)} / 8", len(breaches) / 8)
    return Problem(
        "A model forecast a low quantile of the return for each of eight days. What is its "
        "breach rate?",
        rate,
        {
            "That is the share above the quantile. A breach falls below it.": 1 - rate,
            "That compares the returns with −q. The quantiles are negative already.": fmean(
                value < -q for value, q in days
            ),
            "That is the number of breaches. Divide by the number of days.": len(breaches),
        },
        {"Day": range(1, 9), "Quantile (%)": quantiles, "Return (%)": returns},
    )
