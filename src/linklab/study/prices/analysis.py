"""The direction study, its test on later days, and the value-at-risk backtest."""

from __future__ import annotations

import contextlib
import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit, Probit
from statsmodels.regression.quantile_regression import QuantReg
from statsmodels.tools.sm_exceptions import IterationLimitWarning

from linklab.study.prices.results import Backtest, Direction, LaterDays
from linklab.study.prices.series import CannotStudyError, require, span

#: The fewest up days, and the fewest others, that a logit is fitted to.
MIN_OUTCOMES = 10


def fit_direction(days: pd.DataFrame) -> Direction:
    """Fit `up ~ lag` to all the days."""
    require(days)
    logit = _fit_binary(Logit, days)
    p = expit(logit.fittedvalues)
    return Direction(
        days=len(days),
        share_up=days["up"].mean(),
        alpha=logit.params["intercept"],
        beta=logit.params["lag"],
        z=logit.tvalues["lag"],
        p_value=logit.pvalues["lag"],
        effect=(p * (1 - p)).mean() * logit.params["lag"],
        probit_beta=_fit_binary(Probit, days).params["lag"],
        log_likelihood=logit.llf,
        pseudo_r2=logit.prsquared,
    )


def predict_later_days(days: pd.DataFrame, first_later: pd.Timestamp) -> LaterDays:
    """Fit `up ~ lag` to the earlier days, and call each later day up if p > 0.5."""
    earlier, later = _divide(days, first_later)
    alpha, beta = _fit_binary(Logit, earlier).params
    calls = alpha + beta * later["lag"] > 0
    went_up = later["up"] == 1
    baseline_says_up = bool(went_up.mean() >= 0.5)
    right, baseline_right = calls == went_up, went_up == baseline_says_up
    return LaterDays(
        period=span(later.index),
        days=len(later),
        accuracy=right.mean(),
        baseline=baseline_right.mean(),
        baseline_says_up=baseline_says_up,
        wins=int((right & ~baseline_right).sum()),
        losses=int((~right & baseline_right).sum()),
        changes_of_call=int(calls.astype(int).diff().abs().sum()),
    )


def backtest(days: pd.DataFrame, first_later: pd.Timestamp, tau: float) -> Backtest:
    """Fit the `tau` quantile of `ret ~ vol` to the earlier days, and find the later breaches."""
    require(days, first_later)
    if not 0 < tau < 1:
        raise CannotStudyError(f"tau must lie between 0 and 1, such as 0.05 for 5%, not {tau}.")
    earlier, later = _divide(days.dropna(), first_later)
    with warnings.catch_warnings():
        # With few days in the tail, the search can circle the best line without ever stopping.
        warnings.simplefilter("ignore", IterationLimitWarning)
        # Tied returns upset only the standard errors, which are not used.
        warnings.simplefilter("ignore", RuntimeWarning)
        fit = QuantReg(earlier["ret"], _design(earlier, "vol")).fit(q=tau)
    alpha, beta = fit.params
    line = alpha + beta * later["vol"]
    return Backtest(tau, len(earlier), alpha, beta, line, later["ret"][later["ret"] < line])


def _divide(days: pd.DataFrame, first_later: pd.Timestamp) -> tuple[pd.DataFrame, pd.DataFrame]:
    return days[days.index < first_later], days[days.index >= first_later]


def _design(days: pd.DataFrame, predictor: str) -> pd.DataFrame:
    return pd.DataFrame({"intercept": 1.0, predictor: days[predictor]})


def _fit_binary(model: Any, days: pd.DataFrame) -> Any:
    ups, others = (days["lag"][days["up"] == outcome] for outcome in (1, 0))
    if min(len(ups), len(others)) < MIN_OUTCOMES:
        raise CannotStudyError(
            f"From {span(days.index)} the price rises on {len(ups):,} of {len(days):,} days. "
            f"A model of direction needs at least {MIN_OUTCOMES} days of each kind."
        )
    if ups.min() < others.max() and others.min() < ups.max():
        # A failure to converge is reported below, in the learner's terms.
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(np.linalg.LinAlgError):
            fit = model(days["up"], _design(days, "lag")).fit(maxiter=100, disp=False)
            if fit.mle_retvals["converged"] and np.isfinite([fit.llf, fit.llnull, *fit.bse]).all():
                return fit
    raise CannotStudyError(
        f"From {span(days.index)} the likelihood has no clear maximum. Either one day's return "
        "gives away the next day's direction (separation), or a price is wildly wrong. Check the "
        "plot, and that the right column was read."
    )
