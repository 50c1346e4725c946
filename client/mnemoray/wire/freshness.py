"""Confirmation, the digest, memory health, shortcuts and slots on trial."""

from datetime import datetime
from typing import Literal

from pydantic import StrictBool

from mnemoray.wire.fields import Id, Request, Response, Value, Words, example
from mnemoray.wire.memories import Memory

DigestReason = Literal["needs_confirmation", "expiring", "inferred", "stale", "new"]


class Confirm(Request):
    """With `text` or `value`, the memory is corrected first."""

    text: Words | None = None
    value: Value | None = None


class DigestItem(Response):
    reason: DigestReason
    memory: Memory


class Digest(Response):
    items: list[DigestItem]
    """The most pressing first."""
    left_out: int = 0
    """How many more will show once these are confirmed."""


class MemoryUse(Response):
    id: str
    recalls: int
    """In the last 30 days."""
    stale: bool


class MemoryHealth(Response):
    active: int
    stale: int
    needs_confirmation: int
    archived: int
    memories: list[MemoryUse]
    """The active ones."""


class Shortcut(Response):
    id: str
    text: str
    suggested_at: datetime


class Shortcuts(Response):
    shortcuts: list[Shortcut]


class Trial(Response):
    slot: str
    started_at: datetime
    ended_at: datetime | None = None


class ReportOutcome(Request):
    model_config = example(user_id="ana", success=True)

    user_id: Id
    success: StrictBool
    id: Id | None = None
    """Names the task, so that it is counted once. Default: the Idempotency-Key."""


class OutcomeCounted(Response):
    served: dict[str, bool]
    """For each slot on trial, whether this user is served it."""


class Arm(Response):
    users: int
    rate: float | None
    """The mean of its users' success rates."""


class TrialResult(Trial):
    served: Arm
    withheld: Arm
    lift: float | None
    """The served rate less the withheld one: 0.01 is one percentage point."""
    interval: tuple[float, float] | None
    """95%."""
    verdict: Literal["keep", "drop", "undecided"]


class SlotUse(Response):
    slot: str
    recalls: int
    """In the last 30 days."""
    trial: TrialResult | None = None


class SlotReport(Response):
    bar: float
    """The lift that a slot must clear."""
    slots: list[SlotUse]
