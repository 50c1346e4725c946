"""A person's events and switches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mnemoray import wire
from mnemoray.endpoint import endpoint, listing
from mnemoray.transport import Call, Pages


class BehaviourCalls:
    @endpoint
    def add_events(
        self,
        user_id: str,
        events: Sequence[wire.behaviour.NewEvent | Mapping[str, Any]],
        *,
        timezone: str | None = None,
    ) -> Call[wire.behaviour.EventsAdded]:
        """Records what the person did: each event has an `intent` and a `timestamp`."""
        body = {"user_id": user_id, "events": events, "timezone": timezone}
        return Call("POST", "/v1/events", wire.behaviour.EventsAdded.model_validate_json, body)

    @listing
    def past_events(
        self, user_id: str, *, since: str | None = None, page_size: int = 1000
    ) -> Pages[wire.behaviour.PastEvent]:
        params = {"user_id": user_id, "since": since, "limit": page_size}
        return Pages(
            Call("GET", "/v1/events", wire.behaviour.EventPage.model_validate_json, params=params),
            lambda page: page.events,
        )

    @endpoint
    def infer_habits(self, user_id: str) -> Call[wire.memories.Memories]:
        """Infers the person's habits now, as the server does each night."""
        return Call("POST", "/v1/habits", wire.memories.Memories.model_validate_json, {"user_id": user_id})

    @endpoint
    def user_settings(self, user_id: str) -> Call[wire.behaviour.UserSettings]:
        return Call(
            "GET", "/v1/user-settings", wire.behaviour.UserSettings.model_validate_json, params={"user_id": user_id}
        )

    @endpoint
    def edit_user_settings(
        self, user_id: str, *, inference: bool | None = None, training: bool | None = None, timezone: str | None = None
    ) -> Call[wire.behaviour.UserSettings]:
        """Switching inference off also deletes what was inferred."""
        body = {"user_id": user_id, "inference": inference, "training": training, "timezone": timezone}
        return Call("PATCH", "/v1/user-settings", wire.behaviour.UserSettings.model_validate_json, body)
