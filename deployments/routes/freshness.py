"""The cold tier, confirmation, memory health, shortcuts and slots on trial."""

from typing import Annotated

from fastapi import Query, Response

from deployments.routing import IdempotencyKey, new_router
from memory.access.caller import Caller
from memory.engine import Engine
from memory.freshness import cold, health, report, shortcuts, trials
from mnemoray.wire.fields import Id
from mnemoray.wire.freshness import (
    Confirm,
    Digest,
    MemoryHealth,
    OutcomeCounted,
    ReportOutcome,
    Shortcuts,
    SlotReport,
    Trial,
)
from mnemoray.wire.memories import Memory

router = new_router("freshness")
UserId = Annotated[Id, Query()]


class JsonLines(Response):
    media_type = "application/x-ndjson"


@router.get("/archive", response_class=JsonLines)
def export_archive(engine: Engine, caller: Caller, user_id: UserId) -> JsonLines:
    """One user's cold tier, a memory to a line. GET /v1/memories with `status=archived` lists it in pages."""
    return JsonLines(cold.export_archive(engine, caller, user_id))


@router.post("/memories/{memory_id}/restore")
def restore_memory(engine: Engine, caller: Caller, memory_id: str) -> Memory:
    """Brings a memory back from the cold tier. If a later fact has taken its place, it comes back superseded."""
    return cold.restore(engine, caller, memory_id)


@router.post("/memories/{memory_id}/confirm")
def confirm_memory(engine: Engine, caller: Caller, memory_id: str, body: Confirm | None = None) -> Memory:
    """The person says that it still holds, or corrects it. Its retention starts anew."""
    return cold.confirm(engine, caller, memory_id, body or Confirm())


@router.get("/digest")
def get_digest(engine: Engine, caller: Caller, user_id: UserId) -> Digest:
    """The memories that are worth putting to the person, to confirm or correct."""
    return health.get_digest(engine, caller, user_id)


@router.get("/memory-health")
def get_memory_health(engine: Engine, caller: Caller, user_id: UserId) -> MemoryHealth:
    """How often each of a user's memories was recalled in 30 days, and which are stale."""
    return health.memory_health(engine, caller, user_id)


@router.get("/shortcuts")
def list_shortcuts(engine: Engine, caller: Caller, user_id: UserId) -> Shortcuts:
    """The requests that the person made three times running."""
    return shortcuts.list_shortcuts(engine, caller, user_id)


@router.delete("/shortcuts/{shortcut_id}", status_code=204)
def dismiss_shortcut(engine: Engine, caller: Caller, shortcut_id: str) -> None:
    """Deletes a suggestion."""
    shortcuts.dismiss_shortcut(engine, caller, shortcut_id)


@router.put("/trials/{slot}")
def start_trial(engine: Engine, caller: Caller, slot: str) -> Trial:
    """Withholds the slot from recall and context for a stable half of the users."""
    return trials.start_trial(engine, caller, slot)


@router.delete("/trials/{slot}")
def end_trial(engine: Engine, caller: Caller, slot: str) -> Trial:
    """Serves the slot to everyone again. The result stays in the report."""
    return trials.end_trial(engine, caller, slot)


@router.post("/outcomes")
def report_outcome(
    engine: Engine, caller: Caller, body: ReportOutcome, idempotency_key: IdempotencyKey = None
) -> OutcomeCounted:
    """Says whether a task for this user succeeded. It counts in every running trial."""
    return trials.report_outcome(engine, caller, body, idempotency_key)


@router.get("/slot-report")
def get_slot_report(engine: Engine, caller: Caller) -> SlotReport:
    """Each slot's recalls, and the lift that its trial measured."""
    return report.slot_report(engine, caller)
