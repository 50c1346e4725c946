"""What a person did and when, in one sealed row for each day."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache
from itertools import islice
from zoneinfo import ZoneInfo

from msgspec import Struct
from sqlalchemy import Connection, select

from memory.access.caller import Caller
from memory.behaviour.bulk import locked
from memory.behaviour.schema import event_days
from memory.clock import in_utc
from memory.engine import Engine
from memory.errors import InvalidError
from memory.prediction.watching import watch
from memory.privacy.masking import mask
from memory.stores.rows import User
from memory.stores.schema import users
from mnemoray.wire.behaviour import AddEvents, EventPage, EventsAdded, ListEvents, NewEvent, PastEvent

RETENTION = timedelta(days=180)
"""From storage, so that an import of old events does not vanish."""
MAX_EVENTS_A_DAY = 5000


class Event(Struct, frozen=True, array_like=True, order=True):
    at: datetime
    intent: str
    zone: str
    """An IANA name, or an offset such as +0900."""
    page: str = ""

    @property
    def local(self) -> datetime:
        """On the clock of the place where it happened."""
        return self.at.astimezone(_tzinfo(self.zone))


def add_events(engine: Engine, caller: Caller, request: AddEvents) -> EventsAdded:
    caller.require("write")
    user = engine.users.ensure(caller, request.user_id)
    with engine.users.read(user) as snapshot:
        zone, moved = snapshot.zone(request.timezone), request.timezone not in (None, snapshot.profile.timezone)
    intents = {intent: mask(intent).text for intent in {new.intent for new in request.events}}
    events = [_event(engine, user, new, intents[new.intent], zone, request.timezone) for new in request.events]
    if moved:
        with engine.users.change(user, caller.cause("events")) as change:
            change.set_timezone(request.timezone)
            stored = store_events(change.connection, user, events, change.now)
    else:
        with locked(engine, user) as connection:
            if stored := store_events(connection, user, events, engine.clock()):
                connection.execute(users.update().filter_by(epoch=user.epoch).values(active_at=engine.clock()))
    return EventsAdded(stored=stored, duplicates=len(events) - stored)


def store_events(
    connection: Connection, user: User, events: Iterable[Event], now: datetime, *, capped: bool = True
) -> int:
    """Returns how many were new. The transaction must hold the user's row."""
    by_day: dict[int, list[Event]] = defaultdict(list)
    for event in events:
        by_day[event.at.toordinal()].append(event)
    query = select(event_days.c.day, event_days.c.sealed).filter_by(owner=user.epoch)
    rows = connection.execute(query.where(event_days.c.day.in_(by_day)))
    held = {day: _open(user, day, sealed) for day, sealed in rows}
    stored = 0
    for day, arrived in by_day.items():
        known = held.get(day, [])
        merged = {(event.at, event.intent, event.page): event for event in (*arrived, *known)}
        if capped and len(merged) > max(MAX_EVENTS_A_DAY, len(known)):
            raise InvalidError(f"events: a user may have {MAX_EVENTS_A_DAY:,} on one day. Send only what matters.")
        if len(merged) > len(known):
            stored += len(merged) - len(known)
            write = event_days.update().filter_by(owner=user.epoch, day=day) if known else event_days.insert()
            row = {"owner": user.epoch, "day": day, "tenant": user.tenant, "stored_at": now}
            connection.execute(write.values(**row, sealed=user.seal(sorted(merged.values()), f"events/{day}")))
    if stored:
        watch(connection, user, max(by_day[max(by_day)]).at, now)
    return stored


def read_events(engine: Engine, user: User, since: datetime | None = None) -> list[Event]:
    """Oldest first."""
    return list(_events(engine, user, since))


def latest_events(
    engine: Engine, user: User, before: datetime, limit: int, since: datetime | None = None
) -> list[Event]:
    """Oldest first. It opens only the days that it needs, from the day of `since` on."""
    query = select(event_days.c.day, event_days.c.sealed).filter_by(owner=user.epoch)
    query = query.where(event_days.c.day >= (since.toordinal() if since else 0)).order_by(event_days.c.day.desc())
    events: list[Event] = []
    last_day = before.toordinal()
    while len(events) < limit and (rows := engine.database.rows(query.where(event_days.c.day <= last_day).limit(64))):
        for day, sealed in rows:
            if len(events) < limit:
                events += (event for event in reversed(_open(user, day, sealed)) if event.at < before)
        last_day = rows[-1].day - 1
    return events[:limit][::-1]


def intent_digest(engine: Engine, tenant: str, intent: str) -> str:
    return engine.keyring.root.digest("habit", tenant, intent)


def users_with_events(engine: Engine, tenant: str | None = None) -> Iterator[User]:
    """A tenant's, or everyone's, a page at a time."""
    query = select(event_days.c.owner).distinct()
    for row in engine.database.paged(query.filter_by(tenant=tenant) if tenant else query, event_days.c.owner):
        if user := engine.users.at_epoch(row.owner):
            yield user


def list_events(engine: Engine, caller: Caller, request: ListEvents) -> EventPage:
    caller.require("read")
    caller.require_every_domain("Listing events")
    if (user := engine.users.find(caller, request.user_id)) is None:
        return EventPage(events=[])
    with engine.users.read(user) as snapshot:
        since = request.since and in_utc(request.since, snapshot.zone())
    start = int(request.cursor or 0)
    page = list(islice(_events(engine, user, since), start, start + request.limit + 1))
    return EventPage(
        events=[PastEvent(intent=e.intent, timestamp=e.at, timezone=e.zone) for e in page[: request.limit]],
        next_cursor=str(start + request.limit) if len(page) > request.limit else None,
    )


def drop_old_events(engine: Engine) -> None:
    old = event_days.c.stored_at < engine.clock() - RETENTION
    oldest = select(event_days.c.owner).where(old).order_by(event_days.c.stored_at).limit(500)
    while rows := engine.database.rows(oldest):
        with engine.database.transaction() as connection:
            connection.execute(event_days.delete().where(old, event_days.c.owner.in_({row.owner for row in rows})))


def _events(engine: Engine, user: User, since: datetime | None) -> Iterator[Event]:
    query = select(event_days.c.day, event_days.c.sealed).filter_by(owner=user.epoch)
    query = query.where(event_days.c.day >= (since.astimezone(UTC).toordinal() if since else 0))
    for day, sealed in engine.database.paged(query, event_days.c.day):
        yield from (event for event in _open(user, day, sealed) if since is None or event.at >= since)


def _event(engine: Engine, user: User, new: NewEvent, intent: str, usual: ZoneInfo, asked: str | None) -> Event:
    zone = ZoneInfo(new.timezone) if new.timezone else usual
    at, offset = in_utc(new.timestamp, zone), new.timestamp.utcoffset()
    # With no zone named, an offset that is neither UTC's nor the user's says that they were somewhere else.
    elsewhere = not (new.timezone or asked) and offset and offset != at.astimezone(zone).utcoffset()
    page = engine.keyring.root.digest("page", user.tenant, new.page)[:16] if new.page else ""
    return Event(at, intent, f"{new.timestamp:%z}" if elsewhere else zone.key, page)


def _open(user: User, day: int, sealed: bytes) -> list[Event]:
    return user.open(sealed, f"events/{day}", list[Event])


@lru_cache(1024)
def _tzinfo(zone: str) -> tzinfo | None:
    return datetime.strptime(zone, "%z").tzinfo if zone[0] in "+-" else ZoneInfo(zone)
