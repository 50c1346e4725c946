"""A backup is two SQLite files with the stores' own tables, whichever database they came from. Rows stay sealed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from sqlalchemy import URL, Table, select
from sqlalchemy.exc import DatabaseError

from memory.engine import Engine
from memory.erasure.coverage import all_tables
from memory.errors import InvalidError, UnavailableError
from memory.stores.database import Database
from memory.stores.keyring import key_metadata
from memory.stores.migrate import migrate
from memory.stores.opening import install, installed
from memory.stores.schema import installation

DATA_FILE, KEYS_FILE = "data.backup", "keys.backup"
PAIRING = "key store"
Store = Literal["data", "keys"]


@dataclass(frozen=True)
class Saved:
    data: Database
    keys: Database


def write_backup(engine: Engine, data_file: Path, keys_file: Path) -> None:
    """Writers go on meanwhile. The keys are read second, so they include the key of every row in the data."""
    if data_file.exists() or keys_file.exists():
        raise InvalidError("A backup is there already. Choose another place.")
    pairing = engine.keyring.root.digest(PAIRING)
    try:
        with _new_file(data_file, "data") as data, _new_file(keys_file, "keys") as keys:
            _copy(engine.database, data, all_tables())
            _copy(engine.keyring.database, keys, key_metadata.sorted_tables)
            with keys.transaction() as connection:
                installation.create(connection)
            install(keys, PAIRING, pairing)
    except OSError as error:
        raise InvalidError(f"Cannot write the backup: {error.strerror}.") from None


@contextmanager
def open_backup(data_file: Path, keys_file: Path) -> Iterator[Saved]:
    """Works on copies, which are brought to the current format."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        data = stack.enter_context(_working_copy(data_file, Path(folder), "data"))
        keys = stack.enter_context(_working_copy(keys_file, Path(folder), "keys"))
        if installed(data, PAIRING) != installed(keys, PAIRING):
            raise InvalidError("The data and the keys were backed up from different installations.")
        yield Saved(data, keys)


@contextmanager
def _new_file(path: Path, store: Store) -> Iterator[Database]:
    """It appears under its name only when it is whole, and is readable by its owner alone."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, store)
        with closing(_sqlite(draft)) as database:
            migrate(database, store)
            yield database
        draft.chmod(0o600)
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def _copy(source: Database, target: Database, tables: list[Table]) -> None:
    with source.frozen() as reading, target.transaction() as writing:
        for table in tables:
            for rows in reading.execute(select(table).execution_options(yield_per=1000)).mappings().partitions():
                writing.execute(table.insert(), [dict(row) for row in rows])


@contextmanager
def _working_copy(path: Path, folder: Path, store: Store) -> Iterator[Database]:
    try:
        shutil.copyfile(path, folder / store)
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {error.strerror}.") from None
    with closing(_sqlite(folder / store)) as database:
        try:
            with database.transaction() as connection:
                sound = connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok"
                connection.exec_driver_sql(f"SELECT * FROM {store}_format").one()
        except (DatabaseError, UnavailableError):
            sound = False
        if not sound:
            raise InvalidError(f"{path} is damaged, or is not a backup of the {store}.")
        migrate(database, store)
        yield database


def _sqlite(path: Path) -> Database:
    return Database(URL.create("sqlite", database=str(path)))
