"""A user's entities, anchors and relations."""

from datetime import datetime, timedelta
from typing import Any

from msgspec import field

from memory.records import Record
from mnemoray.wire.memories import Status

STALE_AFTER, ARCHIVED_AFTER = timedelta(days=7), timedelta(days=30)
FRESH_WEIGHT, STALE_WEIGHT, LEAST_WEIGHT = 0.98, 0.85, 0.6


class StoredEntity(Record, frozen=True, kw_only=True, tag="entity"):
    """Everything but `key` and `state_hash` is masked."""

    type: str = field(name="entity_type")  # `type` is where a record's tag is stored.
    key: str
    """Its id in the business system."""
    aliases: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    contents: tuple[str, ...] = ()
    summary: dict[str, Any]
    partial: bool = False
    state_hash: str
    status: str | None = None
    domain: str
    updated_at: datetime
    origin: str | None = None
    """The captured row that last set it."""


class Anchor(Record, frozen=True, kw_only=True, tag="anchor"):
    """A thing that was spoken of, so that "that report" can mean it later."""

    phrase: str
    concepts: tuple[str, ...]
    """The sorts of thing that it is."""
    entity_id: str | None = None
    statement_id: str | None = None
    """None when the message was not kept, as a question is not."""
    about: tuple[datetime, datetime] | None = None
    message_ids: tuple[str, ...] = ()
    domain: str
    status: Status = "active"
    said_at: datetime
    mentioned_at: datetime
    expires_at: datetime

    def task(self) -> tuple[str, datetime] | None:
        return ("archive anchor", self.expires_at) if self.status == "active" else None

    def cites(self) -> set[str]:
        return set(filter(None, (self.entity_id, self.statement_id)))

    def is_memory(self) -> bool:
        return True

    def lapsed(self, now: datetime) -> bool:
        return self.status == "active" and self.expires_at <= now

    def weight(self, now: datetime) -> float:
        """Full for a week after its last mention; then lower, and falling."""
        staleness = (now - self.mentioned_at - STALE_AFTER) / (ARCHIVED_AFTER - STALE_AFTER)
        if staleness <= 0:
            return FRESH_WEIGHT
        return max(LEAST_WEIGHT, STALE_WEIGHT - staleness * (STALE_WEIGHT - LEAST_WEIGHT))


class StoredRelation(Record, frozen=True, kw_only=True, tag="relation"):
    """`to` is the `role` of `of`. Each is a fact's `subject_id`, or `user`."""

    of: str
    role: str
    to: str
