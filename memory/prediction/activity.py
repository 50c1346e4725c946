"""A person's events, memory activity and habits, as the predictor takes them."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from heapq import nlargest

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.behaviour.events import Event, intent_digest, latest_events
from memory.behaviour.records import Habit
from memory.behaviour.wording import DAY_CODES
from memory.engine import Engine
from memory.errors import ForbiddenError
from memory.snapshot import Snapshot
from memory.stores.rows import User
from mnemoray.wire.activity import DAY_MIN, Activity, StandingHabit, Timeline

MONDAY = datetime(2001, 1, 1)  # noqa: DTZ001
_RULE = re.compile(r"BYDAY=([A-Z,]+);BYHOUR=(\d+);BYMINUTE=(\d+)")


def require_reader(caller: Caller) -> None:
    caller.require("read")
    if caller.domains is not None:
        raise ForbiddenError("Intents have no domain, so a key that is confined to some domains cannot read them.")


def local_min(time: datetime) -> int:
    return (time.replace(tzinfo=None) - MONDAY) // timedelta(minutes=1)


def zoned_events(
    engine: Engine, user: User, before: datetime, limit: int, since: datetime | None = None
) -> list[Event]:
    """The latest, oldest first. Those that came before the person's zone was known were filed under UTC."""
    with engine.users.read(user) as snapshot:
        zone = snapshot.profile.timezone
    events = latest_events(engine, user, before, limit, since)
    return [replace(event, zone=zone) if event.zone == "UTC" else event for event in events]


def activity_of(
    engine: Engine, user: User, events: Sequence[Event], until: datetime
) -> tuple[Activity, dict[str, str]]:
    """Also gives the intent that each keyed hash stands for. `events` is not empty."""
    digests = {intent: intent_digest(engine, user.tenant, intent) for intent in {event.intent for event in events}}
    timeline = Timeline(
        [event.at.timestamp() for event in events],
        [local_min(event.local) for event in events],
        [digests[event.intent] for event in events],
    )
    with engine.users.read(user) as snapshot:
        memories = _memories(snapshot, until, events[-1].local.tzinfo, len(events))
        activity = Activity(timeline, memories, list(_habits(snapshot)))
    return activity, {digest: intent for intent, digest in digests.items()}


def _memories(snapshot: Snapshot, until: datetime, zone: tzinfo | None, events: int) -> Timeline:
    """When, and in which domain; never what."""
    said = (
        (statement.said_at, statement.domain)
        for statement in snapshot.statements.values()
        if statement.source == "conversation" and statement.said_at < until
    )
    latest = nlargest(events + 100, said)[::-1]
    return Timeline(
        [at.timestamp() for at, _ in latest],
        [local_min(at.astimezone(zone)) for at, _ in latest],
        [domain for _, domain in latest],
    )


def _habits(snapshot: Snapshot) -> Iterator[StandingHabit]:
    for habit in snapshot.of(Habit).values():
        if (fact := snapshot.facts.get(habit.fact_id)) and fact.status == "active":
            minutes = tuple(
                DAY_CODES.index(day) * DAY_MIN + int(hour) * 60 + int(minute)
                for days, hour, minute in _RULE.findall(snapshot.statement_of(fact).details.get("recurs", ""))
                for day in days.split(",")
            )
            yield StandingHabit(habit.digest, minutes, fact.stored_at.timestamp())
