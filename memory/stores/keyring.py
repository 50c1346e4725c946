"""The key store: master key -> root key -> one random key for each user."""

import os
from collections.abc import Collection, Iterable

from sqlalchemy import Column, MetaData, Table, bindparam, select

from memory.clock import utc_now
from memory.errors import SetupError
from memory.keys.master import Master, Wrapping
from memory.privacy.sealing import Sealer
from memory.settings import MemorySettings
from memory.stores.columns import Blob, Hex, Instant, Name
from memory.stores.database import AnyRow, Database

CURRENT = "root"

key_metadata = MetaData()

root_keys = Table(
    "root_keys",
    key_metadata,
    Column("name", Name, primary_key=True),
    Column("salt", Blob, nullable=False),
    Column("wrapped", Blob, nullable=False),
    Column("wrapped_at", Instant, nullable=False),
)

user_keys = Table(
    "user_keys",
    key_metadata,
    Column("epoch", Hex, primary_key=True),
    Column("wrapped", Blob, nullable=False),
)
_WRAPPED = select(user_keys).where(user_keys.c.epoch.in_(bindparam("epochs", expanding=True)))


def has_root(database: Database) -> bool:
    return database.row(select(root_keys.c.name)) is not None


def create_root(database: Database, master: Master) -> None:
    wrapping = master.wrap_first(os.urandom(32))
    with database.transaction() as connection:
        connection.execute(root_keys.insert(), wrapping._asdict() | {"name": CURRENT, "wrapped_at": utc_now()})


def unwrap_root(rows: Iterable[AnyRow], master: Master) -> bytes:
    """Each row is the same root under another master key. There are several only during a rotation."""
    for row in sorted(rows, key=lambda row: row.name != CURRENT):
        if root := master.unwrap(Wrapping(row.salt, row.wrapped)):
            return root
    raise SetupError(
        "The master key does not open this key store. Set MNEMORAY_MASTER_KEY, or the key's file or token, to the "
        "key that it was last rotated to; a backup of the keys needs the one of its day."
    )


class Keyring:
    def __init__(self, database: Database, settings: MemorySettings) -> None:
        self.database, self.master, self.cipher = database, Master(settings), settings.cipher
        self.root = Sealer(unwrap_root(database.rows(select(root_keys)), self.master), self.cipher)

    def create(self, epoch: str) -> None:
        with self.database.transaction() as connection:
            connection.execute(user_keys.insert().values(epoch=epoch, wrapped=self.root.seal(os.urandom(32), epoch)))

    def find(self, epoch: str) -> Sealer | None:
        return self.find_many([epoch]).get(epoch)

    def find_many(self, epochs: Collection[str]) -> dict[str, Sealer]:
        rows = self.database.rows(_WRAPPED, {"epochs": epochs})
        return {epoch: Sealer(self.root.open(wrapped, epoch), self.cipher) for epoch, wrapped in rows}

    def destroy(self, epoch: str) -> None:
        with self.database.transaction() as connection:
            connection.execute(user_keys.delete().where(user_keys.c.epoch == epoch))
