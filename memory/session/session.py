"""A session's transcript in topic units. It is sealed, lives only in the volatile store, and carries its deadline."""

import zlib
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec import Struct, field, msgpack
from msgspec.structs import replace

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.session.values import Values
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.writing.resends import SessionLog

MAX_TURNS = 200
MAX_CHARS = 100_000


class Turn(Struct, frozen=True, array_like=True):
    speaker: str
    text: str
    unit: int
    at: datetime
    domain: str
    statement_id: str | None


class Session(Struct):
    generation: int
    revision: int
    """The user's revision when deleted words were last taken out of it."""
    unit: int
    deadline: datetime | None = None
    """None until it is first saved."""
    turns: list[Turn] = []
    state: bytes = b""
    values: Values = field(default_factory=Values)

    def add(
        self, speaker: str, text: str, starts: list[int], at: datetime, domain: str, statement_id: str | None
    ) -> int:
        """Adds a message, as one turn for each unit in it. Returns the unit that it begins in."""
        first = self.unit + (0 in starts or self.deadline is None or self.unit < 0)
        self.deadline = self.deadline or at
        for unit, (start, end) in enumerate(pairwise([0, *filter(None, starts), len(text)]), first):
            self.unit = unit
            if piece := text[start:end].strip():
                self.turns.append(Turn(speaker, piece, unit, at, domain, statement_id))
        return first

    def scrub(self, snapshot: Snapshot, revision: int) -> None:
        """After a deletion, only what is still stored stays: any other turn may repeat the deleted words."""
        if self.revision < snapshot.profile.deleted_at_revision:
            kept: dict[tuple[str, str], Turn] = {}
            for turn in self.turns:
                statement = snapshot.statements.get(turn.statement_id or "")
                if statement and (
                    statement.note or any(snapshot.statement_of(f) is statement for f in snapshot.citing(statement.id))
                ):
                    text = turn.text if turn.text in statement.text else statement.text
                    kept.setdefault((statement.id, text), replace(turn, text=text))
            self.turns, self.state, self.values = list(kept.values()), b"", Values()
        self.revision = revision

    def trim(self) -> None:
        """Drops whole old units. Only a unit that is over the limits by itself loses its first turns."""
        start, chars = len(self.turns), 0
        while (
            start
            and len(self.turns) - start < MAX_TURNS
            and (chars := chars + len(self.turns[start - 1].text)) <= MAX_CHARS
        ):
            start -= 1
        if start:
            whole = [turn for turn in self.turns[start:] if turn.unit != self.turns[start - 1].unit]
            self.turns = whole or self.turns[start:]


def load_session(engine: Engine, user: User, session_id: str, log: SessionLog) -> tuple[Session, list[str]]:
    """The live session, else an empty one that goes on from the log; and `["session"]` if the store is down."""
    name, sealed, degraded = _name(user, session_id), None, []
    try:
        sealed = engine.volatile.get(user.epoch, name)
    except UnavailableError:
        degraded = ["session"]
    session = msgpack.decode(zlib.decompress(user.sealer.open(sealed, name)), type=Session) if sealed else None
    with engine.users.read(user) as snapshot:
        if not (
            session and session.deadline and session.deadline > engine.clock() and session.generation == log.generation
        ):
            return Session(log.generation, snapshot.revision, log.unit), degraded
        session.scrub(snapshot, snapshot.revision)
    session.unit = log.unit
    return session, degraded


def save_session(engine: Engine, user: User, session_id: str, session: Session) -> list[str]:
    name, idle_s = _name(user, session_id), engine.settings.session_idle_s
    session.deadline = engine.clock() + timedelta(seconds=idle_s)
    session.trim()
    sealed = user.sealer.seal(zlib.compress(msgpack.encode(session), 1), name)
    try:
        engine.volatile.put(user.epoch, name, sealed, idle_s)
        engine.volatile.put(tenant_wide(engine, user.tenant, session_id), "held", b"1", idle_s)
    except UnavailableError:
        return ["session"]
    return []


def discard_session(engine: Engine, user: User, session_id: str) -> None:
    with suppress(UnavailableError):
        engine.volatile.delete(user.epoch, _name(user, session_id))
        engine.volatile.delete(tenant_wide(engine, user.tenant, session_id), "held")


def tenant_wide(engine: Engine, tenant: str, session_id: str) -> str:
    """Under this owner stands only the fact that some user of the tenant has such a session."""
    return engine.keyring.root.digest("session", tenant, session_id)


def _name(user: User, session_id: str) -> str:
    return f"session:{user.sealer.digest('session', session_id)}"
