"""What happens to a memory whose retention has run out."""

from collections.abc import Sequence

from memory.change import Cause
from memory.engine import Engine
from memory.records import Fact, Statement
from memory.stores.rows import User
from memory.writing.forgetting import drop_statement


def expire(engine: Engine, user: User, record_ids: Sequence[str]) -> None:
    """What was only passing is deleted. What a person's safety may rest on is marked; the rest is archived."""
    slots = engine.policies.of(user.tenant).slots
    with engine.users.change(user, Cause("system", "retention")) as change:
        for record in map(change.snapshot.records.get, record_ids):
            if not isinstance(record, Fact | Statement) or not record.expires_at or record.expires_at > change.now:
                continue
            if isinstance(record, Statement) and record.passing:
                drop_statement(change, record, slots, "expired")
            elif (
                isinstance(record, Fact)
                and record.status == "active"
                and record.slot in slots
                and slots[record.slot].confirm
            ):
                change.update(
                    record, "expired", expires_at=None, details=record.details | {"needs_confirmation": "true"}
                )
            else:
                change.update(record, "expired", status="archived")
