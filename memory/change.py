"""One transaction on one user. Nothing changes a record but this, so nothing changes without its audit entry."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from memory.records import Record
from memory.snapshot import Snapshot
from memory.writing.lookup import Quoting
from mnemoray.wire.memories import Operator

R = TypeVar("R", bound=Record)
_ORDERS_PER_REVISION = 1 << 24


class Cause(Struct, frozen=True, omit_defaults=True):
    """Why something changed. It points at its evidence and holds no words, so a deletion never rewrites the log."""

    operator: Operator
    trigger: str
    key_id: str | None = None
    confidence: float | None = None
    model: str | None = None
    statement_id: str | None = None

    def about(self, statement_id: str | None) -> "Cause":
        return replace(self, statement_id=statement_id)


@dataclass(frozen=True, slots=True)
class Entry:
    record_id: str
    action: str
    cause: Cause


@dataclass(frozen=True, slots=True)
class Event:
    type: str
    data: dict[str, Any]
    """Ids and numbers; never a memory's words."""


class Change:
    """The snapshot shows each step at once, and `undo` takes them back if the transaction fails."""

    def __init__(self, snapshot: Snapshot, now: datetime, cause: Cause) -> None:
        self.snapshot = snapshot
        self.now = now
        self.cause = cause
        self.revision = snapshot.revision + 1
        self.before: dict[str, Record | None] = {}
        self.entries: list[Entry] = []
        self._events: list[Event] = []
        self._announced: dict[str, None] = {}

    def put(self, record: R, action: str, cause: Cause | None = None, *, announce: bool = True) -> R:
        if not record.order:
            record = replace(record, order=self.revision * _ORDERS_PER_REVISION + len(self.entries))
        self._set(record.id, record, action, cause, announce)
        return record

    def update(self, record: R, action: str, cause: Cause | None = None, **fields: Any) -> R:
        return self.put(replace(record, **fields), action, cause)

    def amend(self, record: R, **fields: Any) -> R:
        """An update that shares the audit entry of the record's earlier step in this change, if it had one."""
        record = replace(record, **fields)
        if record.id not in self.before:
            return self.put(record, "updated")
        self.snapshot.apply({record.id: record})
        return record

    def set_timezone(self, name: str | None) -> None:
        """The zone of the latest request that named one is the user's."""
        if name and name != self.snapshot.profile.timezone:
            self.update(self.snapshot.profile, "updated", timezone=name)

    @property
    def deleted_words(self) -> bool:
        return self.snapshot.profile.deleted_at_revision == self.revision

    def void_transcripts(self) -> None:
        """Words were deleted or corrected, and a live session, or a turn kept from one, may still repeat them."""
        for record in self.snapshot.view(Quoting).under("previous"):
            self.put(replace(record, previous=None), "updated", announce=False)
        if not self.deleted_words:
            self.update(self.snapshot.profile, "updated", deleted_at_revision=self.revision)
            for quoting in self.snapshot.dependents(self.snapshot.profile.id):
                self.remove(quoting)

    def remove(self, record: Record, action: str = "deleted", cause: Cause | None = None) -> None:
        """For a statement or a fact, use writing/forgetting.py, which also sees to what cites it."""
        self._set(record.id, None, action, cause, announce=True)

    def log(self, record_id: str, action: str, cause: Cause | None = None) -> None:
        self.entries.append(Entry(record_id, action, cause or self.cause))

    def announce(self, event_type: str, **data: Any) -> None:
        self._events.append(Event(event_type, data))

    def changed(self) -> list[Record]:
        """The records that it added or replaced, as they are now."""
        return [record for record_id in self.before if (record := self.snapshot.records.get(record_id))]

    def events(self) -> Iterator[Event]:
        for record_id in self._announced:
            old, new = self.before[record_id], self.snapshot.records.get(record_id)
            was_shown, is_shown = bool(old and old.is_memory()), bool(new and new.is_memory())
            if was_shown or is_shown:
                verb = "purged" if not is_shown else "updated" if was_shown else "created"
                yield Event(f"memory.{verb}", {"memory_id": record_id})
        yield from self._events

    def undo(self) -> None:
        self.snapshot.apply(self.before)

    def _set(self, record_id: str, record: Record | None, action: str, cause: Cause | None, announce: bool) -> None:
        self.before.setdefault(record_id, self.snapshot.records.get(record_id))
        self.snapshot.apply({record_id: record})
        self.log(record_id, action, cause)
        if announce:
            self._announced[record_id] = None
