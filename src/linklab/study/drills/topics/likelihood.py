"""Log-likelihoods and the pseudo R-squared."""

from math import log, prod
from random import Random

from linklab.study.drills.question import Problem, Working, added, draw, listed, show, term


def ask_likelihood(random: Random, work: Working) -> Problem:
    ys = random.sample([0, 0, 1, 1], 3)
    ps = [draw(random, 0.1, 0.9, 0.05) for _ in ys]
    chances = [p if y else 1 - p for y, p in zip(ys, ps, strict=True)]
    work.note("Take the probability of what happened: p for a 1, and 1 − p for a 0.")
    logs = [
        work.step(f"Loan {number}", f"ln({show(chance)})", log(chance))
        for number, chance in enumerate(chances, 1)
    ]
    total = work.result("The log-likelihood", added(logs), sum(logs))
    return Problem(
        f"For three loans a model gives p = {listed(ps)}. The outcomes are y = {listed(ys)}. "
        "What is the log-likelihood?",
        total,
        {
            "That is the sum of ln p. Where y = 0, take ln(1 − p).": sum(map(log, ps)),
            "That counts the ones only. Each zero adds ln(1 − p).": sum(
                y * log(p) for y, p in zip(ys, ps, strict=True)
            ),
            "The outcomes are swapped: ln p goes with y = 1.": sum(log(1 - c) for c in chances),
            "That is the likelihood itself. Take its logarithm.": prod(chances),
            "Those are logarithms to base 10. Use the natural logarithm, ln.": total / log(10),
            "That is −ℓ. Logarithms of probabilities are negative, and so is their sum.": -total,
            "That is the average, ℓ/n. The log-likelihood is the sum.": total / 3,
            "That is the deviance, −2ℓ.": -2 * total,
        },
    )


def ask_null_likelihood(random: Random, work: Working) -> Problem:
    count = random.choice((10, 20, 25, 40, 50))
    ones = random.randint(count // 10, count * 2 // 5)
    zeros = count - ones
    p = work.step(
        "The null model gives every loan the share of ones", f"{ones} / {count}", ones / count
    )
    for_one = work.step("Each default adds", f"ln({show(p)})", log(p))
    for_zero = work.step("Each other loan adds", f"ln({show(1 - p)})", log(1 - p))
    arithmetic = f"{ones} × {term(for_one)} + {zeros} × {term(for_zero)}"
    total = work.result("ℓ₀", arithmetic, ones * for_one + zeros * for_zero)
    return Problem(
        f"Of {count} loans, {ones} went into default. What is the log-likelihood of the null "
        "model, which has an intercept and no predictor?",
        total,
        {
            "That is a coin flip. The null model knows the share of ones.": count * log(0.5),
            "That counts the ones only. Each zero adds ln(1 − p).": ones * for_one,
            "Those are logarithms to base 10. Use the natural logarithm, ln.": total / log(10),
            "That is the average for one loan. The log-likelihood is the sum.": total / count,
        },
    )


def ask_mcfadden(random: Random, work: Working) -> Problem:
    null = -draw(random, 40, 200, 0.5)
    fitted = round(null * random.uniform(0.55, 0.9), 1)
    ratio = work.step("ℓ / ℓ₀", f"{show(fitted)} / {term(null)}", fitted / null)
    return Problem(
        f"A logit has ℓ = {show(fitted)}, and the null model has ℓ₀ = {show(null)}. "
        "What is McFadden's pseudo R²?",
        work.result("The pseudo R²", f"1 − {show(ratio)}", 1 - ratio),
        {
            "That is ℓ/ℓ₀, the share that remains. Take it from 1.": ratio,
            "The ratio is upside down: the null model's ℓ₀ goes underneath.": 1 - null / fitted,
            "That is the gain, ℓ − ℓ₀. Divide it by the size of ℓ₀.": fitted - null,
        },
    )
