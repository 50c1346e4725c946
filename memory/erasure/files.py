"""SQLite keeps deleted bytes in its write-ahead log until that is truncated."""

import sqlite3
from contextlib import closing

from memory.stores.database import Database

_WAIT_S = 0.2
"""Writers queue while it waits for readers, so it has a connection of its own that gives up early."""


def truncate_log(database: Database) -> bool:
    """False if a reader, such as a backup, was in the way."""
    if database.dialect != "sqlite":
        return True
    with closing(sqlite3.connect(str(database.url.database), timeout=_WAIT_S)) as connection:
        busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
