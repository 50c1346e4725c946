"""Memories from another system's files, and to a spreadsheet."""

from typing import Annotated

from fastapi import Query, Response

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.backup.exporting import export_user
from memory.engine import Engine
from memory.importing import storing
from memory.importing.spreadsheet import as_csv
from mnemoray.wire.backups import GetExport
from mnemoray.wire.imports import ImportedRows, ImportSlots
from mnemoray.wire.memories import AddMemories

router = new_router("imports")


@router.post("/imports")
def import_memories(engine: Engine, caller: Caller, body: AddMemories) -> ImportedRows:
    """Like POST /v1/memories, but each memory is stored once however often it is sent, or is refused by itself."""
    return storing.import_memories(engine, caller, body)


@router.get("/imports/slots")
def import_slots(engine: Engine, caller: Caller) -> ImportSlots:
    """The slots that a profile's columns may fill."""
    return storing.import_slots(engine, caller)


@router.get("/export.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_csv(engine: Engine, caller: Caller, query: Annotated[GetExport, Query()]) -> Response:
    """One person's memories, safe to open in a spreadsheet. The export is audited."""
    content = as_csv(query.user_id, export_user(engine, caller, query).memories)
    return Response(
        content, headers={"Content-Disposition": "attachment; filename=memories.csv"}, media_type="text/csv"
    )
