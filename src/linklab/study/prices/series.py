"""From a file to a table of days, refusing prices that the studies would misjudge."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path

import numpy as np
import pandas as pd

from linklab.data import index_prices
from linklab.data.prices import read_prices

MIN_PRICES = 200
#: The fewest days on either side of the division into earlier and later.
MIN_PART = 60
VOLATILITY_DAYS = 21
#: Friday to Monday.
WEEKEND_DAYS = 3


class CannotStudyError(ValueError):
    """Stops Run All, showing its message alone."""

    def _render_traceback_(self) -> list[str]:
        return [f"The study stops here. {self}"]


def require(*results: object) -> None:
    """The notebook runs on after a refusal, to clear the page, with None for what is missing."""
    if any(result is None for result in results):
        raise CannotStudyError(
            "An earlier step did not finish: scroll up to the first red message."
        )


def load(
    file: str | Path | None,
    *,
    start: str | int | None = None,
    end: str | int | None = None,
    column: str | None = None,
    dayfirst: bool | None = None,
    decimal: str | None = None,
) -> pd.Series[float]:
    """The file's prices from `start` to `end` inclusive; with no file, the S&P 500 index's."""
    if not file:
        prices = index_prices()
        print("No file was named, so these are the course's S&P 500 index prices.")
    else:
        try:
            prices = read_prices(file, column=column, dayfirst=dayfirst, decimal=decimal)
        except FileNotFoundError:
            nearby = ", ".join(sorted(path.name for path in Path().glob("*.[cC][sS][vV]")))
            raise CannotStudyError(
                f"There is no file {str(file)!r}. Upload it to this notebook's folder and check "
                f"the spelling. CSV files in the folder now: {nearby or 'none'}."
            ) from None
        except (OSError, ValueError) as error:
            raise CannotStudyError(str(error)) from None

    first = _period(start, "START").start_time if start else None
    last = _period(end, "END").end_time if end else None
    chosen = prices.loc[first:last]
    _require_daily(chosen)
    if len(chosen) < MIN_PRICES:
        advice = "Download a longer history."
        if len(chosen) < len(prices):
            advice = f"Check START and END: the prices run from {span(prices.index)}."
        raise CannotStudyError(
            f"The series is too short: the studies need at least {MIN_PRICES} daily prices, "
            f"and it has {len(chosen)}. {advice}"
        )
    _require_movement(chosen)
    return chosen


def daily_returns(prices: pd.Series[float], kind: str = "simple") -> pd.DataFrame:
    """Each day's `price`, percent `ret` and `up`, with the `lag` and `vol` known the day before."""
    require(prices)
    if kind not in ("simple", "log"):
        raise CannotStudyError(f'RETURNS must be "simple" or "log", not {kind!r}.')
    ratio = prices / prices.shift()
    returns = 100 * (ratio - 1 if kind == "simple" else ratio.transform(np.log))
    columns = {
        "price": prices,
        "ret": returns,
        "up": (returns > 0).astype(int),
        "lag": returns.shift(),
        "vol": returns.rolling(VOLATILITY_DAYS).std().shift(),
    }
    return pd.DataFrame(columns).dropna(subset="lag")


def first_later_day(days: pd.DataFrame, fit_until: str | int | None = None) -> pd.Timestamp:
    """The first day kept back for testing: after `fit_until`, or two thirds of the way along."""
    require(days)
    earlier = 2 * len(days) // 3
    if fit_until:
        earlier = len(days.loc[: _period(fit_until, "FIT_UNTIL").end_time])
    if min(earlier, len(days) - earlier) < MIN_PART:
        raise CannotStudyError(
            f"FIT_UNTIL leaves {earlier:,} days to fit on and {len(days) - earlier:,} to test on; "
            f"each part needs at least {MIN_PART}. The days run from {span(days.index)}."
        )
    return pd.DatetimeIndex(days.index)[earlier]


def span(dates: pd.Index[pd.Timestamp]) -> str:
    return f"{dates[0]:%Y-%m-%d} to {dates[-1]:%Y-%m-%d}"


def gaps(prices: pd.Series[float]) -> pd.Series[float]:
    """Calendar days since the previous price."""
    return pd.DatetimeIndex(prices.index).to_series().diff().dt.days.dropna().astype(float)


def _period(setting: str | int, name: str) -> pd.Period:
    if re.fullmatch(r"[12]\d{3}(-\d\d){0,2}", str(setting)):
        with contextlib.suppress(ValueError):
            return pd.Period(str(setting))
    raise CannotStudyError(
        f'{name} must be a year or a date in quotes, like "2016" or "2016-12-31", not {setting!r}.'
    )


def _require_daily(prices: pd.Series[float]) -> None:
    if len(prices) > 2 and (usual := gaps(prices).median()) > WEEKEND_DAYS:
        raise CannotStudyError(
            f"These are not daily prices: they are typically {usual:.0f} days apart. "
            "Download the history again with a daily interval."
        )


def _require_movement(prices: pd.Series[float]) -> None:
    if prices.nunique() == 1:
        raise CannotStudyError(
            f"The price is constant at {prices.iloc[0]:g}, so there are no returns to study. "
            "Check that the right column was read."
        )
    if (flat := (prices.diff().dropna() == 0).mean()) > 0.5:
        raise CannotStudyError(
            f"The price is unchanged on {flat:.0%} of days, so the studies would describe when it "
            "is quoted more than how it moves. Try something that is traded every day."
        )
