"""Module 2's explorers state the numbers that a direct calculation gives."""

import functools
import re

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from linklab import data, explore
from linklab.data import derived

TRAINING, HELD_OUT = data.loans()[::2], data.loans()[1::2]
BAD = HELD_OUT["bad"] == 1


@functools.cache
def canvas(name):
    return getattr(explore, name)().canvas()


def numbers(name, **controls):
    """The numbers in a readout, in order."""
    readout = canvas(name).paint(controls)[1].replace("−", "-").replace("β/4", "")
    return [float(n.replace(",", "")) for n in re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", readout)]


def loan_scores(predictors):
    return smf.logit(f"bad ~ {predictors}", TRAINING).fit(disp=0).predict(HELD_OUT, which="linear")


@pytest.mark.parametrize(
    ("p", "beta", "expected"),
    [
        (0.5, 1, [0.5, 0.731, 23.1, 25, 25]),
        (0.5, 0.4, [0.5, 0.599, 9.9, 10, 10]),
        (0.02, 0.4, [0.02, 0.03, 1.0, 0.8, 10]),
    ],
)
def test_slope(p, beta, expected):
    assert numbers("slope", p=p, beta=beta) == expected


@settings(max_examples=30)
@given(p=st.floats(0.02, 0.98), beta=st.floats(0.1, 2))
def test_no_step_or_tangent_beats_a_quarter_of_beta(p, beta):
    *_, exact, tangent, quarter = numbers("slope", p=p, beta=beta)
    assert max(exact, tangent) <= quarter


@pytest.mark.parametrize(
    ("p", "odds_ratio", "after", "risk_ratio"), [(0.4, 2, 0.571, 1.43), (0.8, 0.25, 0.5, 0.625)]
)
def test_odds_and_risk(p, odds_ratio, after, risk_ratio):
    *start, ratio = numbers("odds_and_risk", p=p, odds_ratio=odds_ratio)
    assert start == [odds_ratio, p, after]
    assert ratio == pytest.approx(risk_ratio, abs=0.0051)


@settings(max_examples=30)
@given(p=st.floats(0.01, 0.99), odds_ratio=st.floats(0.25, 4))
def test_the_risk_ratio_lies_between_1_and_the_odds_ratio(p, odds_ratio):
    risk_ratio = numbers("odds_and_risk", p=p, odds_ratio=odds_ratio)[-1]
    assert min(1, odds_ratio) - 0.005 <= risk_ratio <= max(1, odds_ratio) + 0.005


@pytest.mark.parametrize(
    ("model", "predictors", "shift", "stretch"),
    [
        ("Interest rate and inquiries", "int_rate + inquiries", 0, 1),
        ("Interest rate and inquiries", "int_rate + inquiries", 1, 1.6),
        ("Inquiries alone", "inquiries", -0.5, 0.2),
        ("Size of the loan alone", "amount", 0, 1),
    ],
)
def test_roc_and_calibration(model, predictors, shift, stretch):
    score = loan_scores(predictors)
    p = stats.logistic.cdf(stretch * score + (1 - stretch) * score.mean() + shift)
    auc = stats.mannwhitneyu(p[BAD], p[~BAD]).statistic / BAD.sum() / (~BAD).sum()
    ll = stats.bernoulli.logpmf(BAD, p).sum()
    assert numbers("roc_and_calibration", shift=shift, stretch=stretch, model=model) == [
        round(auc, 3),
        round(p.sum()),
        BAD.sum(),
        round(ll, 1),
    ]


@pytest.mark.parametrize(("cut", "cost"), [(0, 1), (0.1, 9), (0.035, 19), (0.5, 4)])
def test_threshold(cut, cost):
    refused = stats.logistic.cdf(loan_scores("int_rate + inquiries")) > cut
    alarms, misses = (refused & ~BAD).sum(), (~refused & BAD).sum()
    expected = [cut, alarms, 1, misses, cost, alarms + cost * misses, 1 / (1 + cost)]
    assert numbers("threshold", cut=cut, cost_miss=cost) == expected


@settings(max_examples=30)
@given(months=st.sampled_from([500, 1000, 2000, 3000, 4000, 5000]), tenths=st.integers(10, 60))
def test_exposure(months, tenths):
    mean = tenths * months / 10_000
    low, high = stats.poisson.interval(0.95, mean)
    expected = [months, mean, 95, low, high, 1000 * low / months, 1000 * high / months, 1000]
    shown = numbers("exposure", months=months, rate=tenths / 10)
    assert shown == pytest.approx(expected, abs=0.0501)


@pytest.mark.parametrize("kappa", [0, 0.05, 0.75, 2.5])
def test_dispersion(kappa):
    months = derived.big_move_months()
    y, days = months["big_days"], months["trading_days"]
    fit = smf.glm("big_days ~ log2_vol", months, family=sm.families.Poisson(), exposure=days).fit()
    counts = stats.nbinom(1 / kappa, 1 / (1 + kappa * fit.mu)) if kappa else stats.poisson(fit.mu)
    expected = [kappa, round(counts.pmf(0).sum()), (y == 0).sum(), round(counts.logpmf(y).sum(), 1)]
    assert numbers("dispersion", kappa=kappa) == expected


@pytest.mark.parametrize(
    ("tau", "intercept", "slope"), [(0.5, 81.4823, 0.56018), (0.75, 62.3965, 0.64401)]
)
@pytest.mark.parametrize("lift", [-50, 0, 150])
def test_pinball_draws_koenkers_lines(tau, intercept, slope, lift):
    engel = sm.datasets.engel.load_pandas().data
    residuals = engel["foodexp"] - (intercept + lift + slope * engel["income"])
    below = (residuals < -0.02).sum()
    loss = (residuals * (tau - (residuals < 0))).mean()
    *counted, shown_loss = numbers("pinball", tau=tau, lift=lift)
    assert counted == [tau, round(slope, 3), below, 235, round(100 * below / 235)]
    assert shown_loss == pytest.approx(loss, abs=0.01)


@pytest.mark.parametrize("tau", [0.1, 0.25, 0.5, 0.75, 0.9])
def test_shifting_the_best_line_either_way_raises_its_loss(tau):
    lower, best, higher = (numbers("pinball", tau=tau, lift=lift) for lift in (-10, 0, 10))
    assert best[-1] < min(lower[-1], higher[-1])
    assert 235 * tau - 2 <= best[2] <= 235 * tau


@pytest.mark.parametrize("tau", [0.01, 0.025, 0.05, 0.1])
@pytest.mark.parametrize("line", ["Follows volatility", "Is the same every day"])
def test_breaches(tau, line):
    early, later = derived.returns_and_volatility()
    quantile = (
        smf.quantreg("ret ~ vol", early).fit(q=tau).predict(later)
        if line == "Follows volatility"
        else np.quantile(early["ret"], tau, method="inverted_cdf")
    )
    years, n = later.index[later["ret"] < quantile].year, len(later)
    worst = stats.mode(years)
    expected = [100 * tau, len(years), n, round(100 * len(years) / n, 2), round(tau * n), *worst]
    assert numbers("breaches", tau=tau, line=line) == expected
