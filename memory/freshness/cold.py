"""The cold tier, and the two ways to give a memory a new term: restoring and confirming."""

from collections.abc import Mapping

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.change import Change
from memory.engine import Engine
from memory.errors import ConflictError
from memory.freshness.renewal import is_temporary, retention
from memory.listing import Kept, find_memory, present, present_all
from memory.policy.slots import Slot
from memory.records import Fact
from memory.writing.arbitration import overruled, settle
from memory.writing.editing import edit_memory
from memory.writing.notes import sort_out
from mnemoray.wire.freshness import Confirm
from mnemoray.wire.memories import EditMemory, Memory

STALE, UNCONFIRMED, CONFIRMED = "stale", "needs_confirmation", "confirmed_at"
"""Keys of a memory's `details`."""


def export_archive(engine: Engine, caller: Caller, user_id: str) -> bytes:
    """As JSON Lines, oldest first."""
    caller.require("read")
    with engine.users.read(engine.users.find(caller, user_id)) as snapshot:
        archived = (record for record in snapshot.records.values() if getattr(record, "status", "") == "archived")
        memories = present_all(snapshot, caller, engine.clock(), sorted(archived, key=lambda record: record.order))
    return b"".join(memory.model_dump_json().encode() + b"\n" for memory in memories)


def restore(engine: Engine, caller: Caller, memory_id: str) -> Memory:
    """A fact goes through arbitration again, so it never displaces what was said after it."""
    caller.require("write")
    caller.require("read")
    user, slots = engine.users.owning(caller, memory_id), engine.policies.of(caller.tenant).slots
    with engine.users.change(user, caller.cause("restore")) as change:
        record = find_memory(change.snapshot, caller, memory_id, change.now)
        return present(change.snapshot, _thaw(change, record, slots) if record.status == "archived" else record)


def confirm(engine: Engine, caller: Caller, memory_id: str, request: Confirm) -> Memory:
    caller.require("write")
    caller.require("read")
    user, slots = engine.users.owning(caller, memory_id), engine.policies.of(caller.tenant).slots
    with engine.users.read(user) as snapshot:
        _require_active(find_memory(snapshot, caller, memory_id, engine.clock()).status)
    if request.text or request.value:
        edit_memory(engine, caller, memory_id, EditMemory(text=request.text, value=request.value))
    with engine.users.change(user, caller.cause("confirm")) as change:
        record = find_memory(change.snapshot, caller, memory_id, change.now)
        _require_active(record.status)
        record = _renewed(change, record, slots)
        details = record.details | {CONFIRMED: change.now.isoformat(timespec="seconds")}
        return present(change.snapshot, change.update(record, "confirmed", details=details))


def _require_active(status: str) -> None:
    if status != "active":
        raise ConflictError(f"This memory is {status}. Only an active one can be confirmed; restore an archived one.")


def _renewed(change: Change, record: Kept, slots: Mapping[str, Slot]) -> Kept:
    expires_at = record.expires_at if is_temporary(record) else change.now + retention(record, slots)
    details = {name: value for name, value in record.details.items() if name not in (STALE, UNCONFIRMED)}
    return replace(record, expires_at=expires_at, used_at=change.now, details=details)


def _thaw(change: Change, record: Kept, slots: Mapping[str, Slot]) -> Kept:
    if is_temporary(record):
        raise ConflictError("This memory held only for a time, which is over. Add it anew if it holds again.")
    record = _renewed(change, record, slots)
    if not isinstance(record, Fact) or record.slot not in slots or record.ended_at:
        ended = isinstance(record, Fact) and record.ended_at
        return change.update(record, "restored", status="superseded" if ended else "active")
    if overruled(change, record, slots):
        raise ConflictError(f"The business system owns the slot {record.slot}, and has set it since.")
    change.remove(record, "restored")
    holder = settle(change, replace(record, status="active"), slots)
    sort_out(change, record.cites(), slots)
    return holder
