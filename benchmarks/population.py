"""Fills PostgreSQL with very many users, far faster than they could write.

A few persons are sent through the real write path. Every other user holds a copy of one person's records, under ids and
a key of their own. The copies have no audit entries.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, cast

import msgspec
from sqlalchemy import Table

from benchmarks.recall import User as Person
from benchmarks.service import Api
from memory.access.keys import FIRST_TENANT
from memory.engine import Engine
from memory.ports import Encoder, Tagger
from memory.privacy.sealing import Sealer
from memory.records import Profile, Record
from memory.settings import MemorySettings
from memory.stores.database import Database
from memory.stores.keyring import user_keys
from memory.stores.schema import records, users

PERSONS = 40
MESSAGES = (40, *[3] * 19)
"""One user in twenty has said much."""
_STEM = "the stem of every id of a copy"[:24]
_PER_COMMIT = 20_000
_ACTIVE_WITHIN = timedelta(days=90)


@dataclass(frozen=True)
class _Row:
    suffix: str
    task: str | None
    due_us: int | None
    packed: bytes


def user_id(number: int) -> str:
    return f"user-{number}"


class Population:
    def __init__(self, settings: MemorySettings, api: Api, persons: Sequence[Person]) -> None:
        self.size, self.rows = 0, 0
        self._settings = settings
        with api.http() as http, closing(self._engine()) as engine:
            caller, self._models = engine.keys.authenticate(api.admin_key), []
            for number in range(PERSONS):
                said = persons[number % len(persons)].messages[number:][: MESSAGES[number % len(MESSAGES)]]
                messages = [{"role": "user", "content": message.content} for message in said]
                http.post("/v1/remember", json={"user_id": f"model-{number}", "messages": messages}).raise_for_status()
                with engine.users.read(engine.users.find(caller, f"model-{number}")) as snapshot:
                    self._models.append((snapshot.revision, _rows(snapshot.records.values())))

    def grow_to(self, size: int) -> None:
        with closing(self._engine()) as engine:
            while self.size < size:
                self._add(engine, range(self.size, end := min(size, self.size + _PER_COMMIT)))
                self.size = end

    def _engine(self) -> Engine:
        return Engine(self._settings, cast(Encoder, None), cast(Tagger, None))

    def _add(self, engine: Engine, numbers: range) -> None:
        now, root = engine.clock(), engine.keyring.root
        people = [(number, os.urandom(16).hex(), os.urandom(32)) for number in numbers]
        with _copying(engine.keyring.database, user_keys) as write:
            for _, epoch, secret in people:
                write((epoch, root.seal(secret, epoch)))
        with _copying(engine.database, users) as write:
            for number, epoch, _ in people:
                revision, active = self._models[number % PERSONS][0], now - _ACTIVE_WITHIN * (number % 97 / 97)
                ref = engine.users.ref(FIRST_TENANT, user_id(number))
                write((ref, FIRST_TENANT, epoch, revision, _us(active), None, revision, None))
        with _copying(engine.database, records) as write:
            for number, epoch, secret in people:
                sealer, (revision, rows), stem = Sealer(secret), self._models[number % PERSONS], f"{number:024x}"
                profile = msgspec.msgpack.encode(Profile(id=epoch, user_id=user_id(number), order=1))
                write((epoch, FIRST_TENANT, epoch, 1, None, None, sealer.seal(profile, epoch)))
                for row in rows:
                    sealed = sealer.seal(row.packed.replace(_STEM.encode(), stem.encode()), stem + row.suffix)
                    write((stem + row.suffix, FIRST_TENANT, epoch, revision, row.task, row.due_us, sealed))
                self.rows += len(rows) + 1


def _rows(stored: Iterable[Record]) -> list[_Row]:
    kept = [record for record in stored if not isinstance(record, Profile)]
    suffixes, rows = {record.id: f"{place:08x}" for place, record in enumerate(kept)}, []
    for record in kept:
        packed, (task, due_at) = msgspec.msgpack.encode(record), record.task() or (None, None)
        for old, suffix in suffixes.items():
            packed = packed.replace(old.encode(), (_STEM + suffix).encode())
        rows.append(_Row(suffixes[record.id], task, _us(due_at) if due_at else None, packed))
    return rows


def _us(time: datetime) -> int:
    return (time - datetime.fromtimestamp(0, UTC)) // timedelta(microseconds=1)


@contextmanager
def _copying(database: Database, table: Table) -> Iterator[Any]:
    """Row-level security allows no COPY, so the settings must name a superuser."""
    with database.transaction() as connection:
        connection.exec_driver_sql("SET LOCAL synchronous_commit = off")
        cursor: Any = connection.connection.cursor()
        with cursor.copy(f"COPY {table.name} ({', '.join(table.c.keys())}) FROM STDIN (FORMAT BINARY)") as copy:
            kinds = [column.type.compile(connection.dialect).partition("(")[0].lower() for column in table.c]
            copy.set_types(kinds)
            yield copy.write_row
