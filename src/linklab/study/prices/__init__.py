"""The course's three market studies, run on a learner's own prices and put into words."""

from linklab.study.prices.analysis import backtest, fit_direction, predict_later_days
from linklab.study.prices.series import CannotStudyError, daily_returns, first_later_day, load
from linklab.study.prices.wording import (
    conclusion,
    describe_backtest,
    describe_days,
    describe_direction,
    describe_later_days,
)

__all__ = [
    "CannotStudyError",
    "backtest",
    "conclusion",
    "daily_returns",
    "describe_backtest",
    "describe_days",
    "describe_direction",
    "describe_later_days",
    "first_later_day",
    "fit_direction",
    "load",
    "predict_later_days",
]
