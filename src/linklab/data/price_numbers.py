"""Read a column of prices, deciding the decimal mark from the whole column."""

import math
import re
import unicodedata

from linklab.data.price_dates import LONGEST_VALUE, Cell

NO_PRICE = {"", "-", "--", "–", "—", ".", "null", "none", "nan", "na", "n/a", "#n/a", "n.a.", "nd"}

_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹]|zł|[A-Z]{3})"
CURRENCY = re.compile(rf"^{_CURRENCY} *| *{_CURRENCY}$")


def _number_pattern(point: str, thousands: str) -> re.Pattern[str]:
    # Groups of two before the last are India's lakhs and crores.
    gap = f"[{thousands} '’]"
    grouped = rf"[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:\d+|{grouped})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][+-]?\d+)?")


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


def is_missing(text: str) -> bool:
    return text.lower() in NO_PRICE


def as_number(text: str, decimal: str) -> float | None:
    if len(text) > LONGEST_VALUE:
        return None
    bare = CURRENCY.sub("", unicodedata.normalize("NFKC", text).replace("−", "-"))
    if not NUMBER[decimal].fullmatch(bare):
        return None
    number = float(bare.translate(TO_PYTHON[decimal]))
    return number if math.isfinite(number) else None


def read_numbers(cells: list[Cell], decimal: str | None) -> list[float]:
    readings = {mark: [as_number(cell.text, mark) for cell in cells] for mark in decimal or ".,"}
    mark = decimal or _decide_mark(cells, readings["."], readings[","])
    prices = []
    for cell, price in zip(cells, readings[mark], strict=True):
        if price is None:
            hint = f" with decimal={decimal!r}" if decimal else ""
            raise ValueError(f"{cell} is not a number{hint}. Correct it, or empty the cell.")
        if price <= 0:
            raise ValueError(
                f"{cell} is not a positive price, so it gives no return. If it stands for a "
                "missing price, empty the cell."
            )
        prices.append(price)
    return prices


def _decide_mark(cells: list[Cell], point: list[float | None], comma: list[float | None]) -> str:
    rows = list(zip(cells, point, comma, strict=True))
    needs_point = next((cell for cell, one, other in rows if other is None and one), None)
    needs_comma = next((cell for cell, one, other in rows if one is None and other), None)
    if needs_point and needs_comma:
        raise ValueError(
            f"{needs_point} has a decimal point, but {needs_comma} has a decimal comma. "
            "No setting of decimal= fits both: correct the prices that are wrong."
        )
    if needs_point or needs_comma:
        return "." if needs_point else ","
    for cell, one, other in rows:
        if one and other and one != other:
            raise ValueError(
                f"{cell} could be {one:.12g} or {other:.12g}, and no other price settles it. "
                'Pass decimal="." for the first or decimal="," for the second.'
            )
    return "."
