"""Turns a change into sealed rows, and rows back into a snapshot."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Union

import msgspec
from sqlalchemy import Connection, bindparam, select

from memory.change import Change
from memory.declared import declared
from memory.privacy.sealing import Sealer
from memory.records import Record
from memory.snapshot import Snapshot
from memory.stores.database import AnyRow
from memory.stores.schema import audit, outbox, records

CHANGED_SINCE = select(records.c.id, records.c.revision, records.c.sealed).where(
    records.c.owner == bindparam("owner"), records.c.revision > bindparam("since")
)
_UPDATE_RECORD = records.update().where(records.c.id == bindparam("record_id"))
_INSERT_RECORD, _INSERT_ENTRY, _INSERT_EVENT = records.insert(), audit.insert(), outbox.insert()


@dataclass(frozen=True, slots=True)
class User:
    """A user as the last check of their row found them."""

    ref: str
    tenant: str
    epoch: str
    revision: int
    sealer: Sealer

    def seal(self, value: object, label: str) -> bytes:
        return self.sealer.seal(msgspec.msgpack.encode(value), label)

    def open(self, sealed: bytes, label: str, kind: Any) -> Any:
        return msgspec.msgpack.decode(self.sealer.open(sealed, label), type=kind)


@cache
def record_decoder() -> msgspec.msgpack.Decoder[Any]:
    declared("records")
    return msgspec.msgpack.Decoder(Union[tuple(Record.__subclasses__())])  # noqa: UP007


def load_rows(snapshot: Snapshot, user: User, rows: Iterable[AnyRow], revision: int) -> None:
    """`rows` must come from one query, made after `revision` was read."""
    decode, unseal = record_decoder().decode, user.sealer.open
    loaded: list[Record] = []
    removed: dict[str, Record | None] = {}
    for record_id, row_revision, sealed in rows:
        revision = max(revision, row_revision)
        if sealed is None:
            removed[record_id] = None
        else:
            loaded.append(decode(unseal(sealed, record_id)))
            snapshot.sealed_bytes += 0 if record_id in snapshot.records else len(sealed)
    loaded.sort(key=lambda record: record.order)
    snapshot.apply(removed | {record.id: record for record in loaded})
    snapshot.revision = revision


def write_rows(connection: Connection, user: User, change: Change) -> None:
    scope = {"tenant": user.tenant, "owner": user.epoch, "revision": change.revision}
    added, replaced = [], []
    for record_id, old in change.before.items():
        record = change.snapshot.records.get(record_id)
        task, due_at = (record and record.task()) or (None, None)
        sealed = user.seal(record, record_id) if record else None
        row = {"task": task, "due_at": due_at, "sealed": sealed}
        if old:
            replaced.append({"record_id": record_id, "revision": change.revision} | row)
        else:
            added.append({"id": record_id} | scope | row)
            change.snapshot.sealed_bytes += len(sealed or b"")
    scope["at"] = change.now
    entries = [
        scope | {"record_id": entry.record_id, "action": entry.action, "sealed": user.seal(entry.cause, "audit")}
        for entry in change.entries
    ]
    user_id = {"user_id": change.snapshot.profile.user_id}
    events = [scope | {"type": e.type, "sealed": user.seal(user_id | e.data, "event")} for e in change.events()]
    writes = (_INSERT_RECORD, added), (_UPDATE_RECORD, replaced), (_INSERT_ENTRY, entries), (_INSERT_EVENT, events)
    for statement, rows in writes:
        if rows:
            connection.execute(statement, rows)
