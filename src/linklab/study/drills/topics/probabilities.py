"""Scores, odds and marginal effects."""

from math import exp
from random import Random
from statistics import NormalDist, fmean

from scipy.special import expit

from linklab.study.drills.question import Problem, Working, added, draw, listed, show, term

NORMAL = NormalDist()


def score_step(work: Working, alpha: float, beta: float, x: float) -> float:
    return work.step("The score", f"{show(alpha)} + {term(beta)} × {term(x)}", alpha + beta * x)


def logistic_steps(work: Working, z: float) -> float:
    """From a score to the answer, through the odds, as the first lesson does it by hand."""
    odds = work.step("The odds, e^{z}", f"e^{{{show(z)}}}", exp(z))
    return work.result("The probability", f"{show(odds)} / (1 + {show(odds)})", odds / (1 + odds))


def shift_odds(work: Working, p: float, beta: float) -> tuple[str, float]:
    """Work out the odds one unit later. Returns the arithmetic and the value of the probability."""
    odds = work.step("The odds now", f"{show(p)} / {show(1 - p)}", p / (1 - p))
    ratio = work.step("The odds ratio", f"e^{{{show(beta)}}}", exp(beta))
    odds = work.step("The odds one unit later", f"{show(odds)} × {show(ratio)}", odds * ratio)
    return f"{show(odds)} / (1 + {show(odds)})", odds / (1 + odds)


def ask_logit(random: Random, work: Working) -> Problem:
    alpha, beta = draw(random, 0.1, 1.2, 0.1, signed=True), draw(random, 0.2, 0.6, 0.1, signed=True)
    x = random.randint(2, 3)
    z = score_step(work, alpha, beta, x)
    return Problem(
        f"A logit model of default has α = {show(alpha)} and β = {show(beta)}. "
        f"What is the probability of default for a firm with x = {x}?",
        logistic_steps(work, z),
        {
            "That is the probability of no default. Check the sign of the power of e.": expit(-z),
            "Those are the odds, e^{z}. The probability is odds / (1 + odds).": exp(z),
            "That is Φ(z), the probit's answer. A logit uses 1 / (1 + e^{−z}).": NORMAL.cdf(z),
            "That is the score. It has still to pass through the logistic curve.": z,
        },
    )


def ask_probit(random: Random, work: Working) -> Problem:
    z, beta = draw(random, 0.5, 1.8, 0.1, signed=True), draw(random, 0.2, 0.6, 0.1, signed=True)
    x = random.randint(2, 3)
    alpha = z - beta * x
    first = abs(z) - 0.1 * random.randint(0, 4)
    columns = [first + 0.1 * column for column in range(5)]
    score_step(work, alpha, beta, x)
    if z > 0:
        p = work.result("From the table", f"Φ({show(z)})", NORMAL.cdf(z))
    else:
        other = work.step("From the table", f"Φ({show(-z)})", NORMAL.cdf(-z))
        p = work.result("By symmetry, Φ(−z) is 1 − Φ(z)", f"1 − {show(other)}", 1 - other)
    return Problem(
        f"A probit model of default has α = {show(alpha)} and β = {show(beta)}. What is the "
        f"probability of default for a firm with x = {x}? Here is part of a normal table.",
        p,
        {
            "That is the area above z. The probability is the area below it.": NORMAL.cdf(-z),
            "That is the logit's answer. A probit uses Φ(z).": expit(z),
            "That is the height of the bell curve. Φ(z) is the area under it.": NORMAL.pdf(z),
        },
        {"z": columns, "Φ(z)": [NORMAL.cdf(column) for column in columns]},
    )


def ask_odds_factor(random: Random, work: Working) -> Problem:
    beta, units = draw(random, 0.15, 0.8, 0.05, signed=True), random.randint(2, 4)
    change = work.step("The change in the log-odds", f"{units} × {term(beta)}", units * beta)
    return Problem(
        f"In a logit, β = {show(beta)}. By what factor are the odds multiplied when x rises by "
        f"{units} units?",
        work.result("The odds ratio", f"e^{{{show(change)}}}", exp(change)),
        {
            "That is the change in the log-odds. Raise e to it.": change,
            "1 + kβ is close only when kβ is tiny. The factor is e^{kβ}.": 1 + change,
            "That is the factor for a fall in x. Keep the sign of β.": exp(-change),
            "That is the factor for one unit. Each further unit multiplies again.": exp(beta),
            "That is k × e^{β}. Odds ratios multiply, so k units give e^{kβ}.": units * exp(beta),
            "That is the relative change in the odds. The factor is 1 more.": exp(change) - 1,
        },
    )


def ask_new_probability(random: Random, work: Working) -> Problem:
    p, beta = draw(random, 0.15, 0.85, 0.05), draw(random, 0.3, 1.2, 0.1, signed=True)
    return Problem(
        f"A borrower's probability of default is {show(p)}. In the logit, β = {show(beta)}. "
        "What is the probability if x rises by one unit?",
        work.result("Back to a probability", *shift_odds(work, p, beta)),
        {
            "e^{β} multiplies the odds, not the probability.": p * exp(beta),
            "β is added to the log-odds, not to the probability.": p + beta,
            "Those are the new odds. Turn them back: odds / (1 + odds).": p / (1 - p) * exp(beta),
        },
    )


def ask_slope(random: Random, work: Working) -> Problem:
    p, beta = draw(random, 0.1, 0.9, 0.05), draw(random, 0.3, 1.2, 0.1, signed=True)
    steepness = work.step("p(1 − p)", f"{show(p)} × {show(1 - p)}", p * (1 - p))
    return Problem(
        f"In a logit, β = {show(beta)}. What is the marginal effect of x where p = {show(p)}?",
        work.result("The marginal effect", f"{show(steepness)} × {term(beta)}", steepness * beta),
        {
            "β is the slope of the log-odds. For the probability, multiply by p(1 − p).": beta,
            "That is pβ. The factor 1 − p is missing.": p * beta,
            "That is (1 − p)β. The factor p is missing.": (1 - p) * beta,
            "That is p(1 − p). It has still to be multiplied by β.": steepness,
            "The sign is lost: a marginal effect has the sign of β.": -steepness * beta,
            "β/4 is the slope at p = 0.5. Here the curve is flatter.": beta / 4,
        },
    )


def ask_average_slope(random: Random, work: Working) -> Problem:
    alpha, beta = draw(random, 0.2, 1, 0.1, signed=True), draw(random, 0.4, 1.2, 0.1, signed=True)
    xs = sorted(random.sample(range(-2, 4), 3))
    effects = []
    for x in xs:
        z = alpha + beta * x
        p = work.step(
            f"At x = {show(x)}, z is {show(z)} and p", f"1 / (1 + e^{{{show(-z)}}})", expit(z)
        )
        arithmetic = f"{show(p)} × {show(1 - p)} × {term(beta)}"
        effects.append(work.step("The effect there", arithmetic, p * (1 - p) * beta))
    middle = expit(alpha + beta * fmean(xs))
    return Problem(
        f"A logit has α = {show(alpha)} and β = {show(beta)}. Three firms have x = {listed(xs)}. "
        "What is the average marginal effect of x?",
        work.result("Their average", f"({added(effects)}) / 3", fmean(effects)),
        {
            "That is the effect at the mean of x. Find each firm's effect, then average.": (
                middle * (1 - middle) * beta
            ),
            "That is the sum of the effects. Divide by the number of firms.": sum(effects),
            "β is the slope of the log-odds. Each firm's effect is p(1 − p)β.": beta,
        },
    )
