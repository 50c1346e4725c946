"""Change data capture, and reconciliation with the business system."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from mnemoray.wire.fields import Response

CaptureOutcome = Literal["applied", "deleted", "stale", "ignored"]


class CapturedEvent(Response):
    outcome: CaptureOutcome
    """`stale` is a repeat, or an event that a later one has overtaken."""
    reasons: list[str] = Field(default_factory=list)
    """Why it was ignored, or why a slot refused its column."""


class Captured(Response):
    events: list[CapturedEvent]


class Reconciliation(Response):
    id: str
    status: Literal["queued", "running", "succeeded", "failed"]
    created_at: datetime
    checked: int
    mismatched: int
    mismatch_rate: float
    repaired: int
    unanswered: int
    """Users whom the endpoint left out, and who were not compared."""
    error: str | None = None


class Reconciliations(Response):
    reconciliations: list[Reconciliation]
