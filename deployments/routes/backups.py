"""One person's export, and backups of the installation."""

from typing import Annotated

from fastapi import Query

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.backup import exporting, importing, shelf
from memory.engine import Engine
from mnemoray.wire.backups import Backup, Backups, Export, GetExport, Import, Imported, Restored

router = new_router("backups")


@router.get("/export")
def export_user(engine: Engine, caller: Caller, query: Annotated[GetExport, Query()]) -> Export:
    """Everything that is kept about one person. The export is audited."""
    return exporting.export_user(engine, caller, query)


@router.post("/import")
def import_user(engine: Engine, caller: Caller, body: Import) -> Imported:
    """Stores an export under a user who has no memories yet."""
    return importing.import_user(engine, caller, body)


@router.post("/backups")
def create_backup(engine: Engine, caller: Caller) -> Backup:
    """Writes the data and the keys of every tenant to the server's backup folder."""
    return shelf.create_backup(engine, caller)


@router.get("/backups")
def list_backups(engine: Engine, caller: Caller) -> Backups:
    """Oldest first."""
    return shelf.list_backups(engine, caller)


@router.post("/backups/{backup_id}/restore")
def restore_backup(engine: Engine, caller: Caller, backup_id: str) -> Restored:
    """Puts every user of every tenant back as the backup has them. Those erased since stay erased."""
    return shelf.restore(engine, caller, backup_id)
