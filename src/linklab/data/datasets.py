"""Load the shipped datasets. `datasets/README.md` gives their sources, terms and limits."""

from __future__ import annotations

import pandas as pd

from linklab.data.location import DATASETS


def index_prices() -> pd.Series[float]:
    """Daily closes of the S&P 500 index, 1990 to 2022, by date."""
    return _by_date("index.csv")["close"]


def stock_prices() -> pd.DataFrame:
    """Daily adjusted closes of 20 large US stocks, 2005 to 2022, a column each."""
    return _by_date("stocks.csv")


def loans() -> pd.DataFrame:
    """9,857 Lending Club loans; `bad` is 1 for a loan in default or late."""
    return pd.read_csv(DATASETS / "loans.csv")


def firms() -> pd.DataFrame:
    """66 firms that `failed`, each matched with one that did not."""
    return pd.read_csv(DATASETS / "firms.csv")


def ships() -> pd.DataFrame:
    """Damage `incidents` and months of `service` for 40 groups of cargo ships."""
    return pd.read_csv(DATASETS / "ships.csv")


def _by_date(name: str) -> pd.DataFrame:
    return pd.read_csv(DATASETS / name, index_col="date", parse_dates=True)
