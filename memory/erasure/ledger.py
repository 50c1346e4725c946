"""Reads and writes the record of each erasure."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, select
from sqlalchemy.exc import IntegrityError

from memory.engine import Engine
from memory.erasure.schema import destroyed_keys, erasures
from memory.stores.database import AnyRow
from memory.stores.schema import api_keys, users
from mnemoray.wire.erasures import Erasure


def opened(engine: Engine, row: AnyRow) -> Erasure:
    return Erasure.model_validate_json(engine.keyring.root.open(row.sealed, f"erasure/{row.epoch}"))


def start(engine: Engine, connection: Connection, erasure: Erasure, epoch: str) -> None:
    """Ends the epoch, which waits for a write in flight and refuses all later ones."""
    now = engine.clock()
    connection.execute(users.update().where(users.c.epoch == epoch).values(ended_at=now))
    row = erasure.model_dump(include={"id", "tenant", "subject", "phase", "requested_at"})
    connection.execute(
        erasures.insert(), row | {"epoch": epoch, "due_at": now, "sealed": _sealed(engine, erasure, epoch)}
    )


@contextmanager
def editing(engine: Engine, erasure_id: str) -> Iterator[tuple[Connection, Erasure]]:
    """A transaction that holds the erasure's lock, and saves what was changed in it."""
    this = erasures.c.id == erasure_id
    with engine.database.transaction() as connection:
        row = connection.execute(select(erasures).where(this).with_for_update()).one()
        erasure = opened(engine, row)
        yield connection, erasure
        sealed = _sealed(engine, erasure, row.epoch)
        connection.execute(erasures.update().where(this).values(phase=erasure.phase, sealed=sealed))


def destroy_key(engine: Engine, erasure: Erasure, epoch: str) -> None:
    row = erasure.model_dump(include={"subject", "requested_at"}) | {"epoch": epoch}
    with suppress(IntegrityError), engine.keyring.database.transaction() as connection:
        connection.execute(destroyed_keys.insert(), row | {"sealed": _sealed(engine, erasure, epoch)})
    engine.keyring.destroy(epoch)
    engine.users.evict(epoch)


def delete_api_keys(connection: Connection, erasure: Erasure) -> int:
    """Those confined to the person. Their names may tell who it was, and they must not reach the id's next user."""
    theirs = api_keys.c.user_ref == erasure.subject, api_keys.c.created_at <= erasure.requested_at
    return connection.execute(api_keys.delete().where(*theirs)).rowcount


def _sealed(engine: Engine, erasure: Erasure, epoch: str) -> bytes:
    """Bound to the epoch, so that a copied row cannot erase somebody else."""
    return engine.keyring.root.seal(erasure.model_dump_json().encode(), f"erasure/{epoch}")
