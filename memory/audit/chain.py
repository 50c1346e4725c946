"""Each tenant's hash chain. The Keeper extends it, so a write waits for no other user's.

A link covers a run of one user's revisions. Those commit in order, which ids from a sequence do not.
"""

import hashlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, fields
from datetime import datetime
from typing import Self

import msgspec
from sqlalchemy import Select, select
from sqlalchemy.exc import IntegrityError

from memory.audit.entries import digest_of, entries_between
from memory.audit.schema import audit_links
from memory.engine import Engine
from memory.stores.database import AnyRow
from memory.stores.schema import audit, users

GENESIS = "0" * 64
_USERS_PER_ROUND = 200
_ENTRIES_PER_LINK = 2000
"""A link holds whole revisions, so its last one can take it past this."""


@dataclass(frozen=True)
class Link:
    epoch: str
    after_revision: int
    last_revision: int
    entries: int
    digest: str
    at: datetime

    @classmethod
    def of(cls, row: AnyRow) -> Self:
        return cls(*(getattr(row, field.name) for field in fields(cls)))

    def hash(self, tenant: str, number: int, previous: str) -> str:
        return hashlib.sha256(msgspec.msgpack.encode([previous, tenant, number, *astuple(self)])).hexdigest()


def mac(engine: Engine, tenant: str, number: int, link_hash: str) -> str:
    """Stops whoever can write to the database from recomputing the chain since the last checkpoint."""
    return engine.keyring.root.digest("audit link", tenant, number, link_hash)


def head_of(tenant: str) -> Select:
    return select(audit_links).filter_by(tenant=tenant).order_by(audit_links.c.number.desc()).limit(1)


def extend_chains(engine: Engine) -> None:
    """Takes in all that was written before the call, and leaves what comes meanwhile to the next."""
    waiting = select(users).where(users.c.unchained_since <= engine.clock(), users.c.ended_at.is_(None))
    more = True
    while more:
        links = defaultdict(list)
        for row in engine.database.rows(waiting.order_by(users.c.unchained_since).limit(_USERS_PER_ROUND)):
            if link := _next_link(engine, row):
                links[row.tenant].append((link, row.revision))
        more = False
        for tenant, ready in links.items():
            with suppress(IntegrityError):  # Another Keeper took the same numbers.
                more |= _append(engine, tenant, ready)


def _next_link(engine: Engine, row: AnyRow) -> Link | None:
    user = engine.users.at_epoch(row.epoch)
    if user is None:
        return None
    beyond = select(audit.c.revision).where(audit.c.owner == row.epoch, audit.c.revision > row.chained_revision)
    full = engine.database.row(beyond.order_by(audit.c.revision).offset(_ENTRIES_PER_LINK - 1).limit(1))
    last = min(row.revision, full.revision) if full else row.revision
    entries = entries_between(engine, user, row.chained_revision, last)
    return Link(row.epoch, row.chained_revision, last, len(entries), digest_of(entries), engine.clock())


def _append(engine: Engine, tenant: str, ready: list[tuple[Link, int]]) -> bool:
    """Each link comes with the revision that its user had when it was made. A user in mid-write is left for later."""
    live = select(users).where(users.c.epoch.in_([link.epoch for link, _ in ready]), users.c.ended_at.is_(None))
    added = []
    with engine.database.transaction() as connection:
        locked = {row.epoch: row for row in connection.execute(live.with_for_update(skip_locked=True))}
        head = connection.execute(head_of(tenant)).first()
        number, link_hash = (head.number, head.hash) if head else (0, GENESIS)
        for link, seen in ready:
            user = locked.get(link.epoch)
            if user is None or user.chained_revision != link.after_revision:
                continue
            number, link_hash = number + 1, link.hash(tenant, number + 1, link_hash)
            place = {"tenant": tenant, "number": number, "hash": link_hash, "hot_since": link.at}
            added.append(asdict(link) | place | {"mac": mac(engine, tenant, number, link_hash)})
            since = user.unchained_since if link.last_revision < seen else link.at if seen < user.revision else None
            # By the primary key: on MySQL, a writer that waits for this row holds its entry in the epoch's index.
            advance = users.update().where(users.c.ref == user.ref)
            connection.execute(advance.values(chained_revision=link.last_revision, unchained_since=since))
        if added:
            connection.execute(audit_links.insert(), added)
    return bool(added)
