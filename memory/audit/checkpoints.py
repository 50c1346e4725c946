"""Signed statements of a chain's head, sent out as events so that somebody else can keep them."""

import logging
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from memory.access.caller import Caller
from memory.audit.chain import GENESIS, extend_chains, head_of, mac
from memory.audit.schema import audit_checkpoints
from memory.audit.signing import sign
from memory.engine import Engine
from memory.errors import ConflictError
from memory.events.announcing import announce
from mnemoray.wire.evidence import Signed

CHECKPOINT = "audit.checkpoint"

_log = logging.getLogger(__name__)


def checkpoint_now(engine: Engine, caller: Caller) -> Signed:
    caller.require("admin")
    extend_chains(engine)
    return _checkpoint(engine, caller.tenant)


def checkpoint_all(engine: Engine) -> None:
    for tenant in engine.keys.tenants():
        try:
            _checkpoint(engine, tenant)
        except ConflictError:
            _log.error("The audit chain of the tenant %r was tampered with, and got no checkpoint.", tenant)


def _checkpoint(engine: Engine, tenant: str) -> Signed:
    """A head is signed once, so a quiet tenant gets no new checkpoints."""
    head = engine.database.row(head_of(tenant))
    if head and head.mac != mac(engine, tenant, head.number, head.hash):
        raise ConflictError("The audit chain's last link is not genuine. Run `mnemoray audit verify`.")
    number, link_hash = (head.number, head.hash) if head else (0, GENESIS)
    statement = {"type": CHECKPOINT, "tenant": tenant, "link": number, "hash": link_hash}
    signed = sign(engine, statement | {"at": engine.clock().isoformat()})
    if head is None:
        return signed
    place = {"tenant": tenant, "number": number}
    with suppress(IntegrityError), engine.database.transaction() as connection:
        connection.execute(audit_checkpoints.insert(), place | {"signed": signed.model_dump_json().encode()})
        announce(engine, connection, tenant, CHECKPOINT, signed.model_dump())
    return Signed.model_validate_json(engine.database.rows(select(audit_checkpoints.c.signed).filter_by(**place))[0][0])
