"""The part of an erasure that is done before the answer, and the calls that follow its progress."""

import secrets
from contextlib import suppress

from sqlalchemy import ColumnElement, select, tuple_
from sqlalchemy.exc import IntegrityError

from memory.access.caller import Caller
from memory.engine import Engine
from memory.erasure import ledger
from memory.erasure.files import truncate_log
from memory.erasure.schema import erasures
from memory.errors import NotFoundError
from memory.records import new_id
from memory.stores.schema import users
from mnemoray.wire.erasures import Erasure, Erasures, ListErasures


def begin_erasure(
    engine: Engine,
    caller: Caller,
    user_id: str,
    reference: str | None = None,
    idempotency_key: str | None = None,
    *,
    shared_items: bool = False,
) -> Erasure:
    """Ends the epoch and destroys the key; the Keeper deletes the rows. An erasure under way is returned as it is."""
    caller.require("write")
    caller.require_every_domain("An erasure")
    if shared_items:
        caller.require_every_user("Deleting shared items")
    engine.users.find(caller, user_id)  # Refuses a key that is confined to another user.
    subject = engine.users.ref(caller.tenant, user_id)
    erasure_id = engine.keyring.root.digest("erasure", subject, idempotency_key) if idempotency_key else new_id()
    stored = engine.database.row(select(users.c.epoch).where(users.c.ref == subject))
    epoch = stored.epoch if stored else secrets.token_hex(16)  # An unknown user gets a receipt too.
    asked = Erasure(
        id=erasure_id,
        tenant=caller.tenant,
        subject=subject,
        reference=reference,
        shared_items=shared_items,
        requested_by=caller.key_id,
        requested_at=engine.clock(),
    )
    with suppress(IntegrityError), engine.database.transaction() as connection:
        ledger.start(engine, connection, asked, epoch)
    same = select(erasures).where((erasures.c.id == erasure_id) | (erasures.c.epoch == epoch))
    row = engine.database.rows(same.order_by(erasures.c.requested_at))[0]
    erasure = ledger.opened(engine, row)
    ledger.destroy_key(engine, erasure, row.epoch)
    truncate_log(engine.keyring.database)
    return erasure


def get_erasure(engine: Engine, caller: Caller, erasure_id: str) -> Erasure:
    query = select(erasures).where(*_visible(caller), erasures.c.id == erasure_id)
    row = engine.database.row(query) if erasure_id.isascii() and erasure_id.isalnum() else None
    if row is None:
        raise NotFoundError("No erasure has this id.")
    return ledger.opened(engine, row)


def list_erasures(engine: Engine, caller: Caller, request: ListErasures) -> Erasures:
    """Newest first."""
    query = select(erasures).where(*_visible(caller))
    if request.user_id:
        query = query.where(erasures.c.subject == engine.users.ref(caller.tenant, request.user_id))
    if request.phase:
        query = query.where(erasures.c.phase == request.phase)
    if request.cursor:
        last = get_erasure(engine, caller, request.cursor)
        query = query.where(tuple_(erasures.c.requested_at, erasures.c.id) < (last.requested_at, last.id))
    query = query.order_by(erasures.c.requested_at.desc(), erasures.c.id.desc()).limit(request.limit + 1)
    page = [ledger.opened(engine, row) for row in engine.database.rows(query)]
    return Erasures(erasures=page[: request.limit], next_cursor=page[-2].id if len(page) > request.limit else None)


def _visible(caller: Caller) -> list[ColumnElement[bool]]:
    if not caller.scopes & {"write", "review"}:
        caller.require("read")
    own = [erasures.c.subject == caller.user_ref] if caller.user_ref else []
    return [erasures.c.tenant == caller.tenant, *own]
