"""What a person will do next."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.prediction import predicting, suggesting
from mnemoray.wire.fields import Id
from mnemoray.wire.prediction import IntentSuggestions, Predict, Prediction

router = new_router("prediction")


@router.post("/predict")
def predict(engine: Engine, caller: Caller, body: Predict) -> Prediction:
    """The person's three likeliest intents at a time, from what they did before it."""
    return predicting.predict(engine, caller, body)


@router.get("/suggestions")
def list_suggestions(engine: Engine, caller: Caller, user_id: Annotated[Id, Query()]) -> IntentSuggestions:
    """What the person's `suggestion.intent` events of the last hours were about."""
    return suggesting.list_suggestions(engine, caller, user_id)
