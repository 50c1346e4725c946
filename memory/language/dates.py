"""Reads the first date expression of a text, from when and where it was said."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from memory.language.lexicon import END, any_of, fold, meanings, word_lists
from memory.language.periods import Period, days, months, occurrence, shifted
from memory.language.time_words import CHINESE_NUMBER, CHINESE_WEEK, MONTHS, NUMBER, WEEKDAY, WEEKDAYS, number

MAX_TRIES = 20

_WORDS = word_lists(__file__)
_DAYS, _YEARS, _SHIFTS, _SEASONS = (
    {word: int(value) for word, value in meanings(_WORDS[name]).items()}
    for name in ("days", "years", "shifts", "seasons")
)
_UNITS = meanings(_WORDS["units"])
_FUTURE = re.compile(any_of(_WORDS["future"]))
_BACK = re.compile(any_of(_WORDS["back"]) + "(?![天然气])")
_NOT_A_DATE = re.compile(rf"{any_of(_WORDS['not_dates'])}[ 的#:]{{0,2}}$")

# A number that is not part of a code, an amount or a longer number.
_OPEN, _CLOSE = r"(?<![a-z0-9#$€£¥*_/.-])", r"(?![a-z0-9%_]|[-/.,:]\d)"
_PREPOSITION = rf"(?P<preposition>{any_of(_WORDS['prepositions'])})[ -]"
_SHIFT = rf"(?<!the )(?<!my )(?P<shift>{any_of(filter(str.isascii, _SHIFTS))}) "
_UNIT = rf"(?P<unit>{any_of(filter(str.isascii, _UNITS))})"
_MONTH = rf"(?P<month>{any_of(MONTHS)})"
_DAY = r"(?P<day>[0-3]?\d)(?P<ordinal>st|nd|rd|th)?"
_FULL_YEAR = rf"(?:19|20)\d\d{_CLOSE}(?! {any_of(_WORDS['not_years'])})"
_YEAR = rf"(?:\.?,? ?(?:of )?(?P<year>{_FULL_YEAR}|{any_of(filter(str.isascii, _YEARS))}))"
_SEASON = rf"(?P<season>{any_of(filter(str.isascii, _SEASONS))})"
_ZH_YEAR = (
    rf"(?P<year>{any_of(word for word in _YEARS if not word.isascii())}"
    r"|(?<!\d)(?:(?:19|20)\d\d|[一二][九〇零][〇零一二三四五六七八九]{2}|\d\d(?=年\d\d?月)) ?年)"
)
_ZH_SHIFT = r"(?P<shift>上上|下下|[上下这本])一?个?"
_ZH_DAY = rf"(?: ?(?P<day>{CHINESE_NUMBER}) ?[日号](?![线楼]))"
_ZH_MONTH = rf"(?<![\d十])(?P<month>{CHINESE_NUMBER}) ?月(?!天(?!气))份?"


@dataclass(frozen=True)
class _Said:
    """One match, with when and where it was said."""

    parts: dict[str, str | None]
    today: date
    zone: str
    ahead: bool

    def __getitem__(self, name: str) -> str:
        return self.parts.get(name) or ""

    @property
    def shift(self) -> int | None:
        return _SHIFTS.get(self["shift"])

    def in_year(self, period: Callable[[int], Period]) -> Period:
        if year := self["year"]:
            if year in _YEARS:
                return period(self.today.year + _YEARS[year])
            written = number(year.rstrip(" 年"))
            return period(written if written > 99 else self.today.year + 10 - (self.today.year + 10 - written) % 100)
        return occurrence(lambda index: period(self.today.year + index), self.today, self.shift, self.ahead)


def _calendar_date(said: _Said) -> Period | None:
    if not said["month"]:
        return said.in_year(lambda year: months(year, 1, 12))
    month = MONTHS.get(said["month"]) or number(said["month"])
    if not 1 <= month <= 12:
        return None
    if said["day"]:
        return said.in_year(lambda year: days(date(year, month, number(said["day"]))))
    return said.in_year(lambda year: months(year, month))


def _english_date(said: _Said) -> Period | None:
    """Some months are also verbs or names, and need more than a number or any preposition beside them."""
    if said["month"] in _WORDS["names"] and not (said["year"] or said["ordinal"]):
        if said["preposition"] in _WORDS["name_prepositions"] and not said["day"]:
            return None
        if said["month"] in ("may", "march") and said["word"] and (said["shift"] == "this" or said["day"]):
            is_dated = said["preposition"] or said["word"] in _WORDS["after_dates"]
            return _calendar_date(said) if is_dated else None
    return _calendar_date(said)


def _numeric_date(said: _Said) -> Period | None:
    day, month = int(said["first"]), int(said["second"])
    is_ambiguous = day != month and max(day, month) <= 12
    if is_ambiguous and said.zone in ("UTC", "Etc/UTC"):
        return None
    if month > 12 or (is_ambiguous and said.zone.startswith(tuple(_WORDS["month_first_zones"]))):
        day, month = month, day
    return days(date(int(said["year"]), month, day))


def _season(said: _Said) -> Period:
    month = _SEASONS[said["season"]]
    if said.zone.startswith(tuple(_WORDS["southern_zones"])):
        month = (month + 5) % 12 + 1
    if month == 12 and said["year"] == "今年" and said.today.month <= 2:
        return months(said.today.year - 1, month, 3)
    return said.in_year(lambda year: months(year, month, 3))


def _named_day(said: _Said) -> Period:
    return shifted(said.today, "day", _DAYS[said["name"]])


def _shifted_unit(said: _Said) -> Period:
    if said["shift"].endswith("coming") and said["unit"] == "weekend":
        return _weekend(said)
    period = shifted(said.today, _UNITS.get(said["unit"], "weekend"), said.shift or 0)
    if said["weekday"]:
        return days(period[0] + timedelta(WEEKDAYS[said["weekday"]]))
    return days(period[0].replace(day=number(said["day"]))) if said["day"] else period


def _weekend(said: _Said) -> Period:
    return occurrence(lambda index: shifted(said.today, "weekend", index), said.today, said.shift, said.ahead)


def _weekday(said: _Said) -> Period:
    this_week = said.today + timedelta(WEEKDAYS[said["weekday"]] - said.today.weekday())
    return occurrence(lambda index: days(this_week + timedelta(7 * index)), said.today, said.shift, said.ahead)


def _distance(said: _Said) -> Period:
    unit, sign = _UNITS[said["unit"]], -1 if said["ago"] else 1
    count = number(said["count"]) if said["count"] else 0
    if (said["half"] or said["and_half"]) and unit in ("year", "month"):
        unit, count = ("month", count * 12 + 6) if unit == "year" else ("week", count * 4 + 2)
    return shifted(said.today, unit, sign * count)


def _recent(said: _Said) -> Period:
    length = {"day": 1, "week": 7, "weekend": 7, "month": 30, "year": 365}[_UNITS[said["unit"]]]
    length *= number(said["count"] or "1")
    return days(said.today - timedelta(length), length + 1)


_NEXT_WORD = r"(?!'s)(?=(?: (?P<word>[a-z]+))?)"
_ZH_UNIT = r" ?个?(?P<half>半)?个?多?(?P<unit>天|周|星期|礼拜|(?<=[个半多])月|年)(?P<and_half>半)?(?:多|左右)?"
_Form = tuple[str, Callable[[_Said], Period | None]]
_ANY_LANGUAGE: list[_Form] = [
    (rf"(?P<name>{any_of(_DAYS)})", _named_day),
    (rf"{_OPEN}(?P<year>(?:19|20)\d\d)([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?:(?=t\d)|{_CLOSE})", _calendar_date),
    (rf"{_OPEN}(?P<first>\d\d?)([-/.])(?P<second>\d\d?)\2(?P<year>{_FULL_YEAR})", _numeric_date),
]
_ENGLISH: list[_Form] = [
    (rf"(?:{_PREPOSITION})?(?:the )?{_OPEN}{_DAY}(?: of |[ -])?{_MONTH}-?{_YEAR}?{_NEXT_WORD}", _english_date),
    (rf"(?:{_PREPOSITION})?{_MONTH}\.? (?:the )?{_DAY}{_CLOSE}{_YEAR}?{_NEXT_WORD}", _english_date),
    (rf"{_MONTH}{_YEAR}", _english_date),
    (rf"(?:{_PREPOSITION}|{_SHIFT}){_MONTH}{_YEAR}?{_NEXT_WORD}", _english_date),
    (rf"(?:{_SHIFT}|(?:in|during|over|since) the ){_SEASON}{_YEAR}?", _season),
    (rf"{_SEASON}{_YEAR}", _season),
    (rf"{_PREPOSITION}(?P<year>{_FULL_YEAR})(?<!on \d{{4}})", _calendar_date),
    (rf"(?P<year>{any_of(filter(str.isascii, _YEARS))})(?<!the last year)(?<!my last year)", _calendar_date),
    (rf"{_SHIFT}(?P<unit>weekend|week|month){END}", _shifted_unit),
    (rf"{_SHIFT}(?P<unit>week),? (?:on )?(?P<weekday>{WEEKDAY})", _shifted_unit),
    (rf"(?:on )?(?P<weekday>{WEEKDAY}),? (?:of )?{_SHIFT}(?P<unit>week){END}", _shifted_unit),
    (
        rf"(?:{_SHIFT}|{_PREPOSITION})(?!(?:sun|sat) [a-z])(?P<weekday>{WEEKDAY})"
        rf"(?!,? (?:the )?(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?{_MONTH}|,? (?:of )?(?:last|this|next) week)",
        _weekday,
    ),
    (
        rf"(?:(?P<half>half an?)|{_OPEN}(?P<count>{NUMBER})) ?{_UNIT}(?P<and_half> and a half)? "
        rf"(?:(?P<ago>ago|back)|from (?:now|today)){END}",
        _distance,
    ),
    (rf"(?:the )?{_OPEN}{_DAY} of {_SHIFT}(?P<unit>month){END}", _shifted_unit),
    (r"\b(?:over|at|during) the weekend\b", _weekend),
    (rf"\bin (?P<count>{NUMBER}) {_UNIT}(?! ago)(?P<needs_future>)", _distance),
    (rf"\b(?:the (?:past|last)|past) (?:(?P<count>{NUMBER}) )?{_UNIT}(?! of)", _recent),
]
_CHINESE: list[_Form] = [
    (rf"(?:{_ZH_YEAR}的? ?)?{_ZH_MONTH}{_ZH_DAY}?", _calendar_date),
    (rf"{_ZH_YEAR}的?(?P<season>[春夏秋冬][天季]?)(?!节)", _season),
    (_ZH_YEAR, _calendar_date),
    (rf"{_ZH_SHIFT}(?P<unit>月){_ZH_DAY}?", _shifted_unit),
    (
        rf"{_ZH_SHIFT}(?P<unit>周末|{CHINESE_WEEK})(?:(?<!末)的?{CHINESE_WEEK}?(?P<weekday>[一二三四五六日天1-7])(?![直起共次个些般定天气\d]))?",
        _shifted_unit,
    ),
    (rf"(?<![\d一二两三四五六七八九十几每个]){CHINESE_WEEK}(?P<weekday>[一二三四五六日天])(?![次到至])", _weekday),
    (rf"(?<![\d.])(?:(?P<count>{CHINESE_NUMBER})|(?=半)){_ZH_UNIT}[之以]?(?:(?P<ago>前)|后)", _distance),
    (rf"(?:最近|过去|近)的?(?P<count>{CHINESE_NUMBER}){_ZH_UNIT}", _recent),
    (r"前(?P<count>[几两])个?(?P<unit>[天周月年])", _recent),
]


def _compiled(forms: list[_Form]) -> list[tuple[re.Pattern[str], Callable[[_Said], Period | None]]]:
    return [(re.compile(pattern), read) for pattern, read in forms]


_FORMS, _CHINESE_FORMS = _compiled(_ANY_LANGUAGE + _ENGLISH), _compiled(_CHINESE)


def find_period(text: str, now: datetime, zone: ZoneInfo) -> tuple[datetime, datetime] | None:
    """A half-open range in UTC at the expression's own grain: a day, week, month, season or year."""
    folded = fold(text)
    forms = _FORMS if folded.isascii() else _FORMS + _CHINESE_FORMS
    found = [(match, read) for form, read in forms for match in islice(form.finditer(folded), MAX_TRIES)]
    if not found:
        return None
    today, ahead = now.astimezone(zone).date(), bool(_FUTURE.search(folded))
    impossible_until = 0
    for match, read in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() < impossible_until or _is_part_of_another_word(match):
            continue
        if "needs_future" in match.re.groupindex and not ahead:
            continue
        try:
            if _NOT_A_DATE.search(folded, max(0, match.start() - 12), match.start()):
                impossible_until = match.end()
            elif period := read(_Said(match.groupdict(), today, zone.key, ahead)):
                start, end = (datetime.combine(day, time(), zone).astimezone(UTC) for day in period)
                return start, end
        except (ValueError, OverflowError, IndexError):  # 30 February, or beyond the calendar
            impossible_until = match.end()
    return None


def refers_back(text: str) -> bool:
    """Whether the text leans on a day that was named earlier."""
    return bool(_BACK.search(fold(text)))


def _is_part_of_another_word(match: re.Match[str]) -> bool:
    before = match.string[match.start() - 1 : match.start()]
    return bool(before) and before in _WORDS["not_after"].get(match[0][0], "") and match[0][1:2] != "个"
