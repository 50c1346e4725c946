"""Use renews a memory. The Keeper applies it, and seldom, because each change voids the user's warm context."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta

from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select

from memory.behaviour.bulk import each_user, locked
from memory.change import Cause
from memory.engine import Engine
from memory.freshness.schema import HEALTH_DUE, notices, recalls, slot_recalls
from memory.freshness.usage import WINDOW_DAYS, Use, seal_usage, summed, usage_rows
from memory.listing import Kept
from memory.policy.slots import Slot
from memory.records import Fact, Statement
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.writing.notes import NOTE_RETENTION_DAYS

RENEW_AFTER = timedelta(days=7)
"""So `expires_at` may lag this far behind. Expiry looks at the last use itself, and is exact."""


def retention(record: Kept, slots: Mapping[str, Slot]) -> timedelta:
    slot = slots.get(record.slot) if isinstance(record, Fact) else None
    return timedelta(days=slot.retention_days if slot else NOTE_RETENTION_DAYS)


def is_temporary(record: Kept) -> bool:
    """It has an end of its own, which nothing renews."""
    return record.passing if isinstance(record, Statement) else bool(record.valid_until and not record.ended_at)


def used(record: Kept, at: datetime, slots: Mapping[str, Slot]) -> Kept:
    """One that waits for confirmation has no `expires_at`, and only confirmation gives it one."""
    if record.expires_at is None or is_temporary(record):
        return replace(record, used_at=at)
    return replace(record, used_at=at, expires_at=max(record.expires_at, at + retention(record, slots)))


def apply_recalls(engine: Engine) -> None:
    each_user(engine, select(recalls.c.owner).distinct().filter_by(folded=False), _apply)
    with engine.database.transaction() as connection:
        connection.execute(slot_recalls.delete().where(slot_recalls.c.day <= engine.clock().toordinal() - WINDOW_DAYS))


def _apply(engine: Engine, user: User) -> None:
    rows, now = usage_rows(engine, user), engine.clock()
    if not rows:
        return
    usage, by_slot = summed(user, rows), Counter[tuple[str, int]]()
    with engine.users.read(user) as snapshot:
        usage = {key: Use(use.last, use.recent(now)) for key, use in usage.items() if key in snapshot.records}
        is_due = bool(_unrenewed(snapshot, usage, RENEW_AFTER))
        for memory_id, use in summed(user, (row for row in rows if not row.folded)).items():
            if fact := snapshot.facts.get(memory_id):
                by_slot.update({(fact.slot, day): count for day, count in use.by_day.items()})
    if is_due:
        slots = engine.policies.of(user.tenant).slots
        with engine.users.change(user, Cause("system", "use")) as change:
            for record in _unrenewed(change.snapshot, usage, timedelta(days=1)):
                change.put(used(record, usage[record.id].last, slots), "renewed", announce=False)
    with locked(engine, user) as connection:
        ids = {row.id for row in rows}
        if not ids <= set(connection.scalars(select(recalls.c.id).filter_by(owner=user.epoch))):
            return  # Another Keeper folded them first.
        connection.execute(recalls.delete().where(recalls.c.id == bindparam("key")), [{"key": key} for key in ids])
        connection.execute(recalls.insert().values(owner=user.epoch, folded=True, sealed=seal_usage(user, usage)))
        _add_to_slots(connection, user.tenant, by_slot)
        connection.execute(notices.delete().filter_by(owner=user.epoch, type=HEALTH_DUE))  # A stale one may be in use.


def _unrenewed(snapshot: Snapshot, usage: Mapping[str, Use], lag: timedelta) -> list[Kept]:
    return [
        record
        for memory_id, use in usage.items()
        if isinstance(record := snapshot.records.get(memory_id), Kept)
        and record.status != "archived"
        and use.last - (record.used_at or record.stored_at) >= lag
    ]


def _add_to_slots(connection: Connection, tenant: str, counts: Mapping[tuple[str, int], int]) -> None:
    for (slot, day), count in sorted(counts.items()):
        key = {"tenant": tenant, "slot": slot, "day": day}
        raised = slot_recalls.update().filter_by(**key).values(recalls=slot_recalls.c.recalls + count)
        if not connection.execute(raised).rowcount:
            connection.execute(slot_recalls.insert().values(**key, recalls=count))
