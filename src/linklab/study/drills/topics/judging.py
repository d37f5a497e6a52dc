"""What a unit step does to a probability, and how a model's probabilities are judged and used."""

from itertools import product
from math import exp
from random import Random
from statistics import fmean

from linklab.study.drills.question import Problem, Working, draw, listed, show
from linklab.study.drills.topics.probabilities import shift_odds


def ask_unit_step(random: Random, work: Working) -> Problem:
    p, beta = draw(random, 0.1, 0.9, 0.05), draw(random, 0.5, 1.5, 0.1, signed=True)
    later = work.step("The new probability", *shift_odds(work, p, beta))
    return Problem(
        f"The probability is {show(p)}, and in the logit β = {show(beta)}. By exactly how much "
        "does the probability change when x rises by one unit?",
        work.result("The change", f"{show(later)} − {show(p)}", later - p),
        {
            "β/4 is a rule of thumb for p near 0.5. Go through the odds.": beta / 4,
            "That follows the tangent, p(1 − p)β. Over a whole unit the curve bends away.": (
                p * (1 - p) * beta
            ),
            "That is the new probability. Subtract the old one.": later,
            "That is the odds ratio, which is only a step on the way.": exp(beta),
        },
    )


def ask_relative_risk(random: Random, work: Working) -> Problem:
    p, beta = draw(random, 0.2, 0.7, 0.05), draw(random, 0.4, 1.4, 0.1, signed=True)
    later = work.step("The new probability", *shift_odds(work, p, beta))
    return Problem(
        f"The probability is {show(p)}, and in the logit β = {show(beta)}. By what factor is the "
        "probability multiplied when x rises by one unit?",
        work.result("The risk ratio", f"{show(later)} / {show(p)}", later / p),
        {
            "That is the odds ratio. The risk ratio divides the probabilities.": exp(beta),
            "That is the new probability. Divide it by the old one.": later,
            "That is the difference of the probabilities, not their ratio.": later - p,
        },
    )


def ask_ranking(random: Random, work: Working) -> Problem:
    tied, *others = (tenths / 10 for tenths in random.sample(range(1, 10), 6))
    bad, good = sorted([tied, *others[:2]]), sorted([tied, *others[2:]])
    pairs = list(product(bad, good))
    wins = sum(one > zero for one, zero in pairs)
    work.note("Each of the 3 defaults meets each of the 4 repaid loans, which makes 12 pairs.")
    work.note(f"The default has the higher p in {wins} of them. One pair is tied, and counts half.")
    area = work.result("The AUC", f"({wins} + 0.5) / 12", (wins + 0.5) / 12)
    return Problem(
        f"Three loans that defaulted had p = {listed(bad)}. Four that were repaid had "
        f"p = {listed(good)}. What is the AUC?",
        area,
        {
            "That is 1 − AUC. Count the pairs in which the default has the higher p.": 1 - area,
            "That gives the tied pair nothing. A tie counts half.": wins / 12,
            "That counts the tied pair as a win. A tie counts half.": (wins + 1) / 12,
            "That ranks calls of 0 and 1, cut at 0.5. Rank the probabilities themselves.": fmean(
                0.5 + ((one > 0.5) - (zero > 0.5)) / 2 for one, zero in pairs
            ),
        },
    )


def ask_calibration(random: Random, work: Working) -> Problem:
    low = random.choice((20, 30, 40))
    inside = random.sample(range(low + 1, low + 30), random.randint(4, 6))
    outside = random.sample([*range(2, low), *range(low + 31, 96)], 9 - len(inside))
    loans = [(p / 100, int(random.random() < p / 100)) for p in sorted(inside + outside)]
    ps, ys = zip(*loans, strict=True)
    binned = [y for p, y in loans if round(p * 100) in inside]
    work.note(f"The bin holds {len(binned)} loans, whose outcomes are {listed(binned)}.")
    return Problem(
        "For these nine loans, what is the observed rate of default in the calibration bin from "
        f"p = {show(low / 100)} to {show(low / 100 + 0.3)}?",
        work.result("The share of ones", f"{sum(binned)} / {len(binned)}", fmean(binned)),
        {
            "That is the bin's mean p: what was predicted, not what happened.": fmean(inside) / 100,
            "That is the rate among all nine loans. Keep to those in the bin.": fmean(ys),
            "That is the number of ones. Divide by the number of loans in the bin.": sum(binned),
        },
        {"p": ps, "y (1 for default)": ys},
    )


def ask_cut_off(random: Random, work: Working) -> Problem:
    alarm, miss = 50 * random.randint(1, 12), 100 * random.randint(2, 9)
    work.note(f"Lending costs {miss} × p on average, and refusing costs {alarm} × (1 − p).")
    return Problem(
        f"Refusing a good borrower (a false alarm) costs {alarm}. Lending to one who defaults "
        f"(a miss) costs {miss}. Above what probability of default should you refuse?",
        work.result(
            "The two are equal at", f"{alarm} / ({alarm} + {miss})", alarm / (alarm + miss)
        ),
        {
            "0.5 is right only when the two errors cost the same.": 0.5,
            "The costs are swapped. The dearer a miss, the lower the threshold.": miss
            / (alarm + miss),
            "That is the threshold for the odds. Divide by the sum of the costs.": alarm / miss,
        },
    )
