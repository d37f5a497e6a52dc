"""Read a learner's own file of prices."""

from __future__ import annotations

from datetime import date
from pathlib import Path

import pandas as pd

from linklab.data.price_columns import (
    columns_of,
    date_column,
    price_column,
    read_price_table,
    refuse_several_tickers,
)
from linklab.data.price_dates import ZONED_TIME, Cell, read_dates
from linklab.data.price_numbers import is_missing, read_numbers
from linklab.data.table import Table


def read_prices(
    path: str | Path,
    *,
    column: str | None = None,
    dayfirst: bool | None = None,
    decimal: str | None = None,
) -> pd.Series[float]:
    """Read a CSV file of daily prices, oldest first, and print what was taken and left out.

    It takes the adjusted close, or else the close, or else the price, unless `column` gives a
    heading. `dayfirst` (True for 31/01/2024) and `decimal` ("." or ",") are needed only when the
    file leaves them in doubt. A file that cannot be read safely raises a ValueError saying why.
    """
    if not isinstance(column, str | None):
        raise ValueError(f'column= takes a heading in quotes, such as "Close", not {column!r}.')
    if dayfirst not in (None, True, False):
        raise ValueError(f"dayfirst= takes True or False, not {dayfirst!r}.")
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal= takes "." or ",", not {decimal!r}.')
    path = Path(path).expanduser()
    table = read_price_table(path, column)
    try:
        prices, remarks = _prices_in(table, column, dayfirst, decimal)
    except ValueError as error:
        raise ValueError(f"In {path.name}, {error}") from None
    print(
        f"Read {_count(len(prices), 'price')} from the column {prices.name!r} of {path.name}, "
        f"{prices.index[0]:%Y-%m-%d} to {prices.index[-1]:%Y-%m-%d}.",
        *remarks,
        sep="\n",
    )
    return prices


def _prices_in(
    table: Table, column: str | None, dayfirst: bool | None, decimal: str | None
) -> tuple[pd.Series[float], list[str]]:
    columns = columns_of(table)
    price = price_column(columns, column)
    rows = list(zip(date_column(columns, price).cells, price.cells, strict=True))
    # A row of totals passes for data in the table when one of its sums looks like a serial date.
    footer = [row.line for row in table.footer]
    while rows and rows[-1][0].text[:1].isalpha() and not any(map(str.isdigit, rows[-1][0].text)):
        footer.append(rows.pop()[0].line)
    refuse_several_tickers([each._replace(cells=each.cells[: len(rows)]) for each in columns])

    priced = [(day, value) for day, value in rows if not is_missing(value.text)]
    if not priced:
        raise ValueError(f"the column {price.label!r} has no prices.")
    date_cells = [day for day, _ in priced]
    dates = read_dates(date_cells, dayfirst)
    _refuse_repeats(date_cells, dates)
    values = read_numbers([value for _, value in priced], decimal)

    remarks = []
    if unpriced := [value.line for _, value in rows if is_missing(value.text)]:
        remarks.append(_left_out(unpriced, "without a price"))
    if footer:
        remarks.append(_left_out(footer, "without a date at the foot of the file"))
    if zoned := next((cell for cell in date_cells if ZONED_TIME.search(cell.text)), None):
        remarks.append(f"Dates are taken as written, whatever their time zone, as on {zoned}.")
    index = pd.DatetimeIndex(dates, name="date").as_unit("us")
    return pd.Series(values, index, dtype=float, name=price.label).sort_index(), remarks


def _refuse_repeats(cells: list[Cell], dates: list[date]) -> None:
    first_line: dict[date, int] = {}
    for cell, day in zip(cells, dates, strict=True):
        if first_line.setdefault(day, cell.line) != cell.line:
            raise ValueError(
                f"{cell} repeats the date of line {first_line[day]} "
                f"({_count(len(dates) - len(set(dates)), 'repeat')} in all). Keep one price a "
                "day: the file may hold copied rows, several tickers or prices within the day."
            )


def _left_out(lines: list[int], reason: str) -> str:
    return f"Left out {_count(len(lines), 'row')} {reason}, starting at line {min(lines)}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
