"""Reads and ends a session."""

from memory.access.caller import Caller
from memory.engine import Engine
from memory.errors import ForeignSessionError, NotFoundError, UnavailableError
from memory.session.session import Session, discard_session, load_session, tenant_wide
from memory.session.values import Values
from memory.stores.rows import User
from memory.writing.resends import Receipts
from mnemoray.wire.sessions import SessionTurn, SessionView


def open_session(engine: Engine, caller: Caller, user: User, session_id: str) -> Session:
    """As much of it as the caller may read. It has no deadline if it is not live."""
    session, down = load_session(engine, user, session_id, Receipts(engine.database.rows, user, None, session_id).log)
    if down:
        raise UnavailableError("The session store did not answer. Retry the request.")
    readable = [turn for turn in session.turns if caller.sees(turn.domain)]
    if len(readable) < len(session.turns):
        session.turns, session.values = readable, Values()
    return session


def get_session(engine: Engine, caller: Caller, user_id: str, session_id: str) -> SessionView:
    caller.require("read")
    user, session = _live(engine, caller, user_id, session_id)
    with engine.users.read(user) as snapshot:
        values = session.values.shown(snapshot.zone())
    turns = [SessionTurn(role=turn.speaker, text=turn.text, unit=turn.unit, at=turn.at) for turn in session.turns]
    return SessionView(session_id=session_id, turns=turns, values=values, expires_at=session.deadline)


def end_session(engine: Engine, caller: Caller, user_id: str, session_id: str) -> None:
    caller.require("write")
    user, _ = _live(engine, caller, user_id, session_id)
    with engine.users.change(user, caller.cause("session ended")) as change:
        receipts = Receipts(change.connection.execute, user, None, session_id)
        receipts.note_log(generation=receipts.log.generation + 1)
        receipts.save(change.connection)
    discard_session(engine, user, session_id)


def _live(engine: Engine, caller: Caller, user_id: str, session_id: str) -> tuple[User, Session]:
    user = engine.users.find(caller, user_id)
    if user and (session := open_session(engine, caller, user, session_id)).deadline:
        return user, session
    had_it = user and Receipts(engine.database.rows, user, None, session_id).log.position
    if not had_it and engine.volatile.get(tenant_wide(engine, caller.tenant, session_id), "held"):
        raise ForeignSessionError("This session belongs to another user. Send the `user_id` that it was started with.")
    raise NotFoundError("The user has no live session with this id; it may have ended or been idle too long.")
