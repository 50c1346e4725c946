"""Puts an intent's weekly patterns into words, and into recurrence rules."""

import re
from collections.abc import Sequence
from statistics import median_low

from memory.behaviour.patterns import DAY_MIN, Pattern
from memory.language.lexicon import HAN, word_lists

DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_ONE_TIME_WITHIN_MIN = 30


def describe(intent: str, patterns: Sequence[Pattern], zone: str) -> tuple[str, str]:
    """Such as "gym on Wednesdays at 20:00, Asia/Tokyo", and one rule for each time of day, parted by spaces."""
    lists = word_lists(__file__)["zh" if re.search(f"[{HAN}]", intent) else "en"]
    zone = f"UTC{zone[:3]}:{zone[3:5]}" if zone[0] in "+-" else zone
    times, rules = [], []
    for group in _by_time_of_day(patterns):
        hour, minute = divmod(median_low(one % DAY_MIN for one in group), 60)
        days = sorted(one // DAY_MIN for one in group)
        names = lists["between_days"].join(lists["days"][day] for day in days)
        times.append(lists["daily" if len(days) == 7 else "time"].format(days=names, clock=f"{hour:02}:{minute:02}"))
        codes = ",".join(DAY_CODES[day] for day in days)
        rules.append(f"FREQ=WEEKLY;BYDAY={codes};BYHOUR={hour};BYMINUTE={minute};TZID={zone}")
    return lists["habit"].format(intent=intent, times=lists["between_times"].join(times), zone=zone), " ".join(rules)


def _by_time_of_day(patterns: Sequence[Pattern]) -> list[list[int]]:
    groups: list[list[int]] = []
    for minute in sorted((pattern.minute for pattern in patterns), key=lambda minute: minute % DAY_MIN):
        if not groups or minute % DAY_MIN - groups[-1][0] % DAY_MIN > _ONE_TIME_WITHIN_MIN:
            groups.append([])
        groups[-1].append(minute)
    return groups
