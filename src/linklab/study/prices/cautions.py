"""Oddities that may be real or may be faults in the file: the learner must judge."""

from __future__ import annotations

import pandas as pd

from linklab.study.prices.series import gaps

#: Just short of the smallest common split, three for two.
JUMP_FACTOR = 1.4
LONG_GAP_DAYS = 14
MANY_FLAT_DAYS = 0.1


def cautions(prices: pd.Series[float]) -> list[str]:
    return [caution for find in (_jumps, _long_gaps, _flat_days) if (caution := find(prices))]


def _jumps(prices: pd.Series[float]) -> str | None:
    before = prices.shift()
    factor = (prices / before).where(prices > before, before / prices)
    if not (count := (factor > JUMP_FACTOR).sum()):
        return None
    worst = int(factor.argmax())
    others = f", the largest of {count} such jumps" if count > 1 else ""
    return (
        f"On {prices.index[worst]:%Y-%m-%d} the price goes from {before.iloc[worst]:g} to "
        f"{prices.iloc[worst]:g}, a factor of {factor.max():.1f}{others}. That looks like an "
        "unadjusted split or a mistyped price, though it may be a real move. If it is not real, "
        "the results are distorted: use an adjusted close, or choose START and END to leave that "
        "day out."
    )


def _long_gaps(prices: pd.Series[float]) -> str | None:
    apart = gaps(prices)
    if not (count := (apart > LONG_GAP_DAYS).sum()):
        return None
    others = f", the longest of {count} such gaps" if count > 1 else ""
    return (
        f"The price on {apart.idxmax():%Y-%m-%d} comes {apart.max():.0f} days after the one "
        f"before{others}. The whole change across a gap is counted as one day's return."
    )


def _flat_days(prices: pd.Series[float]) -> str | None:
    if (share := (prices.diff() == 0).mean()) <= MANY_FLAT_DAYS:
        return None
    return (
        f"The price is unchanged on {share:.0%} of days, and those count as not up. If the file "
        "repeats Friday's price over the weekend, delete those rows: they can pass for a signal."
    )
