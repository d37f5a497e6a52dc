"""The direction study: lining days up, reading the fit, and the edge over a constant guess."""

from collections.abc import Iterable
from itertools import pairwise
from math import exp
from random import Random
from statistics import fmean

from linklab.study.drills.question import Problem, Working, draw, listed, show
from linklab.study.drills.topics.probabilities import NORMAL, logistic_steps, score_step


def ask_lining_up(random: Random, work: Working) -> Problem:
    signs = random.sample([1, 1, 1, 1, 0, -1, -1, -1, -1], 9)
    # Ending on a fall tests what is done with a day that has no tomorrow.
    returns = [sign * draw(random, 0.1, 2, 0.1) for sign in [*signs, -1]]

    def after_falls(days: Iterable[float]) -> list[float]:
        return [tomorrow for today, tomorrow in pairwise(days) if today < 0]

    next_days = after_falls(returns)
    ups, falls = sum(day > 0 for day in next_days), len(next_days)
    work.note("Pair each day with the next. The last day has no next day, so it drops out.")
    work.note(f"The returns that follow a fall are {listed(next_days)}. A flat day is not up.")
    mistakes = {
        "That pairs each return with its own day's direction. The outcome is the next day's.": 0.0,
        "That looks at the day before each fall. The outcome is the day after.": fmean(
            day > 0 for day in after_falls(reversed(returns))
        ),
        "That counts the last day as followed by a fall. Nothing follows it yet.": ups
        / (falls + 1),
    }
    if 0 in next_days:
        mistakes["That counts the flat day as up. Up means above zero."] = (ups + 1) / falls
    return Problem(
        "Line up these ten days as you would to predict tomorrow's direction from today's return. "
        "Of the pairs in which the predictor is negative, what share have the outcome up?",
        work.result("The share that are up", f"{ups} / {falls}", ups / falls),
        mistakes,
        {"Day": range(1, 11), "Return (%)": returns},
    )


def ask_tomorrow(random: Random, work: Working) -> Problem:
    alpha, beta = draw(random, 0.1, 0.3, 0.01), -draw(random, 0.03, 0.12, 0.01)
    today = draw(random, 1, 5, 0.5, signed=True)
    z = score_step(work, alpha, beta, today)
    return Problem(
        f"A logit of tomorrow's direction on today's return in per cent has α = {show(alpha)} and "
        f"β = {show(beta)}. Today's return is {show(today)}%. What is the chance of an up day "
        "tomorrow?",
        logistic_steps(work, z),
        {
            "That is the score. It has still to pass through the logistic curve.": z,
            "That is Φ(z), but these are a logit's coefficients.": NORMAL.cdf(z),
            "The model was fitted to returns in per cent, so do not divide today's by 100.": (
                1 / (1 + exp(-alpha - beta * today / 100))
            ),
        },
    )


def ask_edge(random: Random, work: Working) -> Problem:
    ups = random.randint(6, 7)
    ys = random.sample([1] * ups + [0] * (10 - ups), 10)
    ps = [
        0.5 + draw(random, 0.01, 0.09, 0.01) * random.choice((2 * y - 1, 2 * y - 1, 1, -1))
        for y in ys
    ]
    calls = [int(p > 0.5) for p in ps]
    hits = sum(call == y for call, y in zip(calls, ys, strict=True))
    work.note(f"The rule calls {listed(calls)}, and is right on {hits} days.")
    accuracy = work.step("Its accuracy", f"{hits} / 10", hits / 10)
    always_up = work.step("The accuracy of always saying up", f"{ups} / 10", ups / 10)
    return Problem(
        "Over these ten days, by how much does the accuracy of “up if p > 0.5” exceed that of "
        "always saying up? The answer may be negative.",
        work.result("The edge", f"{show(accuracy)} − {show(always_up)}", (hits - ups) / 10),
        {
            "That is the edge over a coin. Always saying up does better than 0.5.": accuracy - 0.5,
            "That is the accuracy alone. Subtract the accuracy of always saying up.": accuracy,
        },
        {"p": ps, "y (1 for up)": ys},
    )
