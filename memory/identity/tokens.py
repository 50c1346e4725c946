"""A visitor is an ordinary user, whose id is a keyed hash of a random token. The token is never stored."""

from sqlalchemy import select

from memory.access.caller import Caller, keeper
from memory.engine import Engine
from memory.errors import NotFoundError
from memory.identity.clusters import enrol
from memory.identity.records import Traits
from memory.identity.schema import visitors
from memory.records import new_id
from memory.stores.rows import User

NO_VISITOR = "No visitor has this token; it may have signed in or been idle too long. Start one with POST /v1/visitors."


def require_whole_tenant(caller: Caller) -> None:
    caller.require("write")
    caller.require_every_user("A visit")


def visitor_id(engine: Engine, tenant: str, token: str) -> str:
    return f"visitor:{engine.keyring.root.digest('visitor', tenant, token)}"


def find_visitor(engine: Engine, tenant: str, token: str) -> User | None:
    user = engine.users.find(keeper(tenant), visitor_id(engine, tenant, token))
    return user if user and is_visitor(engine, user) else None


def get_visitor(engine: Engine, tenant: str, token: str) -> User:
    if (user := find_visitor(engine, tenant, token)) is None:
        raise NotFoundError(NO_VISITOR)
    return user


def is_visitor(engine: Engine, user: User) -> bool:
    return engine.database.row(select(visitors.c.owner).filter_by(owner=user.epoch)) is not None


def add_visitor(
    engine: Engine, caller: Caller, token: str, cohorts: tuple[str, ...], shared: str | None = None
) -> User:
    user = engine.users.ensure(keeper(caller.tenant), visitor_id(engine, caller.tenant, token))
    with engine.users.change(user, caller.cause("visit")) as change:
        if not change.snapshot.of(Traits):
            change.put(Traits(id=new_id(), cohorts=cohorts), "created")
            change.connection.execute(visitors.insert().values(owner=user.epoch, shared=shared))
            enrol(engine, change.connection, user, cohorts, None)
    return user
