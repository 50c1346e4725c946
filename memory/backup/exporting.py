"""Everything that is kept about one person, as one document."""

import json
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace
from sqlalchemy import select

from memory.access.caller import Caller
from memory.audit.entries import AuditEntry, entries_between
from memory.behaviour.events import read_events
from memory.change import Cause
from memory.engine import Engine
from memory.items.records import StoredItem
from memory.items.screening import screened
from memory.learning.schema import training_samples
from memory.listing import present_all, reveal
from memory.records import Record, Statement
from memory.stores.rows import User
from memory.vault.moving import export_vault
from mnemoray.wire.backups import Export, ExportedEvent, GetExport
from mnemoray.wire.memories import HistoryEntry
from mnemoray.wire.training import Dialogue, Sample

S = TypeVar("S", Sample, Dialogue)


def export_user(engine: Engine, caller: Caller, request: GetExport) -> Export:
    caller.require("read")
    if request.reveal:
        caller.require("reveal")
    caller.require_every_domain("An export")
    user = engine.users.find(caller, request.user_id)
    export = Export(user_id=request.user_id, exported_at=engine.clock())
    if user is None:
        return export
    with engine.users.change(user, caller.cause("export")) as change:
        change.log(change.snapshot.profile.id, "exported whole" if request.reveal else "exported")
    with engine.users.read(user) as snapshot:
        records, export.revision = sorted(snapshot.records.values(), key=lambda r: r.order), snapshot.revision
        deleted_at_revision = snapshot.profile.deleted_at_revision
        export.memories = present_all(snapshot, caller, export.exported_at, records)
    if request.reveal:
        reveal(engine, caller, user, export.memories)
    export.records = [_plain(record, whole=request.reveal) for record in records]
    export.events = [
        ExportedEvent(intent=event.intent, timestamp=event.at, timezone=event.zone)
        for event in read_events(engine, user)
    ]
    export.history = [_history(user, entry) for entry in entries_between(engine, user, 0, export.revision)]
    export.samples = _samples(engine, user, deleted_at_revision, "tagger", Sample)
    export.dialogues = _samples(engine, user, deleted_at_revision, "segmenter", Dialogue)
    vault = export_vault(engine, user)
    export.has_vault, export.vault = vault is not None, vault if request.reveal else None
    return export


def _samples(engine: Engine, user: User, deleted_at_revision: int, model: str, kind: type[S]) -> list[S]:
    """Not those from before the person's last deletion, which may repeat the deleted words and are about to go."""
    own = select(training_samples).filter_by(owner=user.epoch, model=model)
    rows = engine.database.paged(own.where(training_samples.c.revision >= deleted_at_revision), training_samples.c.id)
    return [kind.model_validate_json(user.sealer.open(row.sealed, row.id)) for row in rows]


def _plain(record: Record, *, whole: bool) -> dict[str, Any]:
    """Vectors belong to one encoder, and are made again on import. Any record keeps whole numbers in `numbers`."""
    if isinstance(record, Statement):
        record = replace(record, vectors=None, domain_vectors=None)
    elif isinstance(record, StoredItem):
        value = record.value if whole else json.dumps(screened(json.loads(record.value)))
        record = replace(record, value=value)
    fields = msgspec.to_builtins(record, str_keys=True)
    return {name: value for name, value in fields.items() if name != "order" and (whole or name != "numbers")}


def _history(user: User, entry: AuditEntry) -> HistoryEntry:
    cause = msgspec.structs.asdict(user.open(entry.sealed, "audit", Cause))
    del cause["statement_id"]
    return HistoryEntry(memory_id=entry.record_id, action=entry.action, at=entry.at, **cause)
