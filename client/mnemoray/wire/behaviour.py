"""/v1/events and /v1/user-settings."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from mnemoray.wire.fields import MAX_ITEMS, Id, Request, Response, Time, Value, Zone, example


class NewEvent(Request):
    intent: Annotated[Id, Field(max_length=200)]
    timestamp: Time
    timezone: Zone | None = None
    """Where the person was, if that is not the request's zone."""
    page: Value | None = None
    """The page that it happened on, for device affinity. Only a keyed hash of it is kept."""


class AddEvents(Request):
    model_config = example(user_id="ana", events=[{"intent": "gym", "timestamp": "2026-03-04T20:00:00+09:00"}])

    user_id: Id
    events: list[NewEvent] = Field(min_length=1, max_length=MAX_ITEMS)
    timezone: Zone | None = None


class EventsAdded(Response):
    stored: int
    duplicates: int


class ListEvents(Request):
    user_id: Id
    since: Time | None = None
    limit: int = Field(100, ge=1, le=MAX_ITEMS)
    cursor: str | None = Field(None, pattern=r"^[0-9]{1,18}$")


class PastEvent(Response):
    intent: str
    timestamp: datetime
    timezone: str
    """An IANA name, or an offset if that is all that was given."""


class EventPage(Response):
    events: list[PastEvent]
    next_cursor: str | None = None


class InferHabits(Request):
    model_config = example(user_id="ana")

    user_id: Id


class UserSettings(Response):
    inference: bool = True
    """Whether habits and shortcuts may be inferred from what the person does."""
    training: bool = True
    """Whether models may be trained on their data."""
    timezone: str = "UTC"


class EditUserSettings(Request):
    model_config = example(user_id="ana", inference=False)

    user_id: Id
    inference: bool | None = None
    """Switching it off also deletes what was inferred."""
    training: bool | None = None
    timezone: Zone | None = None
