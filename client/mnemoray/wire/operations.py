"""Feedback, rate limits, and the inspection of one user."""

from datetime import datetime

from pydantic import Field

from mnemoray.wire.entities import Entity
from mnemoray.wire.erasures import Erasure
from mnemoray.wire.fields import MAX_ITEMS, Id, Request, Response, example
from mnemoray.wire.memories import Memory
from mnemoray.wire.sessions import SessionView


class GiveFeedback(Request):
    model_config = example(user_id="ana", session_id="chat-17", relevance=5)

    user_id: Id
    session_id: Id
    relevance: int = Field(ge=1, le=5, strict=True)
    """How relevant the session's first reply was; 5 is best."""


class FeedbackSummary(Response):
    days: int
    ratings: int
    relevance: float | None
    """Their mean."""


class SetRateLimit(Request):
    model_config = example(requests_per_s=500)

    requests_per_s: int = Field(ge=1, le=10_000_000)


class RateLimits(Response):
    """Requests a second, over all replicas."""

    default: int
    tenants: dict[str, int]


class Inspect(Request):
    user_id: Id
    session_id: Id | None = None
    """Shown if it is live, beside those that the latest memories came from."""
    limit: int = Field(50, ge=1, le=MAX_ITEMS)
    """How many memories, entities and audit entries to show, newest first."""


class Step(Response):
    name: str
    ms: float


class AuditLine(Response):
    revision: int
    record_id: str
    action: str
    at: datetime


class Inspection(Response):
    user_id: str
    revision: int | None = None
    """Null for a user who is unknown or erased."""
    sealed_bytes: int = 0
    sessions: list[SessionView] = Field(default_factory=list)
    memory_counts: dict[str, int] = Field(default_factory=dict)
    """By status."""
    memories: list[Memory] = Field(default_factory=list)
    entity_count: int = 0
    entities: list[Entity] = Field(default_factory=list)
    audit: list[AuditLine] = Field(default_factory=list)
    waiting: dict[str, int] = Field(default_factory=dict)
    """How many records are due in each queue, such as `finish` or `review`."""
    withheld: list[str] = Field(default_factory=list)
    """Slots on trial that this user is not served."""
    erasures: list[Erasure] = Field(default_factory=list)
    prompt: str = ""
    """What /v1/context gives without a query."""
    steps: list[Step] = Field(default_factory=list)
    degraded: list[str] = Field(default_factory=list)
    """The steps that failed, and what the context was made without."""
