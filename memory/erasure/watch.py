"""Makes every process drop what it holds of an erased user: their key, their snapshot and their sessions."""

import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from sqlalchemy import select, union_all

from memory.clock import Clock
from memory.erasure.schema import erasures
from memory.errors import UnavailableError
from memory.stores.database import Database
from memory.stores.users import Users
from memory.stores.volatile import InProcess, Volatile

POLL_S = 1.0
_EVER = datetime(1970, 1, 1, tzinfo=UTC)
"""SQLite uses an index for a range, but not for IS NOT NULL."""
_OVERLAP = timedelta(minutes=1)
"""An epoch is evicted again for this long, since a request in flight can put it back and clocks differ."""


class ErasureWatch:
    """Reads never rely on it: they check the epoch in SQL. It clears what they would no longer touch."""

    def __init__(self, database: Database, users: Users, volatile: Volatile, clock: Clock) -> None:
        self._database, self._users, self._volatile, self._clock = database, users, volatile, clock
        self._swept_at, self._dropped = clock(), set[str]()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._repeat, name="erasure watch", daemon=True)
        self._thread.start()

    def sweep(self) -> None:
        now, ended = self._clock(), select(erasures.c.epoch)
        under_way = ended.where(erasures.c.due_at > _EVER)
        finished = ended.where(erasures.c.finished_at >= self._swept_at - _OVERLAP)
        epochs = {row.epoch for row in self._database.rows(union_all(under_way, finished))}
        for epoch in epochs:
            self._users.evict(epoch)
            if isinstance(self._volatile, InProcess) and epoch not in self._dropped:  # The Keeper clears Redis.
                self._volatile.drop(epoch)
        self._swept_at, self._dropped = now, epochs

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _repeat(self) -> None:
        while not self._closed.wait(POLL_S):
            with suppress(UnavailableError):
                self.sweep()
