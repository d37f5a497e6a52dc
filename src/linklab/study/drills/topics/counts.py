"""Exposure and overdispersion."""

from math import exp, log, sqrt
from random import Random
from statistics import fmean, variance

from linklab.study.drills.question import Problem, Working, added, draw, show
from linklab.study.drills.topics.probabilities import score_step


def ask_count(random: Random, work: Working) -> Problem:
    alpha, beta = -draw(random, 0.5, 1.5, 0.1), draw(random, 0.2, 0.6, 0.1)
    x, years = random.randint(1, 3), random.randint(3, 9)
    z = score_step(work, alpha, beta, x)
    rate = work.step("The rate a year", f"e^{{{show(z)}}}", exp(z))
    return Problem(
        f"A Poisson model of incidents a year has α = {show(alpha)} and β = {show(beta)}. How many "
        f"does it expect of a ship with x = {x} that serves for {years} years?",
        work.result("The expected count", f"{show(rate)} × {years}", rate * years),
        {
            "That is the rate for one year. Multiply by the exposure.": rate,
            "That adds the exposure to the score. It is ln(exposure) that is added.": exp(
                z + years
            ),
            "That logs the exposure once too often. Multiply the rate by the exposure itself.": (
                rate * log(years)
            ),
        },
    )


def ask_rate_slope(random: Random, work: Working) -> Problem:
    old, new = random.sample(range(6, 40), 2)
    old_years, new_years = random.sample((10, 20, 25, 40, 50), 2)
    work.note("With two groups, the fit gives each its own observed rate.")
    before = work.step("The rate at x = 0", f"{old} / {old_years}", old / old_years)
    after = work.step("The rate at x = 1", f"{new} / {new_years}", new / new_years)
    ratio = work.step("The rate ratio, e^{β}", f"{show(after)} / {show(before)}", after / before)
    return Problem(
        f"Ships with x = 0 had {old} incidents in {old_years} years of service. Ships with x = 1 "
        f"had {new} in {new_years} years. What β does a Poisson regression with exposure find?",
        work.result("β", f"ln({show(ratio)})", log(ratio)),
        {
            "That compares the counts. Divide each by its exposure first.": log(new / old),
            "That divides by ln(exposure), which logs it twice. A rate is count / exposure.": log(
                (new / log(new_years)) / (old / log(old_years))
            ),
            "That is the rate ratio. β is its logarithm.": ratio,
            "The ratio is upside down: the rate at x = 1 goes on top.": -log(ratio),
        },
    )


def ask_pearson(random: Random, work: Working) -> Problem:
    means = sorted(random.sample((1, 2, 4, 5, 8, 10), 5))
    counts = [max(0, mean + random.randint(-5, 6)) for mean in means]
    terms = [
        work.step(f"Count {number}", f"({y} − {mean})² / {mean}", (y - mean) ** 2 / mean)
        for number, (y, mean) in enumerate(zip(counts, means, strict=True), 1)
    ]
    chi2 = work.step("Pearson's χ²", added(terms), sum(terms))
    return Problem(
        "A Poisson model with 2 parameters was fitted to five counts. What is Pearson's estimate "
        "of the dispersion?",
        work.result("The dispersion", f"{show(chi2)} / (5 − 2)", chi2 / 3),
        {
            "That is the counts' variance over their mean, which ignores the model.": (
                variance(counts) / fmean(counts)
            ),
            "That is χ²/n. Divide by n less the number of parameters.": chi2 / 5,
            "That is χ² itself. Divide by n less the number of parameters.": chi2,
        },
        {"Count y": counts, "Fitted mean μ": means},
    )


def ask_wider_error(random: Random, work: Working) -> Problem:
    error, spread = draw(random, 0.02, 0.4, 0.01), draw(random, 1.5, 9, 0.1)
    factor = work.step(
        "The variance grows by the dispersion, so the error grows by",
        f"√({show(spread)})",
        sqrt(spread),
    )
    return Problem(
        f"A Poisson fit reports a standard error of {show(error)}. The dispersion is "
        f"{show(spread)}. What is the corrected standard error?",
        work.result("The corrected error", f"{show(error)} × {show(factor)}", error * factor),
        {
            "The dispersion multiplies the variance. Take its square root.": error * spread,
            "Overdispersion makes the error larger. Multiply, do not divide.": error / factor,
        },
    )
