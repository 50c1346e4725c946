"""A memory's audit entries, with as much of their evidence as still exists."""

from memory.access.caller import Caller
from memory.audit.entries import entries_about
from memory.change import Cause
from memory.engine import Engine
from memory.errors import NotFoundError
from memory.listing import Kept, Listed, find_listed
from memory.records import Fact
from memory.snapshot import Snapshot
from mnemoray.wire.memories import History, HistoryEntry


def history(engine: Engine, caller: Caller, memory_id: str) -> History:
    """Oldest first. A deleted memory keeps its entries, without words; they are not for a key confined to domains."""
    caller.require("read")
    user = engine.users.owning(caller, memory_id)
    rows = entries_about(engine, user, memory_id)
    entries = []
    with engine.users.read(user) as snapshot:
        deleted = memory_id not in snapshot.records
        if deleted and caller.domains is not None:
            raise NotFoundError("No memory has this id.")
        record = None if deleted else find_listed(snapshot, caller, memory_id, engine.clock())
        for row in rows:
            cause: Cause = user.open(row.sealed, "audit", Cause)
            value, evidence = _words(snapshot, caller, record, cause, row.revision) if record else (None, None)
            fields = {name: getattr(cause, name) for name in ("operator", "trigger", "key_id", "confidence", "model")}
            entries.append(
                HistoryEntry(
                    memory_id=memory_id, action=row.action, at=row.at, value=value, evidence=evidence, **fields
                )
            )
    return History(history=entries)


def _words(
    snapshot: Snapshot, caller: Caller, record: Listed, cause: Cause, revision: int
) -> tuple[str | None, str | None]:
    statement = snapshot.statements.get(cause.statement_id or "") or snapshot.statements.get(record.id)
    evidence = _at(statement, statement.text, revision) if statement and caller.sees(statement.domain) else None
    return (_at(record, record.value, revision) if isinstance(record, Fact) else None), evidence


def _at(record: Kept, current: str, revision: int) -> str:
    return next((wording.text for wording in record.earlier if wording.revision > revision), current)
