"""A visit asks for nothing. Only its token, never its fingerprint, leads back to a visitor."""

import secrets
from datetime import timedelta

from sqlalchemy import exists, select

from memory.access.caller import Caller, keeper
from memory.behaviour.bulk import each_user, locked
from memory.behaviour.switches import switches
from memory.engine import Engine
from memory.erasure.erasing import begin_erasure
from memory.identity.clusters import cohorts_in, starting_profile, usual_intent
from memory.identity.devices import link
from memory.identity.schema import visitors
from memory.identity.tokens import add_visitor, find_visitor, require_whole_tenant, visitor_id
from memory.identity.traits import cohorts_of
from memory.stores.rows import User
from memory.stores.schema import users
from mnemoray.wire.identity import Visit, Visitor

IDLE_LIFE = timedelta(days=180)
_UNLINKED_LIFE = timedelta(days=1)


def visit(engine: Engine, caller: Caller, request: Visit) -> Visitor:
    """A token that the caller made up is never adopted, so nobody can plant one that they know."""
    require_whole_tenant(caller)
    token, cohorts, intent, shared = request.visitor_token or "", cohorts_of(request.fingerprint), None, None
    if known := find_visitor(engine, caller.tenant, token):
        with locked(engine, known) as connection:
            connection.execute(users.update().filter_by(epoch=known.epoch).values(active_at=engine.clock()))
        with engine.users.read(known) as snapshot:
            cohorts, may_infer = cohorts or cohorts_in(snapshot), switches(snapshot).inference
        intent, shared = usual_intent(engine, known) if may_infer else None, link(engine, caller, known)
    else:
        token = secrets.token_urlsafe(32)
    user = known or add_visitor(engine, caller, token, cohorts)
    return Visitor(
        visitor_token=token,
        user_id=visitor_id(engine, caller.tenant, token),
        new=known is None,
        starting_profile=starting_profile(engine, user, cohorts, intent) if caller.sees("general") else [],
        shared_user_id=shared,
    )


def erase_idle_visitors(engine: Engine) -> None:
    """And each shared memory that has no device left. Nobody holds a token with which to ask for that."""
    now, device = engine.clock(), visitors.alias()
    known = select(visitors.c.owner).where(users.c.epoch == visitors.c.owner)
    is_device = visitors.c.shared.is_distinct_from(visitors.c.owner)
    in_use = exists().where(device.c.shared == visitors.c.owner, device.c.owner != visitors.c.owner)
    each_user(engine, known.where(is_device, users.c.active_at < now - IDLE_LIFE), _erase)
    each_user(engine, known.where(~is_device, ~in_use, users.c.active_at < now - _UNLINKED_LIFE), _erase)


def _erase(engine: Engine, user: User) -> None:
    with engine.users.read(user) as snapshot:
        user_id = snapshot.profile.user_id
    begin_erasure(engine, keeper(user.tenant), user_id)
