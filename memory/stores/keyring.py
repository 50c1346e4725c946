"""The key store: master key -> root key -> one random key for each user."""

import hashlib
import os

from cryptography.exceptions import InvalidTag
from sqlalchemy import Column, MetaData, Table, select

from memory.clock import utc_now
from memory.errors import SetupError
from memory.privacy.sealing import Sealer
from memory.stores.columns import Blob, Hex, Instant, Name
from memory.stores.database import Database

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


def has_root(database: Database) -> bool:
    return database.row(select(root_keys.c.name)) is not None


def create_root(database: Database, master_key: str) -> None:
    salt = os.urandom(16)
    wrapped = _master(master_key, salt).seal(os.urandom(32), "root")
    with database.transaction() as connection:
        connection.execute(root_keys.insert().values(name="root", salt=salt, wrapped=wrapped, wrapped_at=utc_now()))


def _master(master_key: str, salt: bytes) -> Sealer:
    """Stretched, because an operator may have typed it."""
    return Sealer(hashlib.scrypt(master_key.encode(), salt=salt, n=2**14, r=8, p=1, dklen=32))


class Keyring:
    def __init__(self, database: Database, master_key: str) -> None:
        self.database = database
        (row,) = database.rows(select(root_keys))
        try:
            self.root = Sealer(_master(master_key, row.salt).open(row.wrapped, "root"))
        except InvalidTag:
            raise SetupError(
                "The master key does not open this key store. Set MNEMORAY_MASTER_KEY to the key that it was made with."
            ) from None

    def create(self, epoch: str) -> None:
        with self.database.transaction() as connection:
            connection.execute(user_keys.insert().values(epoch=epoch, wrapped=self.root.seal(os.urandom(32), epoch)))

    def find(self, epoch: str) -> Sealer | None:
        row = self.database.row(select(user_keys.c.wrapped).where(user_keys.c.epoch == epoch))
        return Sealer(self.root.open(row.wrapped, epoch)) if row else None

    def destroy(self, epoch: str) -> None:
        with self.database.transaction() as connection:
            connection.execute(user_keys.delete().where(user_keys.c.epoch == epoch))
