import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from linklab import data
from linklab.study import prices as study
from linklab.study.prices.results import Backtest, LaterDays

pytestmark = pytest.mark.filterwarnings("error")


def walk(length=600, seed=0, frequency="B"):
    steps = np.random.default_rng(seed).normal(0, 0.01, length)
    dates = pd.date_range("2001-01-01", periods=length, freq=frequency)
    return pd.Series(100 * np.exp(steps.cumsum()), dates)


@pytest.fixture
def conclude(tmp_path):
    def conclude(prices, fit_until=None, kind="simple", **options):
        prices.rename("Close").to_csv(tmp_path / "mine.csv", index_label="Date")
        prices = study.load(tmp_path / "mine.csv", **options)
        days = study.daily_returns(prices, kind)
        first_later = study.first_later_day(days, fit_until)
        direction, later = study.fit_direction(days), study.predict_later_days(days, first_later)
        backtests = [study.backtest(days, first_later, tau) for tau in (0.05, 0.01)]
        return study.describe_days(prices) + study.conclusion(prices, direction, later, backtests)

    return conclude


@pytest.fixture(scope="module")
def days():
    return study.daily_returns(study.load(None, start=2005))


def test_the_index_gives_the_direction_figures(days):
    text = study.describe_direction(study.fit_direction(days))
    for figure in [
        "4,527",
        "54.34%",
        "0.1783",
        "−0.1036",
        "−4.19",
        "−3111.75",
        "0.0029",
        "−0.0256",
        "−0.0648",
    ]:
        assert f"| {figure} |" in text
    assert "2.6 percentage points lower" in text


def test_the_index_gives_the_later_figures(days):
    after_2016, after_2014 = (study.first_later_day(days, year) for year in ("2016", "2014"))
    later = study.describe_later_days(study.predict_later_days(days, after_2016))
    assert "55.8%, against 54.4% for always saying up" in later
    assert "line is −0.25 − 1.55 ×" in study.describe_backtest(
        study.backtest(days, after_2016, 0.05)
    )
    five, one = (study.backtest(days, after_2014, tau) for tau in (0.05, 0.01))
    assert (five.rate, one.rate) == (approx(0.043, abs=5e-4), approx(0.0154, abs=5e-5))
    assert one.p_value < 0.05 < five.p_value


def test_a_day_is_predicted_only_from_the_days_before_it():
    prices = walk(30)
    returns = 100 * np.diff(np.log(prices))
    last = study.daily_returns(prices, "log").iloc[-1]
    assert (last.ret, last.lag) == approx((returns[-1], returns[-2]))
    assert last.vol == approx(returns[-22:-1].std(ddof=1))


@pytest.mark.parametrize(
    ("slope_p", "wins", "losses", "words"),
    [
        (0.3, 12, 8, "No signal found"),
        (0.01, 0, 0, "Detectable but useless"),
        (0.01, 80, 120, "Detectable but useless"),
        (0.01, 12, 8, "An edge within noise"),
        (0.01, 120, 80, "An edge, unproven after costs"),
        (0.3, 120, 80, "the slope is not significant"),
    ],
)
def test_the_finding_follows_the_numbers(days, slope_p, wins, losses, words):
    direction = replace(study.fit_direction(days), p_value=slope_p)
    later = LaterDays("", 1000, 0.5 + (wins - losses) / 1000, 0.5, True, wins, losses, 9)
    assert words in study.conclusion(walk(), direction, later, [])


@pytest.mark.parametrize(
    ("length", "breaches", "words"),
    [
        (1000, 12, "1% line passes"),
        (999, 12, "Too few days to judge the 1% line"),
        (1000, 25, "too often"),
        (1000, 1, "too seldom"),
        (100, 9, "1% line fails"),
    ],
)
def test_the_backtest_verdict_follows_the_count(days, length, breaches, words):
    test = Backtest(0.01, 2000, 0, -2, walk(length), walk(breaches))
    later = LaterDays("", 100, 0.5, 0.5, True, 0, 0, 0)
    assert words in study.conclusion(walk(), study.fit_direction(days), later, [test])


def test_a_planted_signal_is_found_and_a_change_of_drift_is_not_taken_for_one(conclude):
    noise = np.random.default_rng(1).normal(0, 0.01, 901)
    dates = walk(900).index
    planted = noise[1:] + 0.8 * noise[:-1]
    assert "An edge, unproven" in conclude(pd.Series(np.exp(planted.cumsum()), dates))
    drifting = noise[1:] + np.where(np.arange(900) < 600, -0.0003, 0.005)
    assert "An edge, unproven" not in conclude(pd.Series(np.exp(drifting.cumsum()), dates))


@pytest.mark.parametrize(
    ("prices", "options", "message"),
    [
        (walk(199), {}, "too short.*it has 199. Download"),
        (walk(1), {}, "too short"),
        (walk(), {"start": "2030"}, "it has 0. Check START"),
        (walk(), {"start": "01/02/2002"}, "START must be a year or a date"),
        (walk(), {"end": "2002-13-01"}, "END must be a year or a date"),
        (walk(), {"fit_until": "2030"}, "0 to test on"),
        (walk(), {"kind": "Percent"}, "RETURNS must be"),
        (walk(frequency="W"), {}, "not daily.*7 days apart"),
        (walk(60, frequency="MS"), {}, "not daily"),
        (walk() * 0 + 5, {}, "constant at 5"),
        (walk().round(-1), {}, "unchanged on"),
        (walk().cumsum(), {}, "rises on 598 of 598 days"),
        (walk() * 0 + [100, 101] * 300, {}, "separation"),
        (-walk(), {}, "not a positive price"),
    ],
)
def test_unsuitable_prices_stop_the_study(conclude, prices, options, message):
    with pytest.raises(study.CannotStudyError, match=message):
        conclude(prices, **options)


@pytest.mark.parametrize(
    ("prices", "words"),
    [
        (walk().where(walk().index < "2001-06-01", walk() / 4), "2001-06-01 .* unadjusted split"),
        (walk().where(walk().index != "2001-06-01", walk() * 1000), "largest of 2 such jumps"),
        (walk().drop(walk().loc["2001-06"].index), "2001-07-02 comes 32 days after"),
        (walk().asfreq("D").ffill(), "unchanged on 28% of days"),
    ],
)
def test_oddities_are_queried_and_recalled_in_the_conclusion(conclude, prices, words):
    text = conclude(prices)
    assert re.search(words, text)
    assert "rests on prices that were queried" in text


def test_a_line_that_fails_on_the_shortest_series_is_not_blamed_on_the_market(conclude):
    assert "fitted on only 112 days" in conclude(walk(200))


def test_real_crashes_are_not_queried():
    assert "Caution" not in study.describe_days(data.index_prices())
