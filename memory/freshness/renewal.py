"""Use renews a memory. The Keeper applies it, and seldom, because each change voids the user's warm context."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from msgspec.structs import replace

from memory.change import Cause
from memory.engine import Engine
from memory.freshness.usage import Usage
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


def renew(engine: Engine, user: User, usage: Usage) -> None:
    """Once one memory is due, all that were used go with it."""
    with engine.users.read(user) as snapshot:
        if not _unrenewed(snapshot, usage, RENEW_AFTER):
            return
    slots = engine.policies.of(user.tenant).slots
    with engine.users.change(user, Cause("system", "use")) as change:
        for record in _unrenewed(change.snapshot, usage, timedelta(days=1)):
            change.put(used(record, usage[record.id].last, slots), "renewed", announce=False)


def _unrenewed(snapshot: Snapshot, usage: Usage, lag: timedelta) -> list[Kept]:
    return [
        record
        for memory_id, use in usage.items()
        if isinstance(record := snapshot.records.get(memory_id), Kept)
        and record.status != "archived"
        and use.last - (record.used_at or record.stored_at) >= lag
    ]
