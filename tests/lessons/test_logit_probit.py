"""Module 1's lessons run cleanly, and their prose agrees with fits made without statsmodels."""

import re
from math import exp, log, prod

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit, logit
from support.binary_fits import fitted, log_likelihood, market
from support.notebooks import SOURCE, execute, printed, read
from support.prose import assert_figures

from linklab import data

FIRMS, LOANS, PRICES = data.firms(), data.loans(), data.index_prices()
FAILED, RATIO = FIRMS["failed"], FIRMS["current_ratio"]
PUBLISHED_ALPHA, PUBLISHED_BETA, PUBLISHED_DAYS = 0.198, -0.054, 5403


def top_half(months):
    """A logit of being in the top half on last month's rank, and its share of right calls."""
    ranks = stats.rankdata(months, "ordinal", axis=1)
    top = (ranks[1:] > 10).ravel()
    right = fitted(top, ranks[:-1].ravel()).right
    return right, right / len(top)


def run_with_solutions(name, folder):
    """The executed lesson, and what its solutions' code prints when pasted in at the end."""
    notebook = read(SOURCE / "01_logit_probit" / f"{name}.ipynb")
    (code,) = re.findall(r"```python\n(.*?)```", notebook.cells[-1].source, re.DOTALL)
    notebook.cells.append(nbformat.v4.new_code_cell(code))
    solution = execute(notebook, folder).cells.pop()
    return notebook, printed(nbformat.v4.new_notebook(cells=[solution]))


def missing(text, *pieces):
    return [piece for piece in pieces if piece not in text]


DAYS = market(PRICES.loc["2005":])
LOGIT, PROBIT = fitted(FAILED, RATIO), fitted(FAILED, RATIO, stats.norm)
LOAN = fitted(LOANS["bad"], LOANS["int_rate"])
INDEX, INDEX_PROBIT = (fitted(DAYS["up"], DAYS["lag"], c) for c in (stats.logistic, stats.norm))
EARLY_DAYS = market(PRICES.loc[:"2004"])
EARLY = fitted(EARLY_DAYS["up"], EARLY_DAYS["lag"])


def test_score_to_probability(tmp_path):
    notebook, solution = run_with_solutions("01_score_to_probability", tmp_path)
    line = np.polyval(np.polyfit(RATIO, FAILED, 1), RATIO)
    on_market = np.polyval(np.polyfit(DAYS["lag"], DAYS["up"], 1), DAYS["lag"])
    cheap = np.polyval(np.polyfit(LOANS["int_rate"], LOANS["bad"], 1), 6)
    score = LOGIT.alpha + LOGIT.beta

    def steepness(p):
        return stats.norm.pdf(stats.norm.ppf(p)) / stats.logistic.pdf(logit(p))

    assert not missing(printed(notebook), f"zero: {sum(line < 0)}.", f"{PROBIT.at(2):.3f}")
    assert not missing(solution, f"{cheap:.6f}", f"{LOAN.at(6):.6f}")
    assert_figures(
        notebook,
        computed={
            "132": len(FIRMS), "66": FAILED.sum(), "9.48": RATIO.max(), "-1.02": line.min(),
            "2.718": exp(1), "7.39": exp(2), "0.135": exp(-2),
            "1.221": exp(0.2), "0.55": expit(0.2), "0.579": stats.norm.cdf(0.2),
            "1.6": steepness(0.5), "2.7": steepness(0.01),
            "404": 1 / expit(-6), "11,310": 1 / stats.norm.cdf(-6 / 1.6),
            "3.76": LOGIT.alpha, "2.13": -LOGIT.beta, "1.63": score, "5.10": exp(score),
            "0.836": LOGIT.at(1), "1.78": LOGIT.beta / PROBIT.beta,
            "0.25": on_market.min(), "0.85": on_market.max(),
            "0.368": exp(-1), "0.269": expit(-1),
            "1.10": logit(0.75), "0.69": logit(0.75) / 1.6, "0.67": stats.norm.ppf(0.75),
            "9,857": len(LOANS), "5.2%": LOANS["bad"].mean(), "-0.008": cheap, "0.015": LOAN.at(6),
        },
        given=["20", "0.8", "0.2", "0.5", "0.01", "-0.5", "0.75", "6%"],
    )  # fmt: skip


def test_reading_a_coefficient(tmp_path):
    notebook, solution = run_with_solutions("02_reading_a_coefficient", tmp_path)
    beta, at, slope = LOGIT.beta, LOGIT.at, stats.logistic.pdf
    after = expit(logit(0.55) + PUBLISHED_BETA)
    effects = (LOGIT.effect, LOGIT.effect_at_mean, PROBIT.effect, PROBIT.beta)

    assert not missing(printed(notebook), *(f"{effect:.3f}" for effect in effects))
    assert not missing(solution, f"{LOAN.effect:.8f}", f"{LOAN.effect_at_mean:.8f}")
    assert at(2) + beta * slope(logit(at(2))) < 0, "a whole unit along the tangent is impossible"
    assert_figures(
        notebook,
        computed={
            "2.13": -beta, "-2.133": beta, "0.459": at(1) - at(2), "0.007": at(4) - at(5),
            "0.118": exp(beta), "88%": 1 - exp(beta), "-1.067": beta / 2, "0.344": exp(beta / 2),
            "0.947": exp(PUBLISHED_BETA), "5.3%": 1 - exp(PUBLISHED_BETA), "0.45": 1 - 0.55,
            "1.222": exp(logit(0.55)), "1.158": after / (1 - after), "0.537": after,
            "53.7%": after, "1.3": 100 * (0.55 - after),
            "0.0196": slope(logit(0.02)), "0.09": slope(logit(0.1)), "0.21": slope(logit(0.3)),
            "0.25": slope(0), "-0.0134": PUBLISHED_BETA * slope(logit(0.55)),
            "0.377": at(2), "0.623": 1 - at(2), "-0.501": beta * slope(logit(at(2))),
            "-0.310": at(3) - at(2), "0.047": expit(-3), "0.953": expit(3), "0.045": slope(3),
            "0.113": slope([-3, 0, 3]).mean(), "3.6": -10 * LOGIT.effect,
            "55%": 1 - at(2) / at(1), "0.836": at(1),
            "1.649": exp(0.5), "1.5": 3 * 0.5, "4.48": exp(0.5) ** 3,
            "0.412": exp(logit(0.2) + 0.5), "0.292": expit(logit(0.2) + 0.5),
            "-0.072": -0.8 * slope(logit(0.9)), "-0.2": -0.8 * slope(0), "0.449": exp(-0.8),
            "0.0075": LOAN.effect, "0.0060": LOAN.effect_at_mean, "1.17": exp(LOAN.beta),
            "0.75": 100 * LOAN.effect,
        },
        given=[
            "20", "-0.054", "1%", "0.55", "55.0%", "0.02", "0.1", "0.3", "0.5", "0.7", "0.9",
            "0.98", "0.2", "-0.8",
        ],
    )  # fmt: skip


def test_maximum_likelihood(tmp_path):
    notebook, solution = run_with_solutions("03_maximum_likelihood", tmp_path)
    cautious, bold = (log_likelihood([1, 0, 1], p) for p in ([0.8, 0.3, 0.6], [0.99, 0.01, 0.2]))
    four, four_null = (log_likelihood([0, 0, 1, 0], p) for p in ([0.1, 0.2, 0.7, 0.4], 0.25))
    null = log_likelihood(FAILED, FAILED.mean())
    steep = log_likelihood([1, 1, 1, 0, 0, 0], expit(-5 * (np.arange(1, 7) - 3.5)))

    assert not missing(printed(notebook), f"{null:.3f}", f"{steep:.4f}", "LLR p-value")
    assert not missing(solution, f"{EARLY.beta:.4f}", f"{EARLY.p_value:.3f}")
    assert_figures(
        notebook,
        computed={
            "132": len(FIRMS), "3.76": LOGIT.alpha, "-2.13": LOGIT.beta,
            "0.336": prod([0.8, 0.7, 0.6]), "0.196": exp(bold), "-1.09": cautious, "-1.63": bold,
            "-0.223": log(0.8), "-0.357": log(0.7), "-0.511": log(0.6),
            "-66.41": LOGIT.ll, "66.413": -LOGIT.ll, "-66.87": PROBIT.ll, "0.274": LOGIT.r2,
            "0.25": 0.5**2, "0.98": 0.99**2, "1.00": 0.9999**2,
            "-0.69": log(0.5), "-4.61": log(0.01), "-9.21": log(0.0001),
            "-69.3": log(0.5**100), "0.866": 60 / 69.3, "0.134": 1 - 60 / 69.3,
            "-1.91": log_likelihood([1, 0, 1], 2 / 3),
            "-2.133": LOGIT.beta, "0.435": LOGIT.error, "-4.91": LOGIT.z, "0.000": LOGIT.p_value,
            "-2.99": LOGIT.interval[0], "-1.28": LOGIT.interval[1],
            "1.413": 1e12 * stats.chi2.sf(2 * (LOGIT.ll - null), 1),
            "-0.105": log(0.9), "0.223": -log(0.8), "0.357": -log(0.7), "0.511": -log(0.6),
            "-1.196": four, "1.196": -four, "-2.249": four_null, "0.468": 1 - four / four_null,
            "3,782": len(EARLY_DAYS), "0.0002": EARLY.r2, "-0.034": EARLY.beta,
            "0.032": EARLY.error, "0.28": EARLY.p_value,
            "-0.096": EARLY.interval[0], "0.028": EARLY.interval[1],
        },
        given=[
            "20", "0.8", "0.3", "0.6", "0.7", "0.99", "0.01", "0.2", "-67", "0.5", "0.0001", "50",
            "100", "-60", "0.025", "0.975", "95%", "0.05", "3.5", "0.1", "0.4", "0.9", "0.75",
            "-40", "-300", "2,000", "500",
        ],
    )  # fmt: skip


def later_days(last_year):
    """The held-out days, each with whether a logit fitted up to `last_year` called it rightly."""
    earlier, later = DAYS[DAYS.index.year <= last_year], DAYS[DAYS.index.year > last_year]
    said_up = fitted(earlier["up"], earlier["lag"]).at(later["lag"]) > 0.5
    return later.assign(said_up=said_up, right=(said_up == later["up"]).astype(int))


def test_significant_but_useless(tmp_path):
    notebook, solution = run_with_solutions("04_significant_but_useless", tmp_path)
    scores = {x: PUBLISHED_ALPHA + PUBLISHED_BETA * x for x in (-2, 0, 2)}
    null = -PUBLISHED_DAYS * stats.bernoulli.entropy(0.5486)
    true_p = expit(PUBLISHED_ALPHA + PUBLISHED_BETA * DAYS["lag"])
    said_up, up, accuracy = INDEX.at(DAYS["lag"]) > 0.5, DAYS["up"] == 1, INDEX.right / len(DAYS)
    later, longer = later_days(2016), later_days(2014)
    gain, dissent = later["right"] - later["up"], later[~later["said_up"]]
    stocks = data.stock_prices()
    months = stocks.index.strftime("%Y-%m")
    closes = stocks.groupby(months).last().to_numpy()
    by_return = top_half(closes[1:] / closes[:-1])
    by_volatility = top_half((stocks / stocks.shift()).groupby(months).std())

    assert not missing(printed(notebook), f"{INDEX_PROBIT.ll:.2f}", f"{INDEX.effect:.4f}")
    assert not missing(solution, f"{by_return[0]} right", f"{by_volatility[0]} right")
    assert PRICES.pct_change()[dissent.index].nsmallest(3).max() < -0.04, "very large falls"
    assert (gain.loc["2020"].sum(), round(0.0011 * PUBLISHED_DAYS)) == (12, 6)
    assert_figures(
        notebook,
        computed={
            "0.306": scores[-2], "0.090": scores[2], "57.6%": expit(scores[-2]),
            "54.9%": expit(scores[0]), "52.2%": expit(scores[2]), "0.45": 1 - 0.55,
            "-0.0134": 0.55 * 0.45 * PUBLISHED_BETA, "0.4514": 1 - 0.5486, "-3719.5": null,
            "0.0007": 1 + 3716.76 / null, "-0.034": PUBLISHED_BETA / 1.6,
            "0.019": 2 * stats.norm.cdf(-2.34), "3.7": -PUBLISHED_ALPHA / PUBLISHED_BETA,
            "0.0011": 0.5497 - 0.5486, "0.11": 54.97 - 54.86,
            "0.04": 100 * (1 - 2 * true_p).clip(lower=0).mean(),
            "121": sum(~said_up & ~up), "2,369": sum(said_up & up), "2,490": INDEX.right,
            "4,527": len(DAYS), "55.00%": accuracy, "2,460": up.sum(), "54.34%": up.mean(),
            "0.178": INDEX.alpha, "-0.104": INDEX.beta, "-4.19": INDEX.z, "0.00003": INDEX.p_value,
            "-0.0256": INDEX.effect, "-0.065": INDEX_PROBIT.beta, "-3111.75": INDEX.ll,
            "0.0029": INDEX.r2, "0.66": 100 * (accuracy - up.mean()),
            "55.8%": later["right"].mean(), "54.4%": later["up"].mean(), "1,508": len(later),
            "47": dissent["right"].sum(), "25": dissent["up"].sum(), "22": gain.sum(),
            "53.9%": longer["right"].mean(), "53.2%": longer["up"].mean(), "0.28": EARLY.p_value,
            "0.56": 560 / 1000, "-0.01": (550 - 560) / 1000, "-1.17": -2.34 / 4**0.5,
            "20": stocks.shape[1], "50.4%": by_return[1], "0.4": 100 * by_return[1] - 50,
            "75.5%": by_volatility[1], "25.5": 100 * by_volatility[1] - 50,
        },
        given=[
            # The published study, which is quoted and not computed.
            "5,403", "0.198", "-0.054", "0.054", "-2.34", "54.86%", "0.5486", "54.97%", "0.5497",
            "-3716.76", "3716.76",
            "500", "55%", "60%", "70%", "-2%", "0%", "2%", "1%", "0.55", "1.6", "0.5", "50%",
            "0.8", "0.3", "0.6", "2,500", "5,000", "1,000", "560", "550",
        ],
    )  # fmt: skip


def test_the_reference_fits_give_the_known_values():
    grades = sm.datasets.spector.load_pandas().data
    greene = fitted(grades["GRADE"], grades[["GPA", "TUCE", "PSI"]])
    assert list(greene.b) == pytest.approx([-13.021, 2.826, 0.0952, 2.379], rel=5e-4)
    assert list(LOAN.b) == pytest.approx([-5.1647, 0.1579], abs=5e-5)
    assert [*INDEX.b, INDEX_PROBIT.beta] == pytest.approx([0.1783, -0.1036, -0.0648], abs=5e-5)


def test_a_separated_fit_shows_the_symptoms_that_lesson_3_lists():
    tidy = pd.DataFrame({"ratio": range(1, 7), "failed": [1, 1, 1, 0, 0, 0]})
    with pytest.warns(UserWarning) as caught:
        fit = smf.logit("failed ~ ratio", tidy).fit(disp=0)
    assert any("Perfect separation" in str(warning.message) for warning in caught)
    assert re.search(r"converged: +False", str(fit.summary()))
    assert fit.bse["ratio"] > -fit.params["ratio"] > 20


def test_a_true_or_false_outcome_is_refused_in_the_words_that_lesson_3_quotes():
    with pytest.raises(ValueError, match="endog"):
        smf.logit("failed ~ current_ratio", FIRMS.astype({"failed": bool}))
