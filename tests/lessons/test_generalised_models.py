"""Module 2's lessons run cleanly, and their prose agrees with fits made without statsmodels."""

import re
from math import exp, log, sqrt
from unittest import mock

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, sparse, stats
from scipy.special import expit, logit
from support.binary_fits import fitted
from support.notebooks import SOURCE, printed, read, run
from support.prose import assert_figures

from linklab import data
from linklab.data import derived

MODULE = SOURCE / "02_generalised_models"
LOANS = data.loans()
SHIPS = data.ships().query("service > 0")
ENGEL = sm.datasets.engel.load_pandas().data
SPECTOR = sm.datasets.spector.load_pandas().data
RETURNS = (100 * (data.index_prices() / data.index_prices().shift() - 1)).iloc[1:]
SHIP_FORMULA = "incidents ~ C(type) + C(year) + C(period)"


def design(predictors):
    return np.column_stack([np.ones(len(predictors)), predictors]).astype(float)


def poisson_fit(y, x, exposure):
    """The coefficients, standard errors and expected counts, by Newton's method."""
    b = np.zeros(x.shape[1])
    for _ in range(200):
        mu = np.asarray(exposure * np.exp(x @ b))
        information = x.T @ (mu[:, None] * x)
        change = np.linalg.solve(information, x.T @ (np.asarray(y) - mu))
        b += change / max(1, np.abs(change).max())
    return b, np.sqrt(np.diag(np.linalg.inv(information))), mu


def quantile_fit(y, predictor, tau):
    """Solved exactly, as a linear programme in the residuals' positive and negative parts."""
    n = len(y)
    return optimize.linprog(
        np.r_[0, 0, np.full(n, tau), np.full(n, 1 - tau)],
        A_eq=sparse.hstack([design(predictor), sparse.eye(n), -sparse.eye(n)]),
        b_eq=y,
        bounds=[(None, None)] * 2 + [(0, None)] * (2 * n),
    ).x[:2]


def pinball(y, q, tau):
    residuals = np.asarray(y) - q
    return np.mean(residuals * (tau - (residuals < 0)))


def pair_score(of_bad, of_good):
    return (np.sign(np.subtract.outer(of_bad, of_good)) + 1).sum() / 2


def step(p, beta):
    return expit(logit(p) + beta)


def assert_prints(notebook, *pieces):
    assert [piece for piece in pieces if piece not in printed(notebook)] == []


def python_blocks(notebook):
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return re.findall(r"```python\n(.*?)```", prose, re.DOTALL)


def test_where_the_slope_lives():
    notebook = run(MODULE / "01_where_the_slope_lives.ipynb")
    y, predictors = LOANS["bad"], LOANS[["int_rate", "inquiries"]]
    alpha, rate, inquiry = b = fitted(y, predictors).b
    typical = alpha + 12.5 * rate
    before, after = expit(typical), expit(typical + rate)
    ll, ll_null = (
        stats.bernoulli.logpmf(y, p).sum() for p in (expit(design(predictors) @ b), y.mean())
    )
    grades = fitted(SPECTOR["GRADE"], SPECTOR[["GPA", "TUCE", "PSI"]]).b
    old, new = expit(design([[3, 22, 0], [3, 22, 1]]) @ grades)

    assert_prints(notebook, f"alone: {fitted(y, LOANS['inquiries']).beta:.3f}", f"{-alpha:.3f}")
    assert_figures(
        notebook,
        computed={
            "9,857": len(y), "5.32%": LOANS["int_rate"].min() / 100,
            "0.15": rate, "15": 100 * rate, "0.153": rate, "0.134": inquiry, "-5.183": alpha,
            "-3.276": typical, "3.276": -typical, "0.036": before, "3.6%": before, "4.2%": after,
            "0.6": 100 * (after - before), "3.8": 100 * rate / 4,
            "1.165": exp(rate), "1.158": after / before, "0.0899": 1 - ll / ll_null,
            "0.0363": 1 - exp(2 * (ll_null - ll) / len(y)),
            "2.01": exp(0.7), "25": 100 / 4, "23.1": 100 * (expit(1) - 0.5), "0.0196": 0.02 * 0.98,
            "1.4918": exp(0.4), "1.49": exp(0.4), "0.599": expit(0.4), "0.598": 1.49 / 2.49,
            "0.099": expit(0.4) - 0.5, "9.9": 100 * (expit(0.4) - 0.5), "0.60": 0.5 + 0.4 / 4,
            "49%": exp(0.4) - 1, "20%": expit(0.4) / 0.5 - 1,
            "0.571": step(0.4, log(2)), "1.43": step(0.4, log(2)) / 0.4,
            "0.2238": exp(0.7) / 9, "0.183": step(0.1, 0.7), "0.083": step(0.1, 0.7) - 0.1,
            "1.83": step(0.1, 0.7) / 0.1, "0.175": 0.7 / 4, "0.02": 0.08 / 4,
            "32": len(SPECTOR), "2.379": grades[3], "10.8": exp(grades[3]),
            "0.079": old, "0.482": new, "6.1": new / old,
        },
        given=[
            "20", "0%", "12.5%", "13.5%", "0.7", "-0.7", "0.5", "50%", "0.4", "10%", "-0.08",
            "0.08", "22",
        ],
    )  # fmt: skip


def test_judging_a_model():
    notebook = run(MODULE / "02_judging_a_model.ipynb")
    training, held_out, columns = LOANS[::2], LOANS[1::2], ["int_rate", "inquiries"]
    score = design(held_out[columns]) @ fitted(training["bad"], training[columns]).b
    y, p = held_out["bad"].to_numpy(), expit(score)
    ll, ll_null = (stats.bernoulli.logpmf(y, q).sum() for q in (p, training["bad"].mean()))
    middle = (p > 0.05) & (p <= 0.1)
    cost = np.where(p > 0.1, 1 - y, 9 * y).sum()
    auc = pair_score(p[y == 1], p[y == 0]) / y.sum() / (1 - y).sum()
    example = pair_score([0.1, 0.3], [0.02, 0.05, 0.1, 0.2])
    practice = pair_score([0.2, 0.6], [0.1, 0.2, 0.7])

    assert derived.held_out_loans(*columns)["score"].to_numpy() == pytest.approx(score)
    assert_prints(notebook, f"{ll:.1f}", f"{ll_null:.1f}", f"AUC = {auc:.3f}", f"cost {cost:,}")
    assert_figures(
        notebook,
        computed={
            "270": y.sum(), "94.5%": 1 - y.mean(), "0.40": p.max(), "0.091": 1 - ll / ll_null,
            "6.5": example, "0.8125": example / 8, "0.25": 1 / 4,
            "7.0%": p[middle].mean(), "9.0%": y[middle].mean(), "606": expit(score + 1).sum(),
            "5%": y.mean(), "0.1": 1 / (1 + 9), "13%": 1 - cost / (9 * y.sum()),
            "84.6%": np.mean((p > 0.1) == y), "1.5": pair_score([0.2], [0.1, 0.2, 0.7]),
            "3.5": practice, "0.583": practice / 6, "0.025": 5 / (5 + 195),
        },
        given=[
            "20", "0.3", "0.5", "10%", "0.02", "0.05", "0.10", "0.20", "0.30", "0.15", "0.2",
            "0.6", "0.7", "195",
        ],
    )  # fmt: skip


def test_poisson_regression():
    notebook = run(MODULE / "03_poisson_regression.ipynb")
    y, totals = SHIPS["incidents"], SHIPS.groupby("type")[["incidents", "service"]].sum()
    rates = 1000 * totals["incidents"] / totals["service"]
    x = design(pd.get_dummies(SHIPS[["type", "year", "period"]].astype(str), drop_first=True))
    b, errors, mu = poisson_fit(y, x, SHIPS["service"])
    phi = ((y - mu) ** 2 / mu).sum() / (len(y) - len(b))

    by_month = [days for _, days in RETURNS.groupby(RETURNS.index.strftime("%Y-%m"))]
    big = np.array([(days.abs() > 2).sum() for days in by_month[1:]])
    lengths = np.array([len(days) for days in by_month[1:]])
    vol = design([np.log2(days.std()) for days in by_month[:-1]])
    market, _, expected = poisson_fit(big, vol, lengths)
    wider = optimize.minimize(
        lambda v: -stats.nbinom.logpmf(
            big, 1 / v[2], 1 / (1 + v[2] * lengths * np.exp(vol @ v[:2]))
        ).sum(),
        [*market, 1],
        method="Nelder-Mead",
    )  # fmt: skip
    market_phi = ((big - expected) ** 2 / expected).sum() / (len(big) - 2)

    assert derived.big_move_months().to_numpy() == pytest.approx(np.c_[big, lengths, vol[:, 1]])
    assert rates.idxmin() == "B"
    assert by_month[expected.argmax()].index[0].strftime("%B %Y") == "March 2020"
    assert_prints(
        notebook,
        f"volatility: {exp(market[1]):.2f}",
        f"Dispersion: {market_phi:.2f}",
        f"corrected: {errors[-1] * sqrt(phi):.3f}",
        f"Extra spread: {wider.x[2]:.2f}",
    )
    assert_figures(
        notebook,
        computed={
            "34": len(y), "253": totals["incidents"]["B"], "356": y.sum(),
            "1.8": rates["B"], "6.2": rates["E"], "0.135": stats.poisson.pmf(0, 2),
            "-5.6": -6 + 0.4, "0.0037": exp(-5.6), "7.4": 2000 * exp(-5.6),
            "0.0017": exp(b[0]), "0.58": exp(b[1]), "1.47": exp(b[-1]),
            "6.02": exp(poisson_fit(y, x, 1)[0][1]),
            "2.25": (1 - 4) ** 2 / 4, "6.25": (9 - 4) ** 2 / 4,
            "10.5": (chi2 := stats.chisquare([0, 1, 9, 4], [2, 4, 4, 4]).statistic),
            "5.25": chi2 / 2, "1.69": phi, "30%": sqrt(phi) - 1,
            "2.5": b[-1] / errors[-1] / sqrt(phi),
            "153": np.exp(-expected).sum(), "206": (big == 0).sum(), "0.7": wider.x[2],
            "59": -wider.fun - stats.poisson.logpmf(big, expected).sum(),
            "24": expected.max(), "21": lengths[expected.argmax()],
            "1.65": exp(0.5), "0.165": exp(-1.8), "200": 400 / 2, "33": 200 * exp(-1.8),
            "0.20": 0.1 * sqrt(400 / 100), "1.5": 0.3 / 0.2, "2.485": log(12),
        },
        given=[
            "25", "60", "64", "74", "75", "79", "1,000", "95%", "0.4", "2,000", "500", "2%",
            "-2.3", "0.5", "400", "103", "0.30", "0.10",
        ],
    )  # fmt: skip


def test_quantile_regression():
    notebook = run(MODULE / "04_quantile_regression.ipynb")
    food, income = ENGEL["foodexp"], ENGEL["income"]
    low, median, high = (quantile_fit(food, income, tau) for tau in (0.1, 0.5, 0.9))
    windows = np.lib.stride_tricks.sliding_window_view(RETURNS.to_numpy()[:-1], 21)
    days = RETURNS.iloc[21:].to_frame("ret").assign(vol=windows.std(axis=1, ddof=1))
    early, later = days.loc["2005":"2014"], days.loc["2015":]
    lines = {tau: quantile_fit(early["ret"], early["vol"], tau) for tau in (0.01, 0.05, 0.5, 0.95)}
    one, five = (lines[tau][0] + lines[tau][1] * later["vol"] for tau in (0.01, 0.05))
    flat = np.quantile(early["ret"], 0.05, method="inverted_cdf")
    rare, ours, steady = ((later["ret"] < q).resample("YE").sum() for q in (one, five, flat))
    outcomes, n = [3, 5, 6, 8, 13], len(later)

    for ready_made, table in zip(derived.returns_and_volatility(), (early, later), strict=True):
        pd.testing.assert_frame_equal(ready_made, table)
    assert (steady["2017"].item(), ours.min(), round(0.01 * n)) == (0, 4, 20)
    assert pinball(later["ret"], five, 0.05) < pinball(later["ret"], flat, 0.05)
    assert_prints(notebook, f"p = {stats.binomtest(rare.sum(), n, 0.01).pvalue:.3f}")
    assert_figures(
        notebook,
        computed={
            "235": len(food), "0.485": np.polyfit(income, food, 1)[0],
            "0.40": low[1], "0.69": high[1], "40": 100 * low[1], "56": 100 * median[1],
            "69": 100 * high[1], "512": low @ [1, 1000], "754": high @ [1, 1000], "80%": 0.9 - 0.1,
            "150": (low[0] - high[0]) / (high[1] - low[1]),
            "3.75": 0.75 * 5, "6.25": 5 * pinball(outcomes, 8, 0.75),
            "1.25": pinball(outcomes, 8, 0.75), "1.40": pinball(outcomes, 7, 0.75),
            "1.30": pinball(outcomes, 9, 0.75),
            "-0.29": lines[0.05][0], "-1.54": lines[0.05][1], "1.54": -lines[0.05][1],
            "-1.1%": lines[0.05] @ [1, 0.5] / 100, "-3.4%": lines[0.05] @ [1, 2] / 100,
            "101": 0.05 * n, "86": ours.sum(), "20": 0.01 * n, "31": rare.sum(),
            "2,517": len(early), "85": steady.sum(), "25": steady["2020"].item(), "16": ours.max(),
            "0.130": pinball(later["ret"], five, 0.05), "0.150": pinball(later["ret"], flat, 0.05),
            "-6.9%": five["2020-03-16"] / 100, "-12.0%": later["ret"]["2020-03-16"] / 100,
            "0.15": 0.05 * 3, "1.9": 0.95 * 2, "2.1": 3 * pinball([1, -1, -4], -2, 0.05),
            "0.7": pinball([1, -1, -4], -2, 0.05), "0.01": lines[0.5][1], "1.46": lines[0.95][1],
        },
        given=[
            "0.05", "0.1", "0.25", "0.5", "0.75", "0.9", "0.95", "13", "130", "100", "1,000",
            "-2%", "2%", "95%", "5%", "1%", "0.5%", "500", "21",
        ],
    )  # fmt: skip


def test_which_model_lists_calls_that_run_and_a_glossary_that_points_to_the_lessons():
    notebook = read(MODULE / "05_which_model.ipynb")
    months = derived.big_move_months().set_axis(["y", "t", "x"], axis=1)
    (calls,) = python_blocks(notebook)
    yes_or_no, namespace = months.assign(y=months["y"].clip(upper=1)), {}
    for line in calls.splitlines():
        namespace["d"] = yes_or_no if line.startswith(("smf.logit", "smf.probit")) else months
        exec(line, namespace)
    (glossary,) = (cell.source for cell in notebook.cells if cell.id == "glossary")
    terms = re.findall(r"^\| \*\*(.+?)\*\*", glossary, re.MULTILINE)

    assert len(terms) > 40
    assert terms == sorted(terms, key=str.lower)
    assert_figures(notebook, computed={"0.9": 9 / 10}, given=["0.5", "0.05"])

    places = re.findall(r"(\d), lesson (\d) \|$", glossary, re.MULTILINE)
    for term, (module, number) in zip(terms, places, strict=True):
        (lesson,) = SOURCE.glob(f"0{module}_*/0{number}_*.ipynb")
        stem = term.lower().removesuffix("ing")
        assert any(stem in cell.source.lower() for cell in read(lesson).cells), term


@pytest.mark.parametrize(
    ("lesson", "shown"),
    [
        ("01_where_the_slope_lives", "2.378"),
        ("03_poisson_regression", "2.485"),
        ("04_quantile_regression", "1.46"),
    ],
)
def test_the_code_in_a_solution_shows_what_its_text_says(lesson, shown, capsys):
    notebook, namespace = read(MODULE / f"{lesson}.ipynb"), {}
    with mpl.rc_context(), mock.patch("matplotlib.pyplot.show", plt.close):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                exec(cell.source, namespace)
    capsys.readouterr()
    (solution,) = python_blocks(notebook)
    exec(solution, namespace)
    assert shown in capsys.readouterr().out


def test_the_ships_give_mccullagh_and_nelders_fit():
    fit = smf.glm(
        SHIP_FORMULA, SHIPS, family=sm.families.Poisson(), exposure=SHIPS["service"]
    ).fit()
    assert fit.params["Intercept"] == pytest.approx(-6.4059, abs=5e-5)
    assert (round(fit.deviance, 3), fit.df_resid) == (38.695, 25)
    assert fit.pearson_chi2 / fit.df_resid == pytest.approx(1.69, abs=5e-3)


@pytest.mark.parametrize(
    ("tau", "published"), [(0.5, [81.4823, 0.56018]), (0.75, [62.3965, 0.64401])]
)
def test_engels_households_give_koenkers_lines(tau, published):
    fit = smf.quantreg("foodexp ~ income", ENGEL).fit(q=tau)
    assert list(fit.params) == pytest.approx(published, rel=1e-5)


def test_spectors_grades_give_greenes_table():
    fit = smf.logit("GRADE ~ GPA + TUCE + PSI", SPECTOR).fit(disp=0)
    assert list(fit.params) == pytest.approx([-13.021, 2.826, 0.0952, 2.379], rel=5e-4)


@pytest.mark.filterwarnings("error")
def test_statsmodels_still_has_the_silent_traps_that_the_lessons_describe():
    assert smf.quantreg("foodexp ~ income", ENGEL).fit(tau=0.05).q == 0.5

    only_ones_when_x_is_1 = pd.DataFrame({"x": [0, 0, 0, 0, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1, 1]})
    glm = smf.glm("y ~ x", only_ones_when_x_is_1, family=sm.families.Binomial()).fit()
    assert glm.bse["x"] > glm.params["x"] > 15
    assert "(CS)" in str(glm.summary())

    fit = smf.logit("GRADE ~ GPA", SPECTOR).fit(disp=0)
    assert expit(fit.fittedvalues).to_numpy() == pytest.approx(fit.predict())
