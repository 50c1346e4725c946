"""Live sessions."""

from mnemoray.endpoint import endpoint, nothing, segment
from mnemoray.transport import Call
from mnemoray.wire.sessions import SessionView


class SessionCalls:
    @endpoint
    def get_session(self, user_id: str, session_id: str) -> Call[SessionView]:
        """The session's turns by topic unit, and the values worked out in it."""
        path = f"/v1/sessions/{segment(session_id)}"
        return Call("GET", path, SessionView.model_validate_json, params={"user_id": user_id})

    @endpoint
    def end_session(self, user_id: str, session_id: str) -> Call[None]:
        """Drops the transcript. What was learned from it stays."""
        return Call("DELETE", f"/v1/sessions/{segment(session_id)}", nothing, params={"user_id": user_id})
