"""Find a price file's header, and its columns of dates and prices."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from linklab.data.price_dates import Cell, as_written, folded
from linklab.data.price_numbers import NUMBER, as_number, is_missing
from linklab.data.table import NoHeaderError, Row, RowTest, Table, read_table


def _vocabulary(words: str) -> set[str]:
    return set(words.split())


# English, German, Polish, French, Spanish, Italian, Portuguese and Dutch, without accents.
DATE = _vocabulary("date dates datetime datum handelstag data fecha")
ADJUSTED = _vocabulary(
    "adj adjusted adjclose bereinigt bereinigter angepasster skorygowane skorygowany ajuste "
    "ajustee ajus ajustado aggiustata rettificata aangepast aangepaste"
)
CLOSE = _vocabulary(
    "close closing adjclose schluss schlusskurs zamkniecie zamkniecia cloture fermeture cierre "
    "chiusura fechamento fecho slot slotkoers sluiting"
)
PRICE = _vocabulary(
    "price last kurs zuletzt letzter cena ostatnio cours prix dernier precio ultimo prezzo "
    "preco cotacao koers laatste"
)
FILLER = _vocabulary("de di du in trade trading observation px usd eur gbp chf pln brl")
TICKER = _vocabulary(
    "ticker tickers tic symbol symbole simbolo symbool name stock asset security instrument "
    "company fund code isin wkn permno walor nazwa nom nombre nome naam"
)
#: yfinance writes two more rows of headings under the first.
EXTRA_HEADING_ROWS = 2


class Column(NamedTuple):
    place: int
    headings: list[str]
    cells: list[Cell]

    @property
    def label(self) -> str:
        return " ".join(self.headings) or f"column {self.place + 1}"


def _words(heading: str) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return set(re.findall(r"[^\W\d_]+|%", folded(spaced))) - FILLER


def _names_date(heading: str) -> bool:
    words = _words(heading.partition("(")[0]) - {"time"}
    return bool(words) and words <= DATE


def _preference(heading: str) -> int:
    """3 for an adjusted close, 2 for a close, 1 for a price. "Previous close" is none of them."""
    words = _words(heading)
    if not words or not words <= ADJUSTED | CLOSE | PRICE:
        return 0
    return 3 if words & ADJUSTED else 2 if words & CLOSE else 1


def _same(heading: str, asked: str) -> bool:
    return folded(heading).split() == folded(asked).split()


def _only_text(cells: list[str]) -> bool:
    return not any(
        as_written(cell) or any(as_number(cell, mark) for mark in NUMBER) for cell in cells
    )


def _is_footer(cells: list[str]) -> bool:
    return not any(map(as_written, cells))


def read_price_table(path: Path, asked: str | None) -> Table:
    """Take the surest header first, so that a title which mentions a price is passed over."""

    def names_price(cells: list[str]) -> bool:
        return any(_preference(cell) or (asked and _same(cell, asked)) for cell in cells)

    def names_both(cells: list[str]) -> bool:
        return any(map(_names_date, cells)) and names_price(cells)

    def names_either(cells: list[str]) -> bool:
        row_of_tickers = cells[0] == "Ticker" and all(cells) and len(cells) > 2
        return any(map(_names_date, cells)) or names_price(cells) or row_of_tickers

    def read(test: RowTest) -> Table:
        return read_table(
            path,
            is_header=lambda cells: len(cells) > 1 and test(cells) and _only_text(cells),
            wanted="names for a date and a price, such as Date,Close",
            is_footer=_is_footer,
        )

    for test in (names_both, names_either):
        with contextlib.suppress(NoHeaderError):
            return read(test)
    return read(lambda cells: sum(map(bool, cells)) > 1)


def columns_of(table: Table) -> list[Column]:
    headings: list[Row] = [table.header]
    for row in table.rows[:EXTRA_HEADING_ROWS]:
        if not _only_text(row.cells):
            break
        headings.append(row)
    rows = table.rows[len(headings) - 1 :]
    if not rows:
        found = f"; line {table.footer[0].line} has none" if table.footer else ""
        raise ValueError(f"no row under the header has a date like 2024-01-31{found}.")
    return [
        Column(
            place,
            [row.cells[place] for row in headings if row.cells[place]],
            [Cell(row.line, row.cells[place]) for row in rows],
        )
        for place in range(len(table.header.cells))
    ]


def price_column(columns: list[Column], asked: str | None) -> Column:
    candidates = [column for column in columns if not any(map(_names_date, column.headings))]
    listed = _listed(columns)
    if asked is None:
        named = [column for column in candidates if any(map(_preference, column.headings))]
        if not named:
            raise ValueError(f"no heading names a closing price. Pass column= one of {listed}.")
    else:
        named = [
            column
            for column in candidates
            if any(_same(name, asked) for name in [column.label, *column.headings])
        ]
        if not named:
            raise ValueError(f"there is no column of prices {asked!r}. The columns are {listed}.")

    def rank(column: Column) -> tuple[bool, int]:
        filled = not all(is_missing(cell.text) for cell in column.cells)
        return filled, max(map(_preference, column.headings), default=0)

    top = max(map(rank, named))
    best = [column for column in named if rank(column) == top]
    if len({column.label for column in best}) < len(best):
        raise ValueError(f"several columns are headed {best[0].label!r}. Rename or delete some.")
    if len(best) > 1:
        raise ValueError(
            f"there are several series of prices. Pass column= one of {_listed(best)}."
        )
    return best[0]


def date_column(columns: list[Column], price: Column) -> Column:
    """The column named as a date, or else filled with dates, that is nearest before the prices."""
    named = [column for column in columns if any(map(_names_date, column.headings))]
    dated = named or [
        column
        for column in columns
        # Without a heading to say so, a serial number cannot be told from a price.
        if (first := as_written(column.cells[0].text)) and first.kind != "serial number"
    ]
    if not dated:
        raise ValueError(f"none of {_listed(columns)} holds dates. Head that column 'Date'.")
    return min(dated, key=lambda each: (each.place > price.place, abs(each.place - price.place)))


def refuse_several_tickers(columns: list[Column]) -> None:
    for column in columns:
        words = _words(column.label)
        names = sorted({cell.text for cell in column.cells} - {""}) if words & TICKER else []
        if len(names) > 1 and words <= TICKER:
            raise ValueError(
                f"the column {column.label!r} names {len(names)} different series, among them "
                f"{names[0]!r} and {names[1]!r}. Save a file with the rows of just one."
            )


def _listed(columns: list[Column]) -> str:
    return ", ".join(repr(column.label) for column in columns)
