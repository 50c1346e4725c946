"""Finds the stores that the settings name, and refuses those that do not belong together."""

import os
import secrets
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import URL, select

from memory.errors import SetupError, UnavailableError
from memory.settings import MemorySettings
from memory.stores.database import Database
from memory.stores.keyring import Keyring, create_root, has_root, root_keys
from memory.stores.migrate import migrate
from memory.stores.schema import installation


def open_stores(settings: MemorySettings) -> tuple[Database, Keyring]:
    data, keys = _databases(settings)
    return data, Keyring(keys, _master_key(settings))


def prepare_stores(settings: MemorySettings, root_from: Database | None = None) -> tuple[Database, Keyring]:
    """Migrates both stores, and makes the keys of a new installation, or takes its root from a backup."""
    data, keys = _databases(settings)
    for database, store in ((data, "data"), (keys, "keys")):
        try:
            migrate(database, store)  # type: ignore[arg-type]
        except UnavailableError as error:
            raise SetupError(f"Cannot open the {store} store at {database.url}. Check that it is up.") from error
    paired_with = installed(data, "key store")
    if root_from and not has_root(keys):
        if paired_with not in (None, Keyring(root_from, _master_key(settings)).root.digest("key store")):
            raise SetupError("This backup of the keys is not the one that sealed the data.")
        with keys.transaction() as connection:
            connection.execute(root_keys.insert(), [row._asdict() for row in root_from.rows(select(root_keys))])
    if not has_root(keys) and not paired_with:
        if not settings.master_key and not _master_key_file(settings).exists():
            write_private(_master_key_file(settings), secrets.token_urlsafe(32))
        create_root(keys, _master_key(settings))
    keyring = Keyring(keys, _master_key(settings)) if has_root(keys) else None
    if keyring is None or paired_with not in (None, keyring.root.digest("key store")):
        raise SetupError("This key store is not the one that sealed the data. Restore it, or set MNEMORAY_KEYS_URL.")
    install(data, "key store", keyring.root.digest("key store"))
    return data, keyring


def installed(database: Database, name: str) -> str | None:
    row = database.row(select(installation.c.value).where(installation.c.name == name))
    return row.value if row else None


def install(database: Database, name: str, value: str) -> None:
    if installed(database, name) != value:
        with database.transaction() as connection:
            connection.execute(installation.delete().where(installation.c.name == name))
            connection.execute(installation.insert().values(name=name, value=value))


def write_private(path: Path, text: str) -> None:
    """Whole, on the disk, and readable by its owner alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _databases(settings: MemorySettings) -> tuple[Database, Database]:
    data = _database(settings.database_url, settings.data_dir / "data" / "memory.db")
    keys = _database(settings.keys_url, settings.data_dir / "keys" / "keys.db")
    if data.url == keys.url:
        raise SetupError("MNEMORAY_KEYS_URL must name a database of its own, so that the data's backups hold no keys.")
    return data, keys


def _database(url: SecretStr | None, embedded: Path) -> Database:
    if url:
        return Database(url.get_secret_value())
    embedded.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return Database(URL.create("sqlite", database=str(embedded)))


def _master_key_file(settings: MemorySettings) -> Path:
    return settings.data_dir / "keys" / "master.key"


def _master_key(settings: MemorySettings) -> str:
    if settings.master_key:
        return settings.master_key.get_secret_value()
    try:
        return _master_key_file(settings).read_text().strip()
    except FileNotFoundError:
        path = _master_key_file(settings)
        raise SetupError(f"The master key is missing. Restore {path}, or set MNEMORAY_MASTER_KEY.") from None
