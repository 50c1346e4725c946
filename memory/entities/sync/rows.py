"""What is known of each captured row: its last position, whose it is, and what it set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

import msgspec
from sqlalchemy import Connection, select
from sqlalchemy.exc import IntegrityError

from memory.engine import Engine
from memory.entities.schema import captured_rows
from memory.entities.sync.debezium import Position
from memory.stores.database import AnyRow
from memory.stores.rows import User

_ROWS = captured_rows.c


class OvertakenError(Exception):
    """Another request changed the row after it was read."""


class Held(msgspec.Struct, frozen=True, array_like=True):
    """Sealed under its owner's key."""

    entity: tuple[str, str] | None = None
    slots: dict[str, str] = {}
    at: datetime | None = None


@dataclass(frozen=True)
class Row:
    digest: str
    source: str
    position: Position | None = None
    owner: str | None = None
    version: int = 0
    sealed: bytes | None = None

    def held(self, user: User | None) -> Held:
        return (
            user.open(self.sealed, self.digest, Held) if user and self.sealed and self.owner == user.epoch else Held()
        )


def read_rows(engine: Engine, digests: Iterable[str]) -> dict[str, Row]:
    return {
        row.digest: _row(row) for row in engine.database.rows(select(captured_rows).where(_ROWS.digest.in_(digests)))
    }


def rows_of_table(engine: Engine, source: str) -> Iterator[Row]:
    return map(_row, engine.database.paged(select(captured_rows).where(_ROWS.source == source), _ROWS.digest))


def rows_of_user(connection: Connection, user: User) -> Iterator[Row]:
    return map(_row, connection.execute(select(captured_rows).where(_ROWS.owner == user.epoch)).all())


def write_row(
    connection: Connection, row: Row, position: Position | None, user: User | None = None, held: Held | None = None
) -> Row:
    """Only if nobody has written it since it was read."""
    owner, sealed = (user.epoch, user.seal(held, row.digest)) if user else (None, None)
    values = {
        "owner": owner,
        "sealed": sealed,
        "version": row.version + 1,
        "position": msgspec.msgpack.encode(position),
    }
    if row.version:
        unchanged = captured_rows.update().filter_by(digest=row.digest, version=row.version)
        if not connection.execute(unchanged, values).rowcount:
            raise OvertakenError
    else:
        try:
            connection.execute(captured_rows.insert(), values | {"digest": row.digest, "source": row.source})
        except IntegrityError:
            raise OvertakenError from None
    return Row(row.digest, row.source, position, owner, row.version + 1, sealed)


def _row(row: AnyRow) -> Row:
    position = msgspec.msgpack.decode(row.position, type=Position)
    return Row(row.digest, row.source, position, row.owner, row.version, row.sealed)
