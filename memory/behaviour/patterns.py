"""Finds weekly patterns in events. It goes by the wall clock, so daylight saving moves nothing."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from math import comb, exp
from statistics import fmean

from memory.behaviour.events import Event

LOOKBACK = timedelta(weeks=12)
SURE_ABOVE = 0.85
FEWEST_WEEKS = 4
TOLERANCE_MIN = 45
_STEP_MIN, DAY_MIN, _WEEK_MIN = 15, 24 * 60, 7 * 24 * 60
_WINDOW_MIN = 2 * TOLERANCE_MIN
_WINDOWS_A_WEEK = 7 * 16 * 60 / _WINDOW_MIN
"""In waking hours."""
_CHANCE_BELOW = 0.001
_HOME_FROM = timedelta(days=28)
_AWAY_WITHIN = timedelta(days=4)
_MONDAY = datetime(2001, 1, 1)  # noqa: DTZ001


@dataclass(frozen=True)
class Pattern:
    minute: int
    """Of the week, from Monday at 00:00."""
    confidence: float
    since: datetime


def home_of(events: Sequence[Event]) -> Event:
    """The latest event in the zone where most of the last four weeks were spent."""
    days = {(event.zone, event.at.date()) for event in events if events[-1].at - event.at < _HOME_FROM}
    spent = Counter(zone for zone, _ in days)
    return max(reversed(events), key=lambda event: spent[event.zone])


def find_patterns(events: Sequence[Event], now: datetime) -> dict[str, list[Pattern]]:
    """By intent. `events` is oldest first, and not empty."""
    by_intent = defaultdict(list)
    for event in events:
        by_intent[event.intent].append(event)
    calendar = _Calendar(events, home_of(events).local.tzinfo, now)
    found = {intent: sorted(_patterns(own, calendar), key=lambda p: p.minute) for intent, own in by_intent.items()}
    return {intent: patterns for intent, patterns in found.items() if patterns}


@dataclass(frozen=True)
class _Calendar:
    events: Sequence[Event]
    home: tzinfo | None
    now: datetime

    def occasions(self, minute: int, first_week: int) -> Iterator[int]:
        """The weeks in which that time has passed with the person at home."""
        for week in range(first_week, _minutes(self.now) // _WEEK_MIN + 2):
            at = (_MONDAY + timedelta(weeks=week, minutes=minute)).replace(tzinfo=self.home)
            if at + timedelta(minutes=TOLERANCE_MIN) < self.now and not self._is_away(at):
                yield week

    def _is_away(self, at: datetime) -> bool:
        place = bisect_left(self.events, at, key=lambda event: event.at)
        near = min(self.events[max(0, place - 1) : place + 1], key=lambda event: abs(event.at - at))
        shift = abs(_minutes(near.local) - _minutes(near.at.astimezone(self.home)))
        # Bare offsets an hour apart are more likely daylight saving than a journey.
        return abs(near.at - at) <= _AWAY_WITHIN and shift > (60 if near.zone[0] in "+-" else 0)


def _patterns(events: list[Event], calendar: _Calendar) -> Iterator[Pattern]:
    times = {_minutes(event.local): event.at for event in events}
    by_step = defaultdict(list)
    for time in times:
        by_step[time % _WEEK_MIN // _STEP_MIN].append(time)
    weeks = max(1.0, (calendar.now - events[0].at) / timedelta(weeks=1))

    def by_chance(minute: int) -> float:
        """That some week has the intent in this window, judging by how often it comes at other times of day."""
        others = {t // _WINDOW_MIN for t in times if (t - minute + TOLERANCE_MIN) % DAY_MIN > _WINDOW_MIN}
        return 1 - exp(-len(others) / weeks / (_WINDOWS_A_WEEK - 7))

    def around(minute: int) -> dict[int, int]:
        """By week, the time that is nearest to this minute of it."""
        steps = range((minute - TOLERANCE_MIN) // _STEP_MIN, (minute + TOLERANCE_MIN) // _STEP_MIN + 1)
        near = [t for step in steps for t in by_step.get(step % (_WEEK_MIN // _STEP_MIN), ())]
        near.sort(key=lambda time: -abs(_gap(time, minute)))
        return {round((t - minute) / _WEEK_MIN): t for t in near if abs(_gap(t, minute)) <= TOLERANCE_MIN}

    candidates = []
    for step in by_step:
        if len(hits := around(step * _STEP_MIN + _STEP_MIN // 2)) < FEWEST_WEEKS:
            continue
        middle = fmean(_gap(time, step * _STEP_MIN) for time in hits.values())
        minute = (step + round(middle / _STEP_MIN)) * _STEP_MIN % _WEEK_MIN
        if len(hits := around(minute)) < FEWEST_WEEKS:
            continue
        kept, due = len(hits), len({*hits, *calendar.occasions(minute, min(hits))})
        confidence = (kept + 0.5) / (due + 1)
        # What is done all day long falls in any window every week, and is no habit of that hour.
        if confidence > SURE_ABOVE and comb(due, kept) * by_chance(minute) ** kept * _WINDOWS_A_WEEK < _CHANCE_BELOW:
            spread = sum(abs(_gap(time, minute)) for time in hits.values())
            candidates.append((-kept, spread, minute, Pattern(minute, confidence, times[hits[min(hits)]])))
    taken: list[int] = []
    for _, _, minute, pattern in sorted(candidates, key=lambda candidate: candidate[:3]):
        if all(abs(_gap(minute, other)) > _WINDOW_MIN for other in taken):
            taken.append(minute)
            yield pattern


def _minutes(time: datetime) -> int:
    return (time.replace(tzinfo=None) - _MONDAY) // timedelta(minutes=1)


def _gap(time: int, minute: int) -> int:
    """From a minute of the week to a time, the short way round."""
    return (time - minute + _WEEK_MIN // 2) % _WEEK_MIN - _WEEK_MIN // 2
