"""Which memories are in use, and which are worth putting to the person."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import get_args

from msgspec.structs import replace
from sqlalchemy import exists, select

from memory.access.caller import Caller
from memory.behaviour.bulk import each_user, locked
from memory.change import Cause
from memory.engine import Engine
from memory.freshness.cold import CONFIRMED, STALE, UNCONFIRMED
from memory.freshness.renewal import is_temporary
from memory.freshness.schema import HEALTH_DUE, notices
from memory.freshness.usage import WINDOW_DAYS, Usage, read_usage, recent_recalls
from memory.listing import Kept, present, shown
from memory.records import Fact
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.stores.schema import users
from mnemoray.wire.freshness import Digest, DigestItem, DigestReason, MemoryHealth, MemoryUse

FEWEST_RECALLS = 3
DIGEST_SIZE = 30
_MONTH = timedelta(days=31)
_WINDOW = timedelta(days=WINDOW_DAYS)
_SINCE_LAST_RUN = timedelta(hours=25)


def mark_stale(engine: Engine) -> None:
    """Opens only those who have just written, or one of whose marks may be due to change."""
    now = engine.clock()
    can_wait = exists().where(notices.c.owner == users.c.epoch, notices.c.type == HEALTH_DUE, notices.c.at > now)
    each_user(engine, select(users.c.epoch).where((users.c.active_at > now - _SINCE_LAST_RUN) | ~can_wait), _mark)


def memory_health(engine: Engine, caller: Caller, user_id: str) -> MemoryHealth:
    caller.require("read")
    user, now = engine.users.find(caller, user_id), engine.clock()
    usage = read_usage(engine, user) if user else {}
    with engine.users.read(user) as snapshot:
        kept = [record for record in _memories(snapshot) if shown(record, caller, now)]
    active = sorted((record for record in kept if record.status == "active"), key=lambda record: record.order)
    uses = [MemoryUse(id=r.id, recalls=recent_recalls(usage, r.id, now), stale=STALE in r.details) for r in active]
    return MemoryHealth(
        active=len(active),
        stale=sum(use.stale for use in uses),
        needs_confirmation=sum(UNCONFIRMED in record.details for record in active),
        archived=sum(record.status == "archived" for record in kept),
        memories=uses,
    )


def get_digest(engine: Engine, caller: Caller, user_id: str) -> Digest:
    caller.require("read")
    with engine.users.read(engine.users.find(caller, user_id)) as snapshot:
        return digest_of(snapshot, caller, engine.clock())


def digest_of(snapshot: Snapshot, caller: Caller, now: datetime) -> Digest:
    asked = [
        (reason, record)
        for record in _active(snapshot)
        if shown(record, caller, now) and (reason := _reason(record, now))
    ]
    asked.sort(key=lambda item: (get_args(DigestReason).index(item[0]), item[1].order))
    items = [DigestItem(reason=reason, memory=present(snapshot, record)) for reason, record in asked[:DIGEST_SIZE]]
    return Digest(items=items, left_out=len(asked) - len(items))


def _reason(record: Kept, now: datetime) -> DigestReason | None:
    if UNCONFIRMED in record.details:
        return "needs_confirmation"
    confirmed = _confirmed_at(record)
    if record.source == "sync" or is_temporary(record) or (confirmed and now - confirmed < _MONTH):
        return None
    if record.expires_at and record.expires_at - now < _MONTH:
        return "expiring"
    if record.source == "inferred" and not confirmed:
        return "inferred"
    if STALE in record.details:
        return "stale"
    return "new" if now - record.stored_at < _MONTH else None


def _mark(engine: Engine, user: User) -> None:
    """Whatever is stored from now on has a whole window before it, so the next look can wait that long."""
    usage, now = read_usage(engine, user), engine.clock()
    with engine.users.read(user) as snapshot:
        is_wrong = bool(_mismarked(snapshot, usage, now))
        times = (_stale_from(record, usage) for record in _active(snapshot))
        next_look = min([now + _WINDOW, *(time for time in times if time > now)])
    if is_wrong:
        _correct(engine, user, usage)
    with locked(engine, user) as connection:
        connection.execute(notices.delete().filter_by(owner=user.epoch, type=HEALTH_DUE))
        connection.execute(notices.insert().values(owner=user.epoch, type=HEALTH_DUE, at=next_look))


def _correct(engine: Engine, user: User, usage: Usage) -> None:
    with engine.users.change(user, Cause("system", "health")) as change:
        for record in _mismarked(change.snapshot, usage, change.now):
            details = dict(record.details)
            if was_fresh := details.pop(STALE, None) is None:
                details[STALE] = "true"
            change.put(replace(record, details=details), "stale" if was_fresh else "fresh", announce=False)


def _mismarked(snapshot: Snapshot, usage: Usage, now: datetime) -> list[Kept]:
    return [record for record in _active(snapshot) if (STALE in record.details) != (_stale_from(record, usage) <= now)]


def _stale_from(record: Kept, usage: Usage) -> datetime:
    """Each memory has a whole window to be recalled in, from when it was last said or confirmed."""
    said = [evidence.true_at for evidence in record.evidence] if isinstance(record, Fact) else []
    since = max(record.stored_at, _confirmed_at(record) or record.stored_at, *said)
    day = usage[record.id].day_of_last(FEWEST_RECALLS) if record.id in usage else None
    return (max(since, datetime.fromordinal(day).replace(tzinfo=UTC)) if day else since) + _WINDOW


def _confirmed_at(record: Kept) -> datetime | None:
    return datetime.fromisoformat(record.details[CONFIRMED]) if CONFIRMED in record.details else None


def _active(snapshot: Snapshot) -> Iterator[Kept]:
    return (record for record in _memories(snapshot) if record.status == "active")


def _memories(snapshot: Snapshot) -> Iterator[Kept]:
    return chain(snapshot.facts.values(), (statement for statement in snapshot.statements.values() if statement.note))
