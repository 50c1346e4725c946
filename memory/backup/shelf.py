"""Backups over HTTP. They stay in the server's backup folder, so an API key never gets hold of the key store."""

import re
import secrets
from pathlib import Path

from memory.access.caller import Caller
from memory.access.keys import require_operator
from memory.backup.files import DATA_FILE, KEYS_FILE, open_backup, write_backup
from memory.backup.restoring import restore_backup
from memory.engine import Engine
from memory.errors import ConflictError, NotFoundError
from mnemoray.wire.backups import BACKUP_ID, Backup, Backups, Restored


def create_backup(engine: Engine, caller: Caller) -> Backup:
    folder = _shelf(engine, caller) / f"{engine.clock():%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}"
    write_backup(engine, folder / DATA_FILE, folder / KEYS_FILE)
    return _shown(folder)


def list_backups(engine: Engine, caller: Caller) -> Backups:
    folders = sorted(path.parent for path in _shelf(engine, caller).glob(f"*/{DATA_FILE}"))
    return Backups(backups=[_shown(folder) for folder in folders if re.fullmatch(BACKUP_ID, folder.name)])


def restore(engine: Engine, caller: Caller, backup_id: str) -> Restored:
    """With the newest keys that are there, so that older backups of the keys can be deleted."""
    if backup_id not in {backup.id for backup in list_backups(engine, caller).backups}:
        raise NotFoundError("No backup has this id.")
    shelf = _shelf(engine, caller)
    keys_file = max(shelf.glob(f"[0-9]*/{KEYS_FILE}"), default=shelf / backup_id / KEYS_FILE)
    with open_backup(shelf / backup_id / DATA_FILE, keys_file) as saved:
        return restore_backup(engine, saved, caller.key_id)


def _shelf(engine: Engine, caller: Caller) -> Path:
    require_operator(caller)
    if engine.settings.backup_dir is None:
        raise ConflictError("The server has no backup folder. Set MNEMORAY_BACKUP_DIR, or run `mnemoray backup`.")
    return engine.settings.backup_dir


def _shown(folder: Path) -> Backup:
    return Backup(id=folder.name, bytes=sum(path.stat().st_size for path in folder.glob("*.backup")))
