"""Read due dates and timestamps as they were meant, or refuse them."""

import re
import warnings
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser
from nbgrader.utils import parse_utc

from linklab.grading.folders import TIMESTAMP
from linklab.grading.submitted import Held

_EXAMPLE = "such as '2027-03-01 17:00 America/New_York' or '2027-03-01 17:00 -05:00'"
_MOMENT = re.compile(
    r"(?P<clock>\d{4}-\d\d?-\d\d?[ T]+\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m\b)?) *(?P<zone>\S*)", re.I
)


def parse_moment(text: str) -> datetime:
    """A date, time and zone as the naive UTC that nbgrader stores."""
    if not (found := _MOMENT.fullmatch(text.strip())):
        raise ValueError(f"Write {text!r} as a date, a time and a zone, {_EXAMPLE}.")
    clock, zone = parser.parse(found["clock"]), found["zone"]
    if not zone:
        raise ValueError(f"{text!r} has no time zone. Add one, {_EXAMPLE}.")
    if zone.upper() in ("Z", "UTC", "GMT"):
        return clock
    if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?", zone):
        sign, hours, minutes = offset.groups("00")
        moment = clock.replace(tzinfo=datetime.strptime(f"{sign}{hours:0>2}{minutes}", "%z").tzinfo)
    else:
        moment = clock.replace(tzinfo=_named_zone(zone))
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            raise ValueError(f"The clocks change at {text!r}. Give an offset, such as -05:00.")
    return moment.astimezone(UTC).replace(tzinfo=None)


def _named_zone(name: str) -> ZoneInfo:
    fault = ValueError(f"{name!r} is not a time zone's full name. Write one {_EXAMPLE}.")
    # "EST" is a fixed offset, an hour off all summer, and "CST" is several places.
    if "/" not in name:
        raise fault
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise fault from None


def refuse_misread_due_date(argv: Sequence[str]) -> None:
    """End a `nbgrader db assignment add --duedate` that would store the wrong moment."""
    words = [part for word in argv for part in word.split("=", 1)]
    if "--duedate" not in words[:-1]:
        return
    text = words[words.index("--duedate") + 1]
    try:
        meant = parse_moment(text)
        with warnings.catch_warnings(action="ignore"):
            if parse_utc(text) != meant:
                raise ValueError(f"nbgrader would misread {text!r}. Write '{meant} UTC'.")
    except ValueError as error:
        raise SystemExit(f"The due date was not set. {error} See also `linklab due`.") from None


def submission_time(folder: Path) -> datetime | None:
    """When a copy was handed in. Without a zone it is in UTC, as nbgrader has it."""
    path = folder / TIMESTAMP
    if path.is_symlink() or not path.is_file():
        return None
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(100).strip()
        zoneless = (found := _MOMENT.fullmatch(text)) and not found["zone"]
        return parse_moment(f"{text} UTC" if zoneless else text) if text else None
    except (ValueError, OverflowError) as error:
        raise Held(f"Its {TIMESTAMP} cannot be read. {error}") from None
