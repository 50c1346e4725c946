"""Memories, and the requests that list, add and edit them."""

from datetime import datetime
from typing import Literal, Self

from pydantic import Field, model_validator

from mnemoray.wire.fields import MAX_ITEMS, Id, Ids, Request, Response, Time, Value, Words, Zone, example

MemoryKind = Literal["fact", "note", "inference", "anchor"]
Status = Literal["active", "pending", "superseded", "archived"]
Source = Literal["conversation", "form", "sync", "inferred"]
Operator = Literal["auto", "system", "admin"]


class Memory(Response):
    id: str
    kind: MemoryKind
    text: str
    subject: str = "user"
    subject_id: str | None = None
    """Tells two people of one role apart."""
    slot: str | None = None
    value: str | None = None
    evidence: tuple[int, int] | None = None
    """Where the value stands in `text`."""
    status: Status = "active"
    confidence: float = 1.0
    source: Source = "conversation"
    domain: str = "general"
    tags: list[str] = Field(default_factory=list)
    said_at: datetime
    valid_from: datetime
    valid_until: datetime | None = None
    expires_at: datetime | None = None
    message_ids: list[str] = Field(default_factory=list)
    details: dict[str, str] = Field(default_factory=dict)
    """What else is known of it, such as `recurs`, `overrides` or `review`."""


class Memories(Response):
    memories: list[Memory]


class MemoryPage(Memories):
    next_cursor: str | None = None


class ListMemories(Request):
    user_id: Id
    status: Status | Literal["all"] = "active"
    limit: int = Field(100, ge=1, le=MAX_ITEMS)
    cursor: str | None = Field(None, pattern=r"^[0-9]{1,18}$")
    reveal: bool = False
    """Show masked numbers whole. Needs the `reveal` scope."""


class NewMemory(Request):
    text: Words | None = None
    slot: Id | None = None
    value: Value | None = None
    subject: Id = "user"
    source: Literal["form", "sync"] = "form"
    domain: Id | None = None
    tags: Ids = Field(default_factory=list)
    valid_from: Time | None = None
    expires_at: Time | None = None
    """When a note is deleted, however much it is used. A fact's retention is its slot's."""

    @model_validator(mode="after")
    def _is_a_note_or_a_fact(self) -> Self:
        if (self.slot is None) != (self.value is None) or not (self.text or self.slot):
            raise ValueError("needs `text`, or both `slot` and `value`")
        if self.slot and self.expires_at:
            raise ValueError("is a fact, and only a note takes `expires_at`")
        return self


class AddMemories(Request):
    model_config = example(user_id="ana", memories=[{"slot": "diet", "value": "vegan"}, {"text": "Prefers aisles."}])

    user_id: Id
    memories: list[NewMemory] = Field(min_length=1, max_length=MAX_ITEMS)
    timezone: Zone | None = None


class EditMemory(Request):
    model_config = example(value="Lisbon")

    text: Words | None = None
    value: Value | None = None
    """Facts only."""
    tags: Ids | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.text is None and self.value is None and self.tags is None:
            raise ValueError("needs `text`, `value` or `tags`")
        return self


class HistoryEntry(Response):
    memory_id: str
    action: str
    at: datetime
    operator: Operator
    trigger: str
    key_id: str | None = None
    confidence: float | None = None
    model: str | None = None
    value: str | None = None
    evidence: str | None = None
    """The words behind the change, unless they have been deleted since."""


class History(Response):
    history: list[HistoryEntry]
