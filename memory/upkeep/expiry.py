"""What happens to a memory whose retention has run out."""

from collections.abc import Mapping, Sequence

from memory.change import Cause, Change
from memory.engine import Engine
from memory.freshness.renewal import used
from memory.freshness.usage import read_usage
from memory.listing import Kept
from memory.policy.slots import Slot
from memory.records import Fact, Statement
from memory.stores.rows import User
from memory.writing.forgetting import discard_statement


def expire(engine: Engine, user: User, record_ids: Sequence[str]) -> None:
    """A use that the record does not show yet still saves it."""
    slots, usage = engine.policies.of(user.tenant).slots, read_usage(engine, user)
    with engine.users.change(user, Cause("system", "retention")) as change:
        for record in map(change.snapshot.records.get, record_ids):
            if not isinstance(record, Kept) or not _is_over(record, change):
                continue
            if record.id in usage and not _is_over(renewed := used(record, usage[record.id].last, slots), change):
                change.put(renewed, "renewed", announce=False)
            else:
                _end(change, record, slots)


def drop_expired(engine: Engine, user: User, record_ids: Sequence[str]) -> None:
    """For records that have no cold tier."""
    with engine.users.change(user, Cause("system", "retention")) as change:
        for record in filter(None, map(change.snapshot.records.get, record_ids)):
            change.remove(record, "expired")


def _is_over(record: Kept, change: Change) -> bool:
    return record.status != "archived" and record.expires_at is not None and record.expires_at <= change.now


def _end(change: Change, record: Kept, slots: Mapping[str, Slot]) -> None:
    """What was only passing is deleted. What a person's safety may rest on is marked; the rest is archived."""
    slot = slots.get(record.slot, Slot()) if isinstance(record, Fact) and record.status == "active" else Slot()
    if isinstance(record, Statement) and record.passing:
        discard_statement(change, record, slots, "expired")
    elif record.source == slot.owner == "sync":  # Its owner sends only changes, so it would never come back.
        change.update(record, "renewed", expires_at=None)
    elif slot.confirm:
        change.update(record, "expired", expires_at=None, details=record.details | {"needs_confirmation": "true"})
    else:
        change.update(record, "expired", status="archived")
