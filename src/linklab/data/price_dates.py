"""Read a column of dates, deciding the order of day and month from the whole column."""

import re
import unicodedata
from datetime import date, timedelta
from typing import NamedTuple

# How each month's name begins in the languages of `price_columns`.
MONTHS = [
    ("jan", "ene", "gen", "sty"),
    ("feb", "fev", "lut"),
    ("mar", "maa", "mrt", "mrz"),
    ("apr", "avr", "abr", "kwi"),
    ("may", "mai", "maj", "mag", "mei"),
    ("jun", "juin", "giu", "cze"),
    ("jul", "juil", "lug", "lip"),
    ("aug", "aou", "ago", "sie"),
    ("sep", "set", "wrz"),
    ("oct", "okt", "ott", "out", "paz"),
    ("nov", "lis"),
    ("dec", "dez", "dic", "gru"),
]
SPREADSHEET_EPOCH = date(1899, 12, 30)
#: No date or price is longer, and the patterns would be slow on text that is.
LONGEST_VALUE = 60

# A time and its offset are matched and ignored: the trading date is the date as written.
_TIME = r"(?:(?:t|,? +)\d\d?:\d\d[\d:.]* ?(?:[ap]m)? ?[a-z]{0,4} ?(?:[+-][\d:]+)?)?"
_WEEKDAY = r"(?:[a-z]+\.?,? )?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_NAME = r"(?P<month>[a-z]{3,})"
SPELLINGS = [
    (kind, re.compile(pattern + _TIME))
    for kind, pattern in [
        ("year first", r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"),
        ("year first", r"(?P<year>(?:18|19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)"),
        ("either order", rf"{_WEEKDAY}(?P<day>\d\d?)[-/.] ?(?P<month>\d\d?)[-/.] ?{_YEAR}"),
        ("named month", rf"{_WEEKDAY}(?P<day>\d\d?)[-/. ]*{_NAME}[-/., ]*{_YEAR}"),
        ("named month", rf"{_WEEKDAY}{_NAME}[-/. ]+(?P<day>\d\d?)[-/, ]+{_YEAR}"),
        ("serial number", r"(?P<day>[1-6]\d{4})(?:[.,]\d+)?"),
    ]
]
# Midnight is a label for the day. Any other time may have been converted from another zone.
ZONED_TIME = re.compile(r"[ T](?!0?0:00)\d\d?:\d\d[\d:.]* ?(?:Z|UTC|GMT|[+-]\d)")


class Cell(NamedTuple):
    line: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.text[:LONGEST_VALUE]!r}"


class Written(NamedTuple):
    """A date's parts. Where `kind` is "either order", `day` is whichever came first."""

    kind: str
    day: str
    month: str = ""
    year: str = ""


def folded(text: str) -> str:
    """Lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return text.lower() if text.isascii() else re.sub("[\u0300-\u036f]", "", letters)


def as_written(text: str) -> Written | None:
    """The parts of anything shaped like a date, whether or not the calendar has that day."""
    if len(text) > LONGEST_VALUE:
        return None
    plain = folded(text)
    for kind, pattern in SPELLINGS:
        if match := pattern.fullmatch(plain):
            return Written(kind, **match.groupdict())
    return None


def read_dates(cells: list[Cell], dayfirst: bool | None) -> list[date]:
    parts = _in_one_spelling(cells)
    if parts[0].kind != "either order":
        return _complete(cells, [_date(part) for part in parts], "is not a date.")

    readings = {
        True: [_date(part) for part in parts],
        False: [_date(part._replace(day=part.month, month=part.day)) for part in parts],
    }
    chosen = _decide_order(cells, readings[True], readings[False]) if dayfirst is None else dayfirst
    hint = "" if dayfirst is None else f" with dayfirst={dayfirst}"
    dates = _complete(cells, readings[chosen], f"is not a date{hint}.")
    _refuse_year_first(cells, parts, dates)
    return dates


def _in_one_spelling(cells: list[Cell]) -> list[Written]:
    parts: list[Written] = []
    for cell in cells:
        part = as_written(cell.text)
        if part is None:
            raise ValueError(f"{cell} is not a date. Write dates like 2024-01-31.")
        parts.append(part)
        if part.kind != parts[0].kind:
            raise ValueError(
                f"{cell} is not spelled like the date on {cells[0]}. A spreadsheet that converts "
                "only some dates may have swapped day and month: use the file as downloaded."
            )
    return parts


def _date(part: Written) -> date | None:
    if part.kind == "serial number":
        return SPREADSHEET_EPOCH + timedelta(int(part.day))
    year = int(part.year)
    if len(part.year) == 2:  # Prices lie in the past.
        year += 2000 if 2000 + year <= date.today().year + 1 else 1900
    named = (number for number, names in enumerate(MONTHS, 1) if part.month.startswith(names))
    month = int(part.month) if part.month.isdigit() else next(named, 0)
    try:
        return date(year, month, int(part.day))
    except ValueError:
        return None


def _complete(cells: list[Cell], dates: list[date | None], complaint: str) -> list[date]:
    if None in dates:
        raise ValueError(f"{cells[dates.index(None)]} {complaint}")
    return [day for day in dates if day]


def _decide_order(
    cells: list[Cell], day_first: list[date | None], month_first: list[date | None]
) -> bool:
    rows = list(zip(cells, day_first, month_first, strict=True))
    needs_day = next((cell for cell, one, other in rows if one and not other), None)
    needs_month = next((cell for cell, one, other in rows if other and not one), None)
    if needs_day and needs_month:
        raise ValueError(
            f"{needs_day} has the day first, but {needs_month} has the month first. "
            "No setting of dayfirst= fits both: correct the dates that are wrong."
        )
    if needs_day or needs_month:
        return bool(needs_day)
    for cell, one, other in rows:
        if one != other:
            raise ValueError(
                f"{cell} could be {one:%d %B} or {other:%d %B}, and no other date settles it. "
                "Pass dayfirst=True if the day comes first, or dayfirst=False if the month does."
            )
    return True


def _refuse_year_first(cells: list[Cell], parts: list[Written], dates: list[date]) -> None:
    """Taken for day-month-year, a month of dates like 24-01-31 scatters over decades."""
    if any(len(part.year) != 2 or len(part.day) != 2 for part in parts):
        return
    turned = [_date(part._replace(day=part.year, year=part.day)) for part in parts]
    valid = [day for day in turned if day]
    if len(valid) == len(dates) and max(valid) - min(valid) < max(dates) - min(dates):
        raise ValueError(f"{cells[0]} may begin with the year. Write the years with four digits.")
