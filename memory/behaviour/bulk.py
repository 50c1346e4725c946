"""Work in bulk: rows that leave a user's revision and warm context as they are, and passes over many users."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar, cast

from sqlalchemy import Column, Connection, Select, bindparam, select

from memory.engine import Engine
from memory.errors import ErasingError
from memory.stores.rows import User
from memory.stores.schema import users

T = TypeVar("T")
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


def each_user(engine: Engine, owners: Select, work: Callable[[Engine, User], object]) -> None:
    """`owners` selects one column of epochs. Paging walks that column's index, so this is for infrequent jobs."""
    rows = engine.database.paged(owners, cast(Column[str], owners.selected_columns[0]))
    each_of(engine, (epoch for (epoch,) in rows), work)


def each_of(engine: Engine, epochs: Iterable[str], work: Callable[[Engine, User], object]) -> None:
    each_sparing(epochs, lambda epoch: (user := engine.users.at_epoch(epoch)) and work(engine, user))


def each_sparing(items: Iterable[T], work: Callable[[T], object]) -> None:
    """One failure spares the rest, and is raised at the end. A user who is being erased is no failure."""
    failure = None
    for item in items:
        try:
            with suppress(ErasingError):
                work(item)
        except Exception as error:
            failure = error
    if failure:
        raise failure
