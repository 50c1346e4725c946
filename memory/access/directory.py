"""Who a caller's users are. Their ids are sealed, so each is read from that user's own profile."""

from sqlalchemy import select

from memory.access.caller import Caller
from memory.engine import Engine
from memory.records import Profile
from memory.stores.rows import User
from memory.stores.schema import records, users


def reachable_epochs(engine: Engine, caller: Caller, limit: int, offset: int = 0) -> list[str]:
    own = [users.c.ref == caller.user_ref] if caller.user_ref else []
    query = select(users.c.epoch).where(users.c.tenant == caller.tenant, users.c.ended_at.is_(None), *own)
    return [row.epoch for row in engine.database.rows(query.order_by(users.c.ref).limit(limit).offset(offset))]


def id_of(engine: Engine, user: User | None) -> str | None:
    """Opens one row, where a snapshot would load them all. None for a user who has just been erased."""
    row = user and engine.database.row(select(records.c.sealed).where(records.c.id == user.epoch))
    return user.open(row.sealed, user.epoch, Profile).user_id if user and row else None
