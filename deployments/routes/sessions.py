"""Reads and ends a session."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.session import reading
from mnemoray.wire.fields import Id
from mnemoray.wire.sessions import SessionView

router = new_router("sessions")


@router.get("/sessions/{session_id:path}")
def get_session(engine: Engine, caller: Caller, session_id: str, user_id: Annotated[Id, Query()]) -> SessionView:
    """A live session's turns, by topic unit, and the values worked out in it."""
    return reading.get_session(engine, caller, user_id, session_id)


@router.delete("/sessions/{session_id:path}", status_code=204)
def end_session(engine: Engine, caller: Caller, session_id: str, user_id: Annotated[Id, Query()]) -> None:
    """Drops the transcript. What was learned from it stays."""
    reading.end_session(engine, caller, user_id, session_id)
