"""What the studies measure, and the verdicts that follow from it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

import pandas as pd
from scipy.stats import binomtest

SIGNIFICANCE = 0.05
#: With fewer expected, a line breached twice as often as it promises would often pass.
MIN_EXPECTED_BREACHES = 10


class Finding(Enum):
    NO_SIGNAL = auto()
    USELESS = auto()
    EDGE_WITHIN_NOISE = auto()
    EDGE_BEFORE_COSTS = auto()


class Coverage(Enum):
    PASSES = auto()
    FAILS = auto()
    TOO_FEW_DAYS = auto()


@dataclass(frozen=True)
class Direction:
    days: int
    share_up: float
    alpha: float
    beta: float
    z: float
    p_value: float
    effect: float
    probit_beta: float
    log_likelihood: float
    pseudo_r2: float

    @property
    def detectable(self) -> bool:
        return self.p_value < SIGNIFICANCE


@dataclass(frozen=True)
class LaterDays:
    """The model's calls against the better, on these days, of always up and never up."""

    period: str
    days: int
    accuracy: float
    baseline: float
    baseline_says_up: bool
    wins: int
    losses: int
    changes_of_call: int

    @property
    def edge(self) -> float:
        return (self.wins - self.losses) / self.days

    @property
    def p_value(self) -> float:
        """The exact McNemar test: only the days on which the two rules disagree count."""
        disagreements = self.wins + self.losses
        return float(binomtest(self.wins, disagreements).pvalue) if disagreements else 1.0


@dataclass(frozen=True)
class Backtest:
    tau: float
    fitted_days: int
    alpha: float
    beta: float
    line: pd.Series[float]
    breaches: pd.Series[float]

    @property
    def expected(self) -> float:
        return self.tau * len(self.line)

    @property
    def rate(self) -> float:
        return len(self.breaches) / len(self.line)

    @property
    def p_value(self) -> float:
        return float(binomtest(len(self.breaches), len(self.line), self.tau).pvalue)

    @property
    def coverage(self) -> Coverage:
        if self.p_value < SIGNIFICANCE:
            return Coverage.FAILS
        return Coverage.PASSES if self.expected >= MIN_EXPECTED_BREACHES else Coverage.TOO_FEW_DAYS


def finding(direction: Direction, later: LaterDays) -> Finding:
    if later.edge > 0 and later.p_value < SIGNIFICANCE:
        return Finding.EDGE_BEFORE_COSTS
    if not direction.detectable:
        return Finding.NO_SIGNAL
    return Finding.EDGE_WITHIN_NOISE if later.edge > 0 else Finding.USELESS
