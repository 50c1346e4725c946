"""Finds what a person did at the same time three days running. It goes by the wall clock, as habits do."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from statistics import median_low
from typing import NamedTuple

from memory.behaviour.events import Event
from memory.prediction.activity import MONDAY, local_min
from mnemoray.wire.activity import DAY_MIN

DAYS = 3
TOLERANCE_MIN = 30


class Routine(NamedTuple):
    expected_at: datetime
    intent: str


def coming_routines(events: Sequence[Event], now: datetime) -> list[Routine]:
    """Soonest first, in the zone of the latest event. `events` is oldest first."""
    by_intent = defaultdict(set)
    for event in events:
        by_intent[event.intent].add(local_min(event.local))
    routines = {
        Routine((MONDAY + timedelta(minutes=minute)).replace(tzinfo=events[-1].local.tzinfo).astimezone(UTC), intent)
        for intent, minutes in by_intent.items()
        for minute in _expected(sorted(minutes))
    }
    return sorted(routine for routine in routines if routine.expected_at > now)


def _expected(minutes: list[int]) -> Iterator[int]:
    def nearest(wanted: int) -> int:
        place = bisect_left(minutes, wanted)
        return min(minutes[max(0, place - 1) : place + 1], key=lambda minute: abs(minute - wanted))

    for latest in minutes:
        run = [nearest(latest - back * DAY_MIN) + (back + 1) * DAY_MIN for back in range(DAYS)]
        expected = median_low(run)
        is_done = abs(nearest(expected) - expected) <= 2 * TOLERANCE_MIN
        if max(abs(minute - expected) for minute in run) <= TOLERANCE_MIN and not is_done:
            yield expected
