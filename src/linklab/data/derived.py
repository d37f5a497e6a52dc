"""The tables that module 2's lessons build, ready-made for their explorers."""

from __future__ import annotations

import numpy as np
import pandas as pd
from statsmodels.discrete.discrete_model import Logit

from linklab.data.datasets import index_prices, loans

BIG_MOVE_PERCENT = 2
VOLATILITY_DAYS = 21


def held_out_loans(*predictors: str) -> pd.DataFrame:
    """Every second loan's outcome `bad`, and its `score` from a logit fitted to the others."""
    table = loans().assign(intercept=1.0)
    training, held_out = table.iloc[0::2], table.iloc[1::2]
    columns = ["intercept", *predictors]
    fit = Logit(training["bad"], training[columns]).fit(disp=0)
    return pd.DataFrame({"bad": held_out["bad"], "score": held_out[columns] @ fit.params})


def big_move_months() -> pd.DataFrame:
    """Each month's `big_days` and `trading_days`, and log₂ of the month before's volatility."""
    returns = _index_returns()
    months = {
        "big_days": (returns.abs() > BIG_MOVE_PERCENT).resample("ME").sum(),
        "trading_days": returns.resample("ME").size(),
        "log2_vol": np.log2(returns.resample("ME").std().shift(1)),
    }
    return pd.DataFrame(months).dropna()


def returns_and_volatility() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Daily returns `ret` with the previous 21 days' `vol`: 2005 to 2014, and from 2015."""
    returns = _index_returns()
    days = pd.DataFrame({"ret": returns, "vol": returns.rolling(VOLATILITY_DAYS).std().shift(1)})
    return days.loc["2005":"2014"], days.loc["2015":]


def _index_returns() -> pd.Series[float]:
    return 100 * index_prices().pct_change().dropna()
