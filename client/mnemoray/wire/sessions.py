"""Sessions and their topic units."""

from datetime import datetime

from mnemoray.wire.fields import Response


class SessionTurn(Response):
    role: str
    text: str
    unit: int
    at: datetime


class SessionView(Response):
    session_id: str
    turns: list[SessionTurn]
    """A message that holds two requests is two turns, in two units."""
    values: dict[str, str]
    """What has been worked out so far: the `date` and the `order` meant."""
    expires_at: datetime
