"""Erasing a person."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from mnemoray.wire.fields import MAX_ITEMS, Id, Request, Response, Value, example

Phase = Literal["pending", "in_progress", "completed"]
Line = Annotated[Id, Field(max_length=200)]


class Erase(Request):
    model_config = example(user_id="ana", reference="DSR-2026-0142")

    user_id: Id
    reference: Line | None = None
    """Your own case number. It outlives the erasure and is printed on the receipt, so it must not name the person."""
    shared_items: bool = False
    """Also delete the shared items with the id as a segment of their namespace. Not for a key confined to a user."""


class SignOff(Request):
    model_config = example(reviewer="Data protection office")

    reviewer: Line
    note: Value | None = None


class SignedOff(Response):
    reviewer: str
    note: str | None = None
    key_id: str | None
    at: datetime


class Erasure(Response):
    id: str
    phase: Phase = "pending"
    tenant: str
    subject: str
    """A keyed hash of the user's id. Listing erasures by `user_id` shows whose it is."""
    reference: str | None = None
    requested_by: str | None
    """The id of the API key."""
    requested_at: datetime
    completed_at: datetime | None = None
    deleted: dict[str, int] = Field(default_factory=dict)
    """How many rows have gone from each table so far."""
    shared_items: bool = False
    """Whether it was asked to delete the shared items that have the id in their namespace."""
    shared_items_left: int = 0
    """How many such items remain. They may be the person's, or somebody else's."""
    checked: list[str] = Field(default_factory=list)
    """The stores that were found empty before it was called completed."""
    waiting_for: str | None = None
    """Why the last try stopped short. It is tried again."""
    signed_off: SignedOff | None = None


class ListErasures(Request):
    user_id: Id | None = None
    phase: Phase | None = None
    limit: int = Field(50, ge=1, le=MAX_ITEMS)
    cursor: str | None = Field(None, pattern=r"^[0-9a-f]{32}$")


class Erasures(Response):
    erasures: list[Erasure]
    next_cursor: str | None = None
