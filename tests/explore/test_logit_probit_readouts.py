"""Module 1's explorers state the numbers that a direct calculation gives."""

import functools
import re
from math import erfc, exp, sqrt

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from linklab import data, explore
from linklab.explore.dot import Dot

FIRMS = data.firms()
MODEL = smf.logit("failed ~ current_ratio", FIRMS)
LINE = "Straight line (p = z)"
quick = settings(max_examples=25, deadline=None, derandomize=True)


def logistic(z):
    return 1 / (1 + exp(-z))


def normal_area(z):
    return erfc(-z / sqrt(2)) / 2


@functools.cache
def canvas(name):
    return getattr(explore, name)().canvas()


def readout(name, **controls):
    return canvas(name).paint(controls)[1]


def numbers_in(sentence):
    written = re.findall(r"−?\d[\d,]*(?:\.\d+)?", sentence)
    return [float(number.replace("−", "-").replace(",", "")) for number in written]


@quick
@given(alpha=st.floats(-6, 6), beta=st.floats(-4, 4))
@pytest.mark.parametrize(("curve", "function"), [("Logit", logistic), ("Probit", normal_area)])
def test_a_sigmoid_gives_a_probability_whatever_the_score(curve, function, alpha, beta):
    sentence = readout("sigmoid", alpha=alpha, beta=beta, curve=curve)
    x, z, p, *_ = numbers_in(sentence)
    assert z == pytest.approx(alpha + beta * x, abs=0.0051)
    assert p == pytest.approx(function(alpha + beta * x), abs=0.00051)
    assert "no firm gets a value outside" in sentence


def test_a_straight_line_counts_the_firms_beyond_both_ends():
    ratios = FIRMS["current_ratio"]
    outside = sum(ratios < 1) + sum(ratios > 2)
    sentence = readout("sigmoid", alpha=2, beta=-1, curve=LINE)
    assert numbers_in(sentence) == [1, 1, 1, outside, 132, 0, 1]


def test_a_sliders_rounding_error_makes_no_firm_impossible():
    assert "no firm" in readout("sigmoid", alpha=1.0000000000000002, beta=0, curve=LINE)


@quick
@given(x=st.floats(-6, 6), beta=st.floats(-2, 2), alpha=st.floats(-3, 3))
def test_the_marginal_effect_is_the_measured_slope(x, beta, alpha):
    here, nudged = (logistic(alpha + beta * at) for at in (x, x + 1e-6))
    _, p, *_, effect = numbers_in(readout("marginal_effect", x=x, beta=beta, alpha=alpha))
    assert [p, effect] == pytest.approx([here, (nudged - here) / 1e-6], abs=0.00051)


@pytest.mark.parametrize(
    ("beta", "words"),
    [(1, "rises at a rate of 25.0"), (-2, "falls at a rate of 50.0"), (0, "flat")],
)
def test_the_marginal_effect_is_put_into_words(beta, words):
    assert words in readout("marginal_effect", x=0, beta=beta, alpha=0)


def test_the_matched_curves_agree_in_the_middle_and_part_in_the_tail():
    middle, tail = (numbers_in(readout("tails", z=z, divisor=1.6)) for z in (-0.8, -6))
    shares = [100 * logistic(-0.8), 100 * normal_area(-0.5)]
    assert middle == pytest.approx([-0.8, shares[0], -0.5, shares[1]], abs=0.05)
    assert tail == [-6, 1, round(1 / logistic(-6)), -3.75, 1, round(1 / normal_area(-3.75))]


@quick
@given(alpha=st.floats(-1, 7), beta=st.floats(-4, 1))
def test_the_log_likelihood_is_that_of_statsmodels(alpha, beta):
    reached = numbers_in(readout("likelihood", alpha=alpha, beta=beta))[2]
    assert reached == pytest.approx(MODEL.loglike([alpha, beta]), abs=0.0051)


def test_the_sliders_can_reach_the_summit():
    fit = MODEL.fit(disp=0)
    assert readout("likelihood", alpha=3.8, beta=-2.15).endswith("log-likelihood is at the summit.")
    shortfall = numbers_in(readout("likelihood", alpha=0, beta=0))[-1]
    assert shortfall == pytest.approx(fit.llf - fit.llnull, abs=0.01)


def test_the_likelihoods_two_panels_fill_the_picture():
    assert min(axes.get_position().width for axes in canvas("likelihood").figure.axes) > 0.35


def imagined_market(days, beta):
    """The z statistic, the p-value and the edge."""
    return numbers_in(readout("sample_size", days=days, beta=beta))[3:]


@pytest.mark.parametrize(("days", "beta"), [(1000, -0.054), (5000, -0.054), (250, -0.3)])
def test_sample_size_agrees_with_the_standard_error_from_statsmodels(days, beta):
    returns = 100 * data.index_prices().loc["2005":].pct_change().dropna().to_numpy()
    p = np.array([logistic(0.198 + beta * x) for x in returns])
    weights = np.full(len(p), days / len(p))
    model = sm.GLM(p, sm.add_constant(returns), sm.families.Binomial(), var_weights=weights)
    z = beta / sqrt(np.linalg.inv(-model.hessian(np.array([0.198, beta]), scale=1))[1, 1])
    edge = 100 * (1 - 2 * p[p < 0.5]).sum() / len(p)

    statistic, p_value, stated_edge = imagined_market(days, beta)
    assert [statistic, stated_edge] == pytest.approx([z, edge], abs=0.0051)
    assert p_value == pytest.approx(2 * normal_area(z), abs=0.00051)


def test_the_studys_slope_becomes_significant_where_lesson_4_says_and_its_edge_stays():
    (_, before, edge), (_, after, same_edge) = (imagined_market(n, -0.054) for n in (2500, 5000))
    assert after < 0.05 < before
    assert edge == same_edge == 0.04


@pytest.mark.parametrize(("y", "shown", "marker"), [(-7, 0, "v"), (0.4, 0.4, "o"), (3, 1, "^")])
def test_a_dot_off_the_scale_points_the_way_from_the_edge(y, shown, marker):
    axes = Figure().add_subplot(ylim=(0, 1))
    Dot(axes, "black").move_to(0.5, y)
    (point,) = axes.lines
    assert (list(point.get_ydata()), point.get_marker()) == ([shown], marker)
