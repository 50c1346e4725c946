"""Live sessions."""

from __future__ import annotations

from mnemoray import wire
from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call


class SessionCalls:
    @endpoint
    def get_session(self, user_id: str, session_id: str) -> Call[wire.sessions.SessionView]:
        """The session's turns by topic unit, and the values worked out in it."""
        path = f"/v1/sessions/{segment(session_id)}"
        return Call("GET", path, wire.sessions.SessionView.model_validate_json, params={"user_id": user_id})

    @endpoint
    def end_session(self, user_id: str, session_id: str) -> Call[None]:
        """Drops the transcript. What was learned from it stays."""
        return Call("DELETE", f"/v1/sessions/{segment(session_id)}", nothing, params={"user_id": user_id})
