"""Which of a user's signing keys and grants have been revoked."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import select

from memory.grants.records import SignedGrant, SigningKey
from memory.grants.schema import revocations
from memory.stores.rows import User
from memory.stores.users import Transaction


class Revoked:
    def __init__(self, run: Callable[..., Iterable[Any]], user: User) -> None:
        """`run` is a database's `rows` or a connection's `execute`."""
        self._user = user
        self._times = {row.digest: row.at for row in run(select(revocations).filter_by(owner=user.epoch))}

    def at(self, record: SigningKey | SignedGrant) -> datetime | None:
        return self._times.get(self._digest(record))

    def add(self, change: Transaction, record: SigningKey | SignedGrant) -> None:
        if not self.at(record):
            row = {"owner": self._user.epoch, "digest": self._digest(record), "at": change.now}
            change.connection.execute(revocations.insert(), row)
            change.log(record.id, "revoked")

    def _digest(self, record: SigningKey | SignedGrant) -> str:
        name = ("signer", record.thumbprint) if isinstance(record, SigningKey) else ("grant", record.jti)
        return self._user.sealer.digest(*name)
