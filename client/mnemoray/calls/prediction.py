"""What a person will do next."""

from __future__ import annotations

from datetime import datetime

from mnemoray import wire
from mnemoray.endpoint import endpoint
from mnemoray.transport import Call


class PredictionCalls:
    @endpoint
    def predict(
        self, user_id: str, *, at: datetime | str | None = None, timezone: str | None = None
    ) -> Call[wire.prediction.Prediction]:
        """The three likeliest intents, from the person's events before `at`."""
        body = {"user_id": user_id, "at": at, "timezone": timezone}
        return Call("POST", "/v1/predict", wire.prediction.Prediction.model_validate_json, body)

    @endpoint
    def suggestions(self, user_id: str) -> Call[wire.prediction.IntentSuggestions]:
        """What the `suggestion.intent` events of the last hours were about."""
        return Call(
            "GET", "/v1/suggestions", wire.prediction.IntentSuggestions.model_validate_json, params={"user_id": user_id}
        )
