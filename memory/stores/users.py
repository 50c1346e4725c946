"""The one way to a user's records. Scope, the revision check and the transaction are all enforced here."""

import secrets
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime, timedelta

from cachetools import LFUCache, TTLCache
from sqlalchemy import Connection, Select, bindparam, select
from sqlalchemy.exc import IntegrityError

from memory.access.caller import Caller
from memory.change import Cause, Change
from memory.clock import Clock
from memory.errors import ErasingError, NotFoundError
from memory.privacy.sealing import Sealer
from memory.records import Profile
from memory.snapshot import Snapshot
from memory.stores.database import AnyRow, Database
from memory.stores.keyring import Keyring
from memory.stores.rows import CHANGED_SINCE, User, load_rows, write_rows
from memory.stores.schema import records, users
from memory.stores.walls import within

_LIVE = select(users.c.ref, users.c.tenant, users.c.epoch, users.c.revision).where(users.c.ended_at.is_(None))
_BY_REF = _LIVE.where(users.c.ref == bindparam("key"))
_BY_REFS = _LIVE.where(users.c.ref.in_(bindparam("key", expanding=True)))
_BY_EPOCH = _LIVE.where(users.c.epoch == bindparam("key"))
_BY_EPOCHS = _LIVE.where(users.c.epoch.in_(bindparam("key", expanding=True)))
_BY_RECORD = _LIVE.where(users.c.epoch == records.c.owner, records.c.id == bindparam("key"))
_LOCK = _BY_EPOCH.add_columns(users.c.unchained_since).with_for_update()
_ADVANCE = users.update().where(users.c.epoch == bindparam("key"))
_ERASING = "This user is being erased. Write again once the erasure is completed."
# Decoded objects and their indexes weigh about this many times their sealed rows.
_WEIGHT_PER_SEALED_BYTE = 6
_WEIGHT_OF_EMPTY = 20_000
_COUNT_USES_FOR = timedelta(hours=1)
"""Or those who were busy once would keep the cache from those who are busy now."""


class Transaction(Change):
    """A change with a database behind it, for rows that must commit together with its records."""

    connection: Connection


class Users:
    def __init__(self, database: Database, keyring: Keyring, clock: Clock, cache_bytes: int) -> None:
        self._database, self._keyring, self._clock = database, keyring, clock
        self._cache_lock = threading.Lock()
        self._sealers: TTLCache[str, Sealer] = TTLCache(20_000, 600)
        self._snapshots: LFUCache[str, Snapshot] = LFUCache(
            cache_bytes, lambda held: min(cache_bytes, _WEIGHT_OF_EMPTY + held.sealed_bytes * _WEIGHT_PER_SEALED_BYTE)
        )
        self._counted_since = clock()

    def ref(self, tenant: str, user_id: str) -> str:
        return self._keyring.root.digest("user", tenant, user_id)

    def find(self, caller: Caller, user_id: str) -> User | None:
        """None for a user who is unknown or erased."""
        ref = self.ref(caller.tenant, user_id)
        if not caller.reaches(caller.tenant, ref):
            raise NotFoundError("This key is confined to another user.")
        return self._checked(_BY_REF, ref)

    def find_many(self, refs: Sequence[str]) -> dict[str, User]:
        """By their refs, which the caller must be known to reach."""
        found = self._all_checked(_BY_REFS, refs) if len(refs) != 1 else self._all_checked(_BY_REF, refs[0])
        return {user.ref: user for user in found}

    def ensure(self, caller: Caller, user_id: str) -> User:
        user = self.find(caller, user_id)
        if user is None:
            self._create(caller, user_id)
            user = self.find(caller, user_id)
        if user is None:
            raise ErasingError(_ERASING)
        return user

    def owning(self, caller: Caller, record_id: str) -> User:
        user = self._checked(_BY_RECORD, record_id) if record_id.isascii() and record_id.isalnum() else None
        if user is None or not caller.reaches(user.tenant, user.ref):
            raise NotFoundError("Nothing has this id.")
        return user

    def at_epoch(self, epoch: str) -> User | None:
        """For background work, which has no caller."""
        return self._checked(_BY_EPOCH, epoch)

    def at_epochs(self, epochs: Sequence[str]) -> list[User]:
        return self._all_checked(_BY_EPOCHS, epochs)

    def turn(self, user: User) -> AbstractContextManager[object]:
        """The lock that `read` holds, without loading anything."""
        return self._snapshot(user).lock

    @contextmanager
    def read(self, user: User | None) -> Iterator[Snapshot]:
        """Holds the user's lock, so a stampede loads once. Call no model or endpoint inside."""
        if user is None:
            yield Snapshot()
            return
        snapshot = self._snapshot(user)
        with snapshot.lock, within(user.tenant, user.epoch):
            if snapshot.revision < user.revision:
                rows = self._database.rows(CHANGED_SINCE, {"owner": user.epoch, "since": snapshot.revision})
                load_rows(snapshot, user, rows, user.revision)
                self._weigh(user, snapshot)
            # The row is not sealed, so whoever can write SQL could point their own id at another's records.
            if snapshot.records and self.ref(user.tenant, snapshot.profile.user_id) != user.ref:
                raise NotFoundError("These records are not this user's. The database has been altered.")
            yield snapshot

    @contextmanager
    def change(self, user: User, cause: Cause, also: Iterable[User] = ()) -> Iterator[Transaction]:
        """Commits the records, their audit entries and their events together, or none of them.

        On PostgreSQL the block sees no rows of any other user, except those in `also`.
        """
        with self.read(user) as snapshot, within(user.tenant, user.epoch, *(other.epoch for other in also)):
            change = None
            try:
                with self._database.transaction() as connection:
                    row = self._catch_up(connection, user, snapshot)
                    change = Transaction(snapshot, self._clock(), cause)
                    change.connection = connection
                    yield change
                    _commit(user, change, awaits_chain=row.unchained_since is not None)
            except BaseException:
                if change:
                    change.undo()
                raise
            snapshot.revision = change.revision
            self._weigh(user, snapshot)

    def evict(self, epoch: str) -> None:
        with self._cache_lock:
            self._sealers.pop(epoch, None)
            self._snapshots.pop(epoch, None)

    def _checked(self, query: Select, key: str) -> User | None:
        return next(iter(self._all_checked(query, key)), None)

    def _all_checked(self, query: Select, key: str | Sequence[str]) -> list[User]:
        rows = self._database.rows(query, {"key": key})
        with self._cache_lock:
            sealers = {epoch: self._sealers.get(epoch) for _, _, epoch, _ in rows}
        if missing := [epoch for epoch, sealer in sealers.items() if sealer is None]:
            sealers |= (found := self._keyring.find_many(missing))
            with self._cache_lock:
                self._sealers.update(found)
        return [
            User(ref, tenant, epoch, revision, sealer)
            for ref, tenant, epoch, revision in rows
            if (sealer := sealers[epoch])
        ]

    def _snapshot(self, user: User) -> Snapshot:
        with self._cache_lock:
            snapshot = self._snapshots.get(user.epoch)
            if snapshot is None:
                if (now := self._clock()) - self._counted_since > _COUNT_USES_FOR:
                    old, self._counted_since = self._snapshots, now
                    self._snapshots = LFUCache(old.maxsize, old.getsizeof)
                    self._snapshots.update(old)
                snapshot = self._snapshots[user.epoch] = Snapshot()
        return snapshot

    def _create(self, caller: Caller, user_id: str) -> None:
        ref, epoch, now = self.ref(caller.tenant, user_id), secrets.token_hex(16), self._clock()
        self._keyring.create(epoch)  # Committed before anything that it seals.
        sealer = self._keyring.find(epoch)
        assert sealer is not None
        change = Change(Snapshot(), now, caller.cause("first write"))
        change.put(Profile(id=epoch, user_id=user_id), "created")
        row = {"ref": ref, "tenant": caller.tenant, "epoch": epoch, "revision": change.revision, "active_at": now}
        try:
            with self._database.transaction() as connection:
                connection.execute(users.insert(), row | {"unchained_since": now})
                write_rows(connection, User(ref, caller.tenant, epoch, 0, sealer), change)
        except IntegrityError:  # Another request made the user first, or they are being erased.
            self._keyring.destroy(epoch)

    def _catch_up(self, connection: Connection, user: User, snapshot: Snapshot) -> AnyRow:
        """Locks the user's row, and loads what other replicas wrote since the last check."""
        row = connection.execute(_LOCK, {"key": user.epoch}).first()
        if row is None:
            raise ErasingError(_ERASING)
        if snapshot.revision < row.revision:
            rows = connection.execute(CHANGED_SINCE, {"owner": user.epoch, "since": snapshot.revision})
            load_rows(snapshot, user, rows, row.revision)
        return row

    def _weigh(self, user: User, snapshot: Snapshot) -> None:
        with self._cache_lock:
            self._snapshots[user.epoch] = snapshot


def _commit(user: User, change: Transaction, *, awaits_chain: bool) -> None:
    write_rows(change.connection, user, change)
    values: dict[str, str | int | datetime] = {"key": user.epoch, "revision": change.revision}
    if change.cause.key_id:
        values["active_at"] = change.now
    if change.entries and not awaits_chain:
        values["unchained_since"] = change.now
    change.connection.execute(_ADVANCE, values)
