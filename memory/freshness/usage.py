"""When each of a user's memories was last recalled, and how often lately."""

from collections.abc import Iterable
from datetime import datetime
from itertools import accumulate

from msgspec import Struct
from sqlalchemy import select

from memory.engine import Engine
from memory.freshness.schema import recalls
from memory.stores.database import AnyRow
from memory.stores.rows import User

WINDOW_DAYS = 30


class Use(Struct, array_like=True):
    last: datetime
    by_day: dict[int, int]

    def recent(self, now: datetime) -> dict[int, int]:
        return {day: count for day, count in self.by_day.items() if day > now.toordinal() - WINDOW_DAYS}

    def day_of_last(self, count: int) -> int | None:
        """The latest day from which on there were this many recalls."""
        days = sorted(self.by_day, reverse=True)
        totals = accumulate(self.by_day[day] for day in days)
        return next((day for day, total in zip(days, totals, strict=True) if total >= count), None)


Usage = dict[str, Use]


def read_usage(engine: Engine, user: User) -> Usage:
    return summed(user, engine.database.rows(select(recalls).filter_by(owner=user.epoch)))


def summed(user: User, rows: Iterable[AnyRow]) -> Usage:
    usage: Usage = {}
    for row in rows:
        for memory_id, use in user.open(row.sealed, "recalls", Usage).items():
            total = usage.setdefault(memory_id, Use(use.last, {}))
            total.last = max(total.last, use.last)
            for day, count in use.by_day.items():
                total.by_day[day] = total.by_day.get(day, 0) + count
    return usage


def seal_usage(user: User, usage: Usage) -> bytes:
    return user.seal(usage, "recalls")


def recent_recalls(usage: Usage, memory_id: str, now: datetime) -> int:
    return sum(usage[memory_id].recent(now).values()) if memory_id in usage else 0
