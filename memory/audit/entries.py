"""A user's audit entries, whether they are still in the table or in the archive."""

import hashlib
import zlib
from collections.abc import Iterable
from datetime import datetime

import msgspec
from sqlalchemy import ColumnElement, bindparam, select

from memory.audit.schema import audit_archive
from memory.engine import Engine
from memory.stores.rows import User
from memory.stores.schema import audit


class AuditEntry(msgspec.Struct, frozen=True, array_like=True):
    revision: int
    record_id: str
    action: str
    at: datetime
    sealed: bytes


_ENTRIES = select(*audit.c[AuditEntry.__struct_fields__]).order_by(audit.c.revision, audit.c.id)
IN_SPAN: ColumnElement[bool] = (
    (audit.c.owner == bindparam("epoch"))
    & (audit.c.tenant == bindparam("tenant_name"))
    & audit.c.revision.between(bindparam("first"), bindparam("last"))
)
_HOT = _ENTRIES.where(IN_SPAN)


def span(user: User, after: int, last: int) -> dict[str, str | int]:
    return {"epoch": user.epoch, "tenant_name": user.tenant, "first": after + 1, "last": last}


def hot_entries(engine: Engine, user: User, after: int, last: int) -> list[AuditEntry]:
    return [AuditEntry(*row) for row in engine.database.rows(_HOT, span(user, after, last))]


def entries_between(engine: Engine, user: User, after: int, last: int) -> list[AuditEntry]:
    """`after` and `last` are revisions at which links end."""
    hot = hot_entries(engine, user, after, last)
    return [*_archived(engine, user, audit_archive.c.last_revision.between(after + 1, last)), *hot]


def entries_about(engine: Engine, user: User, record_id: str) -> list[AuditEntry]:
    """Oldest first. The table is read first, so an entry that is being archived is met twice and never missed."""
    query = _ENTRIES.filter_by(owner=user.epoch, record_id=record_id).order_by(None).order_by(audit.c.id)
    hot = [AuditEntry(*row) for row in engine.database.rows(query)]
    return list(dict.fromkeys([*(e for e in _archived(engine, user) if e.record_id == record_id), *hot]))


def digest_of(entries: list[AuditEntry]) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(entries)).hexdigest()


def packed(user: User, entries: list[AuditEntry]) -> bytes:
    return user.sealer.seal(zlib.compress(msgspec.msgpack.encode(entries)), "audit archive")


def _archived(engine: Engine, user: User, *conditions: ColumnElement[bool]) -> Iterable[AuditEntry]:
    query = select(audit_archive).where(audit_archive.c.owner == user.epoch, *conditions)
    for row in engine.database.paged(query, audit_archive.c.last_revision):
        plain = zlib.decompress(user.sealer.open(row.sealed, "audit archive"))
        yield from msgspec.msgpack.decode(plain, type=list[AuditEntry])
