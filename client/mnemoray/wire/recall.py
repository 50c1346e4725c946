"""/v1/recall and /v1/context."""

from typing import Any

from pydantic import Field, field_validator

from mnemoray.wire.entities import Entity
from mnemoray.wire.fields import MAX_ITEMS, Id, Ids, Query, Question, Request, Response, Time, Zone, example
from mnemoray.wire.memories import Memory, MemoryKind


class Filters(Request):
    """A memory must match every field that is given, and any one value within a field."""

    kind: list[MemoryKind] | None = Field(None, max_length=4)
    slot: Ids | None = None
    subject: Ids | None = None
    domain: Ids | None = None
    tag: Ids | None = None
    since: Time | None = None
    """Said at or after this time."""
    until: Time | None = None
    """Said before this time."""

    @field_validator("kind", "slot", "subject", "domain", "tag", mode="before")
    @classmethod
    def _one_is_a_list(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class Recall(Request):
    model_config = example(user_id="ana", query="Where do I live?")

    user_id: Id
    query: Question
    limit: int = Field(10, ge=1, le=MAX_ITEMS)
    as_of: Time | None = None
    timezone: Zone | None = None
    filters: Filters = Field(default_factory=Filters)
    rerank: bool = False
    explain: bool = False
    reveal: bool = False
    """Show masked numbers whole. Needs the `reveal` scope."""


class ScoredMemory(Memory):
    score: float
    signals: dict[str, float] | None = None
    """With `explain`: what each signal added to the score."""


class Recalled(Response):
    memories: list[ScoredMemory]
    degraded: list[str] = Field(default_factory=list)


class GetContext(Request):
    model_config = example(user_id="ana", query="Book me a table for tonight", max_tokens=500)

    user_id: Id
    query: Query | None = None
    session_id: Id | None = None
    timezone: Zone | None = None
    max_tokens: int = Field(1000, ge=1, le=200_000)


class Context(Response):
    prompt: str
    tokens: int
    """An estimate of the prompt's size that errs high."""
    memories: list[Memory]
    entities: list[Entity] = Field(default_factory=list)
    degraded: list[str] = Field(default_factory=list)


class Preferences(Response):
    """Unit vectors in the encoder's space: the mean of the statements in each slot, or null if it is empty."""

    likes: list[float] | None
    dislikes: list[float] | None
