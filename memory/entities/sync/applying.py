"""What one captured row does to its user's entities and slots."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from msgspec.structs import replace
from pydantic import ValidationError

from memory.engine import Engine
from memory.entities.records import StoredEntity
from memory.entities.store import draft, merged, remove, save
from memory.entities.sync.debezium import UNAVAILABLE, Event, as_text
from memory.entities.sync.mapping import EntityMapping, TableMapping
from memory.entities.sync.rows import Held, Row, rows_of_user
from memory.entities.types import Types, validated
from memory.entities.views import Shelf
from memory.errors import InvalidError
from memory.language.values import words
from memory.policy.slots import Slots
from memory.policy.tenants import Policy
from memory.privacy.masking import Masked
from memory.stores.rows import User
from memory.stores.users import Transaction
from memory.writing.forms import put_form, read_form
from memory.writing.lookup import Claims
from mnemoray.wire.entities import NewEntity
from mnemoray.wire.fields import Id, Request
from mnemoray.wire.inference import Encoding, Operation
from mnemoray.wire.memories import NewMemory


class _Owner(Request):
    user_id: Id


@dataclass(frozen=True)
class Form:
    new: NewMemory
    masked: Masked
    operation: Operation


@dataclass
class Wanted:
    """What a row should set. Reading it touches no store, so a faulty request changes nothing."""

    user_id: str | None = None
    entity: NewEntity | None = None
    drafted: StoredEntity | None = None
    forms: dict[str, Form] = field(default_factory=dict)
    unchanged: set[str] = field(default_factory=set)
    """Slots whose columns the event left out."""
    refusals: list[str] = field(default_factory=list)


def read_wanted(event: Event, table: TableMapping, policy: Policy, now: datetime) -> Wanted:
    row = event.row
    if row is None or row[table.user] is None or not as_text(row[table.user]).strip():
        return Wanted()
    wanted = Wanted(validated(_Owner, {"user_id": as_text(row[table.user])}, "its user").user_id)
    if table.entity:
        wanted.entity = _entity(event, row, table.entity)
        at = event.position.time(now)
        wanted.drafted = replace(draft(wanted.entity, policy.entity_types, now), updated_at=at)
    for slot, column in table.slots.items():
        if row[column] == UNAVAILABLE:
            wanted.unchanged.add(slot)
        elif row[column] is not None and (value := as_text(row[column]).strip()):
            try:
                new = NewMemory(slot=slot, value=value, source="sync")
                masked, operation = read_form(new, policy.slots, f"{slot}: ")
                assert operation is not None
                wanted.forms[slot] = Form(new, masked, operation)
            except (InvalidError, ValidationError) as error:  # One odd cell must not stop the stream.
                wanted.refusals.append(
                    str(error) if isinstance(error, InvalidError) else f"{slot}: value: is not usable."
                )
    return wanted


@dataclass(frozen=True)
class Applier:
    engine: Engine
    user: User
    change: Transaction
    policy: Policy
    encodings: Mapping[str, Encoding | None]

    def apply(self, row: Row, wanted: Wanted, at: datetime) -> Held:
        held = row.held(self.user)
        at = max(at, held.at or at)  # The log's order holds even where the database's clock went back.
        name = (wanted.entity.type, wanted.entity.id) if wanted.entity else None
        gone = self.change.snapshot.view(Shelf).get(*held.entity) if held.entity and held.entity != name else None
        if gone and gone.origin == row.digest:
            remove(self.change, gone)
        if wanted.entity and wanted.drafted:
            self._put_entity(row, wanted.entity, wanted.drafted, self.policy.entity_types)
        values = {slot: form.operation.value for slot, form in wanted.forms.items()}
        values |= {slot: value for slot, value in held.slots.items() if slot in wanted.unchanged}
        for slot, form in wanted.forms.items():
            if held.slots.get(slot) != form.operation.value:
                self._set(slot, form, at, self.policy.slots)
        for slot, value in held.slots.items():
            if slot not in values or words(values[slot]) != words(value):
                self._end(row, slot, value, at)
        return Held(name, values, at)

    def _put_entity(self, row: Row, new: NewEntity, drafted: StoredEntity, types: Types) -> None:
        old = self.change.snapshot.view(Shelf).get(new.type, new.id)
        if left_out := [column for column, value in new.state.items() if value == UNAVAILABLE]:
            state = {column: value for column, value in new.state.items() if column not in left_out}
            state |= {column: old.summary[column] for column in left_out if old and column in old.summary}
            again = draft(new.model_copy(update={"state": state}), types, self.change.now)
            drafted = replace(again, updated_at=drafted.updated_at)
        if (entity := merged(old, new, replace(drafted, origin=row.digest))) != old:
            save(self.engine, self.user, self.change, [entity])

    def _set(self, slot: str, form: Form, at: datetime, slots: Slots) -> None:
        if slots[slot].owner == "sync":  # Nothing that was said outranks the owner, however recently.
            said = self.change.snapshot.view(Claims).in_slot("user", None, slot)
            at = max([at, *(fact.since for fact in said if fact.source != "sync")])
        new = form.new.model_copy(update={"valid_from": at})
        put_form(self.change, new, (form.masked, form.operation), self.encodings.get(form.masked.text), slots)

    def _end(self, row: Row, slot: str, value: str, at: datetime) -> None:
        """The fact keeps its history. It stays if another of the user's rows says the same."""
        for fact in self.change.snapshot.view(Claims).in_slot("user", None, slot):
            if fact.source == "sync" and fact.status == "active" and words(fact.value) == words(value):
                others = (
                    other for other in rows_of_user(self.change.connection, self.user) if other.digest != row.digest
                )
                if not any(other.held(self.user).slots.get(slot) == value for other in others):
                    end = max(at, fact.since)
                    self.change.update(fact, "superseded", status="superseded", ended_at=end, valid_until=end)


def _entity(event: Event, row: Mapping[str, Any], mapped: EntityMapping) -> NewEntity:
    names = [row[column] for column in mapped.aliases]
    aliases = [text[:512] for name in names if name is not None and (text := as_text(name).strip())]
    fields = {
        "type": mapped.type,
        "id": as_text(row[mapped.id]) if mapped.id and row[mapped.id] is not None else ":".join(event.key),
        "aliases": aliases if mapped.aliases and UNAVAILABLE not in names else None,
        "state": {column: row[column] for column in mapped.state or row},
    }
    return validated(NewEntity, fields, "its entity")
