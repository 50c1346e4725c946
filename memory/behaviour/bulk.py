"""Writes to a user's bulk rows, which leave their revision, and so their warm context, as it is."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, bindparam, select

from memory.engine import Engine
from memory.errors import ErasingError
from memory.stores.rows import User
from memory.stores.schema import users

_LOCK = select(users.c.ref).where(users.c.epoch == bindparam("key"), users.c.ended_at.is_(None)).with_for_update()


@contextmanager
def locked(engine: Engine, user: User) -> Iterator[Connection]:
    """Holds the user's row, so that writers take turns and no row can land after an erasure."""
    with engine.database.transaction() as connection:
        hold(connection, user)
        yield connection


def hold(connection: Connection, user: User) -> None:
    if connection.execute(_LOCK, {"key": user.epoch}).first() is None:
        raise ErasingError("This user is being erased. Write again once the erasure is completed.")
