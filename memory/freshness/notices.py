"""Events that an agent can act on: the monthly digest, and a person's absence. Each is raised once."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Select, exists, select

from memory.access.caller import keeper
from memory.behaviour.bulk import each_user
from memory.change import Cause
from memory.engine import Engine
from memory.freshness.health import digest_of
from memory.freshness.schema import notices
from memory.identity.schema import visitors
from memory.stores.rows import User
from memory.stores.schema import users
from memory.stores.users import Transaction

ABSENCE = timedelta(days=14)
DIGEST_READY, USER_ABSENT = "digest.ready", "user.absent"


def announce_digests(engine: Engine) -> None:
    waiting = _untold(DIGEST_READY, engine.clock().replace(day=1, hour=0, minute=0, second=0, microsecond=0))

    def announce(engine: Engine, user: User) -> None:
        with engine.users.read(user) as snapshot:
            if not (count := len(digest_of(snapshot, keeper(user.tenant), engine.clock()).items)):
                return
        with engine.users.change(user, Cause("system", "digest")) as change:
            if change.connection.scalar(waiting.where(users.c.epoch == user.epoch)):
                _tell(change, user, DIGEST_READY, month=f"{change.now:%Y-%m}", items=count)

    each_user(engine, waiting, announce)


def announce_absences(engine: Engine) -> None:
    absent = _untold(USER_ABSENT, users.c.active_at).where(users.c.active_at <= engine.clock() - ABSENCE)

    def announce(engine: Engine, user: User) -> None:
        with engine.users.change(user, Cause("system", "absence")) as change:
            still = absent.with_only_columns(users.c.active_at).where(users.c.epoch == user.epoch)
            if seen_at := change.connection.scalar(still):
                _tell(change, user, USER_ABSENT, days=(change.now - seen_at).days)

    each_user(engine, absent, announce)


def _untold(event_type: str, since: datetime | ColumnElement[datetime]) -> Select:
    """Neither visitors nor shared memories are people whom an agent could reach."""
    told = exists().where(notices.c.owner == users.c.epoch, notices.c.type == event_type, notices.c.at >= since)
    return select(users.c.epoch).where(~told, ~exists().where(visitors.c.owner == users.c.epoch))


def _tell(change: Transaction, user: User, event_type: str, **data: object) -> None:
    change.connection.execute(notices.delete().filter_by(owner=user.epoch, type=event_type))
    change.connection.execute(notices.insert().values(owner=user.epoch, type=event_type, at=change.now))
    change.announce(event_type, **data)
