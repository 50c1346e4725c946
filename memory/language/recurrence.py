"""Reads a recurring time, such as "every Wednesday at 8pm" or 每周三晚上八点."""

import re
from zoneinfo import ZoneInfo

from memory.language.lexicon import END, any_of, fold, meanings, word_lists
from memory.language.time_words import CHINESE_NUMBER, CHINESE_WEEK, MONTHS, NUMBER, WEEKDAY, WEEKDAYS, number

REACH = 80

_WORDS = word_lists(__file__)
_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_FREQUENCIES, _DAY_SETS, _PARTS = (meanings(_WORDS[name]) for name in ("frequencies", "day_sets", "parts"))
_NAME = any_of((word for word in WEEKDAYS if word.isascii() and word.isalpha()), whole=False)
_ZH_DAY = r"[一二三四五六日天1-7](?![次个点天遍回小节:]|(?<=\d)\d)"
_RECURS = re.compile(
    # Not a count ("5 working days", 三个工作日), nor the 天天 of 今天天气.
    rf"(?<!\d )(?<![\d个一二两三五七十今明昨]){any_of([*_FREQUENCIES, *_DAY_SETS])}(?<!天天(?=气))"
    rf"|{any_of(_WORDS['every'])} (?:other |second )?{WEEKDAY}"
    rf"|\b{_NAME}(?<=day)(?:s| (?:morning|afternoon|evening|night)s){END}"
    rf"|每?逢{CHINESE_WEEK}|每个{CHINESE_WEEK}"
)
_SENTENCE_END = re.compile(r"(?<!\.m)\. |[。!?;\n]")
_CLAUSE_END = re.compile(rf"{_SENTENCE_END.pattern}|(?<!day)(?<![\dm点半]),| but ")
_HABIT = re.compile(any_of(_WORDS["habits"]))
_DAY_LIST = re.compile(
    rf"\b{_NAME}s?(?:(?:, and |, | and | & |/| or | to | through | thru | ?- ?){_NAME}s?){{0,6}}{END}"
    rf"|{CHINESE_WEEK}{_ZH_DAY}(?:[、,和与及跟到至~-]?{CHINESE_WEEK}?{_ZH_DAY}){{0,6}}"
)
_ONE_OFF = re.compile(r"(?:last |next |this |[上下这本]个?)$")
_DAY_OR_RANGE = re.compile(rf"(?P<range> to | through | thru |[到至~-])|{_NAME}|{_ZH_DAY}")
_DAY_SET = re.compile(any_of(_DAY_SETS))
_ALTERNATE = re.compile(any_of(_WORDS["alternate"]))
_PART = re.compile(any_of(_PARTS))
_MONTH = re.compile(rf"(?:in|on|of|\d|th) ({any_of(MONTHS)})|({CHINESE_NUMBER})月")
_MONTH_DAY = re.compile(rf"\b(\d\d?)(?:st|nd|rd|th){END}|({CHINESE_NUMBER})[号日]")
_CLOCKS = [
    re.compile(r"(?<![\d:.])(?P<hour>\d\d?)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half_day>[ap])\.?m(?![a-z])"),
    re.compile(r"(?<![\d:.])(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?!\d)"),
    re.compile(
        # 一点 is also "a little", unless a part of the day comes before it.
        rf"(?<![\d十])(?!(?<![午晨上夜里天])一点|几)(?P<hour>{CHINESE_NUMBER}) ?[点时]"
        rf"(?:(?P<half>半)|(?P<quarters>[一三])刻|(?P<minute>{CHINESE_NUMBER})(?:分|(?<=[\d十])))?"
    ),
    re.compile(rf"\b(?:at|around|after) (?P<half>half past )?(?!an? |first|second)(?P<hour>{NUMBER}){END}(?![%.]\d)"),
]


def find_recurrence(text: str, zone: ZoneInfo) -> str | None:
    """Such as `FREQ=WEEKLY;BYDAY=WE;BYHOUR=20;BYMINUTE=0;TZID=Asia/Shanghai`.

    A part of the day with no clock time gives BYHOUR, from recurrence.yaml, and no BYMINUTE.
    """
    folded = fold(text)
    found = _RECURS.search(folded) or _habitual_day(folded)
    if not found:
        return None
    before = _CLAUSE_END.split(folded[max(0, found.start() - REACH) : found.start()])[-1]
    sentence = before + _SENTENCE_END.split(folded[found.start() : found.end() + REACH])[0]
    frequency = _FREQUENCIES.get(found[0], "WEEKLY")
    weekdays = _weekdays(sentence) if frequency in ("DAILY", "WEEKLY") else None
    fields = {
        "FREQ": "WEEKLY" if weekdays else frequency,
        "INTERVAL": 2 if _ALTERNATE.search(sentence) else None,
        "BYDAY": weekdays,
        "BYMONTH": _month(sentence) if frequency == "YEARLY" else None,
        "BYMONTHDAY": _month_day(sentence) if frequency in ("MONTHLY", "YEARLY") else None,
        **_time(sentence),
        "TZID": zone.key,
    }
    return ";".join(f"{name}={value}" for name, value in fields.items() if value is not None)


def _habitual_day(folded: str) -> re.Match[str] | None:
    habit = _HABIT.search(folded)
    day = habit and _DAY_LIST.search(folded, max(0, habit.start() - 30), habit.end() + 40)
    return day if day and _weekdays(folded[max(0, day.start() - 5) : day.end()]) else None


def _weekdays(words: str) -> str | None:
    if day_set := _DAY_SET.search(words):
        return _DAY_SETS[day_set[0]]
    chosen: list[int] = []
    for listed in _DAY_LIST.finditer(words):
        # "sat", "sun" and "wed" are also words.
        is_word = listed[0].rstrip("s") in ("sat", "sun", "wed") and not words[: listed.start()].endswith("every ")
        if is_word or _ONE_OFF.search(words, 0, listed.start()):
            continue
        in_range = False
        for part in _DAY_OR_RANGE.finditer(listed[0]):
            if not part["range"]:
                day = WEEKDAYS[part[0]]
                chosen += [(chosen[-1] + step) % 7 for step in range((day - chosen[-1]) % 7)] if in_range else []
                chosen.append(day)
            in_range = bool(part["range"] and chosen)
    return ",".join(_CODES[day] for day in sorted(set(chosen))) or None


def _month(words: str) -> int | None:
    found = _MONTH.search(words)
    month = (MONTHS[found[1]] if found[1] else number(found[2])) if found else 0
    return month if 1 <= month <= 12 else None


def _month_day(words: str) -> int | None:
    found = _MONTH_DAY.search(words)
    day = number(found[1] or found[2]) if found else 0
    return day if 1 <= day <= 31 else None


def _time(words: str) -> dict[str, int | None]:
    part = _PART.search(words)
    usual_hour = int(_PARTS[part[0]]) if part else None
    clock = next(filter(None, (pattern.search(words) for pattern in _CLOCKS)), None)
    if not clock:
        return {"BYHOUR": usual_hour}
    said = clock.groupdict()
    hour = number(said["hour"])
    minute = 30 if said.get("half") else number(said.get("minute") or "0") + 15 * number(said.get("quarters") or "0")
    if hour > 24 or minute > 59:
        return {"BYHOUR": usual_hour}
    if half_day := said.get("half_day"):
        hour = hour % 12 + (12 if half_day == "p" else 0)
    elif usual_hour is not None and hour <= 12:
        # Of 8:00 and 20:00, the one nearer to the part of the day that was named.
        hour = min(hour % 12, hour % 12 + 12, key=lambda h: min((h - usual_hour) % 24, (usual_hour - h) % 24))
    return {"BYHOUR": hour % 24, "BYMINUTE": minute}
