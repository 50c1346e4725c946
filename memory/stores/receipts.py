"""Small sealed values under keyed hashes, which record what a user's requests have already brought."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, select

from memory.stores.rows import User
from memory.stores.schema import receipts

_OWNED = receipts.c.owner == bindparam("epoch")
_FIND = select(receipts.c.digest, receipts.c.sealed).where(
    _OWNED, receipts.c.digest.in_(bindparam("digests", expanding=True))
)
_REPLACE = receipts.update().where(_OWNED, receipts.c.digest == bindparam("name"))
_INSERT = receipts.insert()


def find_receipts(run: Callable[..., Iterable[Any]], user: User, digests: Collection[str]) -> dict[str, bytes]:
    """`run` is a database's `rows` or a connection's `execute`. The values are still sealed."""
    return {digest: sealed for digest, sealed in run(_FIND, {"epoch": user.epoch, "digests": list(digests)})}  # noqa: C416


def save_receipts(connection: Connection, user: User, values: Mapping[str, object], existing: Collection[str]) -> None:
    added = []
    for digest, value in values.items():
        sealed = user.seal(value, digest)
        if digest in existing:
            connection.execute(_REPLACE, {"epoch": user.epoch, "name": digest, "sealed": sealed})
        else:
            added.append({"owner": user.epoch, "digest": digest, "sealed": sealed})
    if added:
        connection.execute(_INSERT, added)
