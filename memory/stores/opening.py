"""Finds the stores that the settings name, and refuses those that do not belong together."""

from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import URL, select
from sqlalchemy.exc import ProgrammingError

from memory.errors import SetupError, UnavailableError
from memory.keys.master import Master
from memory.settings import MemorySettings
from memory.stores.database import Database, with_driver
from memory.stores.keyring import Keyring, create_root, has_root, root_keys
from memory.stores.migrate import migrate
from memory.stores.schema import installation
from memory.transport.links import check_links, sql_link


def open_stores(settings: MemorySettings) -> tuple[Database, Keyring]:
    data, keys = _databases(settings)
    return data, Keyring(keys, settings)


def open_data(settings: MemorySettings) -> Database:
    return _database(settings, "MNEMORAY_DATABASE_URL", settings.database_url, settings.data_dir / "data" / "memory.db")


def open_keyring(settings: MemorySettings) -> Keyring:
    """For a command that works on the keys alone."""
    try:
        return Keyring(_open_keys(settings), settings)
    except (UnavailableError, ProgrammingError):
        raise SetupError("The key store cannot be read, or is not set up. Use the service's own settings.") from None


def has_stores(settings: MemorySettings) -> bool:
    return bool(settings.keys_url or settings.database_url) or (settings.data_dir / "data").exists()


def prepare_stores(settings: MemorySettings, root_from: Database | None = None) -> tuple[Database, Keyring]:
    """Migrates both stores, and makes the keys of a new installation, or takes its root from a backup."""
    data, keys = _databases(settings)
    for database, store in ((data, "data"), (keys, "keys")):
        try:
            migrate(database, store)  # type: ignore[arg-type]
        except UnavailableError as error:
            fix = "Check that it is up and, with TLS, that its certificate names that host and is from MNEMORAY_TLS_CA."
            raise SetupError(f"Cannot open the {store} store at {database.url.set(query={})}. {fix}") from error
    paired_with = installed(data, "key store")
    if root_from and not has_root(keys):
        if paired_with not in (None, Keyring(root_from, settings).root.digest("key store")):
            raise SetupError("This backup of the keys is not the one that sealed the data.")
        with keys.transaction() as connection:
            connection.execute(root_keys.insert(), [row._asdict() for row in root_from.rows(select(root_keys))])
    if not has_root(keys) and not paired_with:
        create_root(keys, Master(settings))
    keyring = Keyring(keys, settings) if has_root(keys) else None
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


def _databases(settings: MemorySettings) -> tuple[Database, Database]:
    check_links(settings)
    data, keys = open_data(settings), _open_keys(settings)
    if data.url == keys.url:
        raise SetupError("MNEMORAY_KEYS_URL must name a database of its own, so that the data's backups hold no keys.")
    return data, keys


def _open_keys(settings: MemorySettings) -> Database:
    return _database(settings, "MNEMORAY_KEYS_URL", settings.keys_url, settings.data_dir / "keys" / "keys.db")


def _database(settings: MemorySettings, name: str, url: SecretStr | None, embedded: Path) -> Database:
    if url:
        return Database(*sql_link(settings, name, with_driver(url.get_secret_value())))
    embedded.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return Database(URL.create("sqlite", database=str(embedded)))
