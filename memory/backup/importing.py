"""Makes a user out of an export, in this installation or another."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec

from memory.access.caller import Caller
from memory.behaviour.events import Event, store_events
from memory.engine import Engine
from memory.entities.records import StoredEntity
from memory.entities.store import save
from memory.errors import ConflictError, InvalidError, UnavailableError
from memory.grants.records import SignedGrant, SigningKey
from memory.identity.records import Merge, Shared
from memory.privacy.masking import mask
from memory.records import Fact, Profile, Record, Statement
from memory.snapshot import Snapshot
from memory.stores.receipts import find_receipts, save_receipts
from memory.stores.rows import record_decoder
from memory.vault.moving import import_vault
from memory.writing.finishing import encode_again
from mnemoray.wire.backups import ExportedEvent, Import, Imported

_ID = re.compile("[0-9a-f]{32}")
_TIME_DIGITS = 12
_LEFT_OUT = (Profile, Shared, Merge, SigningKey, SignedGrant)
"""They tie the exported user to other users and agents. A revoked grant must not come back this way."""
_ENCODED_AT_ONCE = 256


def import_user(engine: Engine, caller: Caller, request: Import) -> Imported:
    """All or nothing, and once. It is for admins, because its records skip admission, review and the slots' owners."""
    caller.require("admin")
    export = request.export
    given = _checked(_decoded(export.records), engine.policies.of(caller.tenant).slots)
    events = [_event(index, event) for index, event in enumerate(export.events)]
    user = engine.users.ensure(caller, request.user_id)
    # Ids are unique across users, and the exported ones may still be in use.
    ids = {old: old[:_TIME_DIGITS] + user.sealer.digest("import", old)[_TIME_DIGITS:] for old in given.records}
    ids |= dict.fromkeys(given.of(Profile), user.epoch)  # What cites the profile must go at the next deletion.
    records = _decoded(_renamed(export.records, ids))
    digest = user.sealer.digest("import", list(ids), events)
    with engine.users.change(user, caller.cause("import")) as change:
        if find_receipts(change.connection.execute, user, [digest]):
            return Imported(records=0, events=0)
        if len(change.snapshot.records) > 1:
            raise ConflictError("This user has memories already. Import under a new id, or erase the user first.")
        change.revision = max(change.revision, export.revision + 1)  # Some records name the revision of an edit.
        change.set_timezone(given.profile.timezone)
        kept = [msgspec.structs.replace(record, order=0) for record in records if not isinstance(record, _LEFT_OUT)]
        save(engine, user, change, [record for record in kept if isinstance(record, StoredEntity)])
        for record in kept:
            if not isinstance(record, StoredEntity):
                change.put(record, "imported")
        if export.vault:
            import_vault(engine, user, change, export.vault)
        stored = store_events(change.connection, user, events, change.now)
        save_receipts(change.connection, user, {digest: None}, ())
    statements = [record for record in kept if isinstance(record, Statement)]
    with suppress(UnavailableError):  # The Keeper does the rest.
        for start in range(0, len(statements), _ENCODED_AT_ONCE):
            encode_again(engine, user, statements[start : start + _ENCODED_AT_ONCE])
    return Imported(records=len(kept), events=stored)


def _decoded(plain: list[dict[str, Any]]) -> list[Record]:
    records = []
    for index, fields in enumerate(plain):
        try:
            record = msgspec.convert(fields, record_decoder().type, str_keys=True)
        except msgspec.ValidationError:
            raise InvalidError(f"export.records.{index}: is not a record that this version knows.") from None
        is_statement = isinstance(record, Statement)
        records.append(msgspec.structs.replace(record, vectors=None, domain_vectors=None) if is_statement else record)
    return records


def _checked(records: list[Record], slots: Collection[str]) -> Snapshot:
    given = Snapshot(records)
    if len(given.records) < len(records) or len(given.of(Profile)) > 1:
        raise InvalidError("export.records: an id or the profile is there twice.")
    for index, record in enumerate(records):
        if fault := _fault(given, record, slots):
            raise InvalidError(f"export.records.{index}: {fault}.")
    try:
        given.zone()
    except (KeyError, ValueError, OSError):
        raise InvalidError("export.records: the profile's time zone is not an IANA name.") from None
    return given


def _fault(given: Snapshot, record: Record, slots: Collection[str]) -> str | None:
    if not _ID.fullmatch(record.id):
        return "its id is not 32 hex digits"
    if any(time.tzinfo is None for time in _times(msgspec.to_builtins(record, builtin_types=(datetime,)))):
        return "a time in it has no offset"
    if not record.cites() <= given.records.keys():
        return "it cites a record that is not in the export"
    if isinstance(record, Fact) and not (record.evidence and record.cites() <= given.statements.keys()):
        return "a fact needs a statement as its evidence"
    if isinstance(record, Fact) and record.source != "inferred" and record.slot not in slots:
        return "its slot is not one of this tenant's. Upload the slots first"
    if isinstance(record, Statement) and mask(record.text).text != record.text:
        return "its text holds a secret or an unmasked number"
    return None


def _times(value: Any) -> Iterator[datetime]:
    if isinstance(value, datetime):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _times(item)


def _renamed(value: Any, ids: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {ids.get(name, name): _renamed(item, ids) for name, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, ids) for item in value]
    return ids.get(value, value) if isinstance(value, str) else value


def _event(index: int, exported: ExportedEvent) -> Event:
    with suppress(KeyError, ValueError, OSError):
        event = Event(exported.timestamp.astimezone(UTC), mask(exported.intent).text, exported.timezone)
        if exported.timestamp.tzinfo and event.local:
            return event
    raise InvalidError(f"export.events.{index}: needs a time with an offset, and a known time zone.")
