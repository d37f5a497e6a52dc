"""Read a number as a person types it: 0,55 or 55% or −0.013 or 1/3."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

LONGEST = 60

_NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?"
_ANSWER = re.compile(
    rf"(?:[^\W\d]*[=≈~])?(?P<top>{_NUMBER})(?:/(?P<bottom>{_NUMBER}))?"
    r"(?P<percent>%|percent|pp|(?:percentage)?points?)?\.?"
)
_SIGNS = str.maketrans("−–—‐⁄÷·", "----//.")


@dataclass(frozen=True)
class Typed:
    value: float
    #: The place of the last digit typed: 0.01 for 0.55, and 0 for a fraction.
    place: float
    percent: bool
    #: As in 1,250, where the comma may part thousands. `value` takes it for a decimal comma.
    doubtful_comma: bool


def read(text: str) -> Typed:
    """Raises ValueError, with words for the learner, if `text` is not one number."""
    if len(text) > LONGEST:
        raise ValueError(f"That is more than {LONGEST} characters. Type one number.")
    if not text.strip():
        raise ValueError("Type your answer in the box first.")
    # Closing up "1 1/2" or "1½" would make it eleven halves, and 10² is not 102.
    run_together = re.search(r"\d[.,]?\s+[.,]?\d|\d\s*[¼-¾⅐-⅞²³¹⁰-⁻]", text)
    plain = unicodedata.normalize("NFKC", text).translate(_SIGNS).casefold()
    match = _ANSWER.fullmatch("".join(plain.split()))
    if run_together or not match:
        raise ValueError("That does not read as one number. Type it like 0.55, 55% or 11/20.")
    top, bottom = (Decimal((match[part] or "1").replace(",", ".")) for part in ("top", "bottom"))
    if not bottom:
        raise ValueError("That fraction divides by zero.")
    return Typed(
        value=float(top / bottom),
        place=0 if match["bottom"] else 10.0 ** int(top.as_tuple().exponent),
        percent=bool(match["percent"]),
        doubtful_comma=bool(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", match["top"])),
    )
