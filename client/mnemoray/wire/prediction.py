"""/v1/predict and /v1/suggestions."""

from datetime import datetime

from pydantic import Field

from mnemoray.wire.fields import Id, Request, Response, Time, Zone, example


class Predict(Request):
    model_config = example(user_id="ana")

    user_id: Id
    at: Time | None = None
    """The default is now. Only what happened before it is used."""
    timezone: Zone | None = None
    """Where the person is at that time. The default is the zone of their latest event."""


class LikelyIntent(Response):
    intent: str
    confidence: float
    """The chance that this is the intent, if the person does something at that time."""


class Prediction(Response):
    intents: list[LikelyIntent]
    """The top 3, best first."""
    model: str | None = None
    """A version's name, or `counts`."""
    degraded: list[str] = Field(default_factory=list)


class IntentSuggestion(Response):
    id: str
    intent: str
    expected_at: datetime
    suggested_at: datetime


class IntentSuggestions(Response):
    suggestions: list[IntentSuggestion]
