"""What a person will do next."""

from datetime import datetime

from mnemoray.endpoint import endpoint
from mnemoray.transport import Call
from mnemoray.wire.prediction import IntentSuggestions, Prediction


class PredictionCalls:
    @endpoint
    def predict(
        self, user_id: str, *, at: datetime | str | None = None, timezone: str | None = None
    ) -> Call[Prediction]:
        """The three likeliest intents, from the person's events before `at`."""
        body = {"user_id": user_id, "at": at, "timezone": timezone}
        return Call("POST", "/v1/predict", Prediction.model_validate_json, body)

    @endpoint
    def suggestions(self, user_id: str) -> Call[IntentSuggestions]:
        """What the `suggestion.intent` events of the last hours were about."""
        return Call("GET", "/v1/suggestions", IntentSuggestions.model_validate_json, params={"user_id": user_id})
