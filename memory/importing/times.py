"""Times as files spell them. One that can be read in two ways is refused."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Literal

from dateutil import parser

from memory.errors import InvalidError

DateOrder = Literal["dmy", "mdy"]
_UNIX = re.compile(r"(\d{9,10}(?:\.\d+)?)|(\d{12,13})(?:\.0*)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d{4}")
_RESPELT = (
    (r"(\d{4})年(\d\d?)月(\d\d?)日", r"\1-\2-\3 "),
    (r"上午\s*([\d:]+)", r"\1 AM"),
    (r"下午\s*([\d:]+)", r"\1 PM"),
    (r"(?:GMT|UTC)(?=[+-])", ""),  # dateutil would read the sign as POSIX does, the other way round.
)
_FILLERS = (datetime(2000, 1, 1), datetime(2004, 3, 2))  # noqa: DTZ001


def order_shown(values: Iterable[object]) -> DateOrder | None:
    """A file that has 25/03/2026, and nothing like 03/25/2026, puts the day first."""
    pairs = [(int(found[1]), int(found[2])) for value in values if (found := _DAY_AND_MONTH.match(str(value)))]
    day_first, month_first = (any(pair[place] > 12 for pair in pairs) for place in (0, 1))
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def read_time(value: object, order: DateOrder | None) -> datetime:
    """It has no zone if the value names none."""
    text = str(value).strip()
    if unix := _UNIX.fullmatch(text):
        return datetime.fromtimestamp(float(unix[1]) if unix[1] else int(unix[2]) / 1000, UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for pattern, respelt in _RESPELT:
        text = re.sub(pattern, respelt, text[:100])
    day_first = [False] if re.match(r"\d{4}", text) else [order == "dmy"] if order else [False, True]
    try:
        readings = [
            {parser.parse(text, default=filler, dayfirst=first, tzinfos=_zone) for filler in _FILLERS}
            for first in day_first
        ]
    except (ValueError, OverflowError):
        readings = []
    if not readings or len(readings[0]) > 1:  # The fillers show through where a part of the date is missing.
        raise InvalidError(f"the time {text!r} cannot be read. Write it as 2026-03-02T09:00:00Z.")
    if readings[0] != readings[-1]:
        raise InvalidError(f"the time {text!r} can be read in two ways. Give --date-order dmy or mdy.")
    return readings[0].pop()


def _zone(name: str | None, offset_s: int | None) -> tzinfo | None:
    if name and offset_s is None:
        raise ValueError("an abbreviation such as CST stands for several zones")
    return None if offset_s is None else timezone(timedelta(seconds=offset_s))
