"""Puts every user back as a backup has them, while the service runs. If it is interrupted, run it again.

A user whom the store knows is restored by an ordinary change, so their revision goes up and never back. Every cache,
warm context and index notices that as it would any write, and the audit log only grows.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection, Select, Table, func, select

from memory.audit.schema import audit_archive, audit_checkpoints, audit_links
from memory.backup.files import PAIRING, Saved
from memory.change import Cause
from memory.engine import Engine
from memory.erasure import ledger
from memory.erasure.coverage import all_tables, owned_tables
from memory.erasure.purging import replay_erasures
from memory.erasure.schema import destroyed_keys, erasures
from memory.errors import ConflictError, ErasingError, InvalidError, UnavailableError
from memory.events.schema import deliveries
from memory.grants.schema import revocations
from memory.items.erasing import erase_shared_items
from memory.snapshot import Snapshot
from memory.stores.database import AnyRow, Database
from memory.stores.keyring import user_keys
from memory.stores.opening import installed
from memory.stores.rows import CHANGED_SINCE, User, load_rows
from memory.stores.schema import audit, outbox, records, schedules, users
from memory.vectors.schema import vector_feeds
from mnemoray.wire.backups import Restored

_ONLY_GROW = (audit, audit_archive, outbox, deliveries, revocations)
_CHAIN = (audit_links, audit_checkpoints)
_NOT_COPIED = (users, schedules, vector_feeds, *_CHAIN)


def restore_backup(engine: Engine, saved: Saved, key_id: str | None = None) -> Restored:
    _refuse_if_unfit(engine, saved)
    _add_missing(saved.keys, engine.keyring.database, destroyed_keys)
    for table in all_tables():
        if "owner" not in table.c and table not in _NOT_COPIED:
            _add_missing(saved.data, engine.database, table)
    _add_chains(engine, saved)
    _redo_erasures(engine)
    result, cause = Restored(), Cause("admin", "restore", key_id)
    for row in saved.data.paged(select(users), users.c.ref):
        with suppress(ErasingError):
            if not _stays_erased(engine, row):
                _restore_user(engine, saved, row, cause)
                result.users += 1
                continue
        result.erased += 1
    for row in engine.database.paged(select(users), users.c.ref):
        if not _has(saved.data, users, epoch=row.epoch) and (user := engine.users.at_epoch(row.epoch)):
            with suppress(ErasingError):
                _roll_back(engine, saved, user, 0, cause)
                result.emptied += 1
    for row in engine.database.paged(select(erasures), erasures.c.id):  # No destroyed key had sealed these.
        erase_shared_items(engine, ledger.opened(engine, row))
    return result


def _refuse_if_unfit(engine: Engine, saved: Saved) -> None:
    if installed(saved.data, PAIRING) != engine.keyring.root.digest(PAIRING):
        raise InvalidError("This backup is of another installation. Restore it into empty stores.")
    if installed(engine.database, "encoder") not in (None, installed(saved.data, "encoder")):
        raise InvalidError("This backup's vectors are another encoder's. Restore it into empty stores, then reindex.")
    key_stores = saved.keys, engine.keyring.database
    for row in saved.data.paged(select(users).filter_by(ended_at=None), users.c.ref):
        if not any(_has(keys, table, epoch=row.epoch) for keys in key_stores for table in (user_keys, destroyed_keys)):
            raise InvalidError("The backup of the keys is older than that of the data. Use the newest keys.")


def _redo_erasures(engine: Engine) -> None:
    """Each store learns of the erasures that only the other has kept."""
    replay_erasures(engine)
    for row in engine.database.paged(select(erasures), erasures.c.id):
        erasure = ledger.opened(engine, row)
        ledger.destroy_key(engine, erasure, row.epoch)
        with engine.database.transaction() as connection:
            ledger.delete_api_keys(connection, erasure)


def _stays_erased(engine: Engine, row: AnyRow) -> bool:
    """Also if they asked while the store did not know them, as between a loss and its restore."""
    asked_since = (destroyed_keys.c.subject == row.ref) & (destroyed_keys.c.requested_at >= row.active_at)
    found = engine.keyring.database.row(
        select(destroyed_keys).where(asked_since | (destroyed_keys.c.epoch == row.epoch))
    )
    if found:
        ledger.destroy_key(engine, ledger.opened(engine, found), row.epoch)
    return found is not None


def _restore_user(engine: Engine, saved: Saved, row: AnyRow, cause: Cause) -> None:
    live = engine.database.row(select(users.c.epoch).filter_by(ref=row.ref))
    if live and live.epoch != row.epoch:
        raise ConflictError("A user in the backup has been created anew since the data was lost. Use empty stores.")
    _add_missing(saved.keys, engine.keyring.database, user_keys, epoch=row.epoch)
    if live is None:
        _add_user(engine, saved, row)
    elif user := engine.users.at_epoch(row.epoch):
        _roll_back(engine, saved, user, row.revision, cause)


def _add_user(engine: Engine, saved: Saved, row: AnyRow) -> None:
    ends = select(func.max(audit_links.c.last_revision)).filter_by(epoch=row.epoch)
    chained = engine.database.rows(ends)[0][0] or 0
    chain = {"chained_revision": chained, "unchained_since": engine.clock() if chained < row.revision else None}
    with engine.database.transaction() as connection:
        connection.execute(users.insert(), row._asdict() | chain)
        for table in owned_tables():
            _copy_owned(saved, connection, table, row.epoch)
    with suppress(UnavailableError):
        engine.volatile.drop(row.epoch)


def _roll_back(engine: Engine, saved: Saved, user: User, revision: int, cause: Cause) -> None:
    wanted = Snapshot()
    load_rows(wanted, user, saved.data.rows(CHANGED_SINCE, {"owner": user.epoch, "since": 0}), revision)
    with engine.users.change(user, cause) as change:
        change.revision = max(change.revision, revision + 1)
        snapshot, connection = change.snapshot, change.connection
        profile = wanted.records.pop(user.epoch, snapshot.profile)
        for record in [r for r in snapshot.records.values() if r.id not in wanted.records and r.id != user.epoch]:
            change.remove(record, "rolled back")
        for record in wanted.records.values():
            if record.id not in snapshot.records:  # The mark of its deletion is in the way.
                connection.execute(records.delete().filter_by(id=record.id, owner=user.epoch))
            if snapshot.records.get(record.id) != record:
                change.put(record, "restored")
        change.put(
            replace(profile, deleted_at_revision=change.revision), "restored"
        )  # Sessions lose their later turns.
        for table in owned_tables():
            if table not in (records, *_ONLY_GROW):
                connection.execute(table.delete().filter_by(owner=user.epoch))
                _copy_owned(saved, connection, table, user.epoch)
    with suppress(UnavailableError):
        engine.volatile.drop(user.epoch)


def _copy_owned(saved: Saved, connection: Connection, table: Table, epoch: str) -> None:
    """Rows that a sequence numbers get new numbers, in their old order."""
    columns = [column for column in table.c if column is not table.autoincrement_column]
    for rows in _batches(saved.data, select(*columns).filter_by(owner=epoch).order_by(*table.primary_key)):
        connection.execute(table.insert(), rows)


def _add_chains(engine: Engine, saved: Saved) -> None:
    """Only for a tenant that has none: a live chain is never rewritten."""
    for (tenant,) in saved.data.rows(select(audit_links.c.tenant).distinct()):
        if not _has(engine.database, audit_links, tenant=tenant):
            with engine.database.transaction() as connection:
                for table in _CHAIN:
                    for rows in _batches(saved.data, select(table).filter_by(tenant=tenant)):
                        connection.execute(table.insert(), rows)


def _add_missing(source: Database, target: Database, table: Table, **where: str) -> None:
    """What the live store has stays as it is, so a revoked key stays revoked."""
    for rows in _batches(source, select(table).filter_by(**where)):
        missing = [row for row in rows if not _has(target, table, **{c.name: row[c.name] for c in table.primary_key})]
        if missing:
            with target.transaction() as connection:
                connection.execute(table.insert(), missing)


def _batches(database: Database, query: Select) -> Iterator[Sequence[dict[str, Any]]]:
    with database.frozen() as connection:
        for rows in connection.execute(query).partitions(1000):
            yield [row._asdict() for row in rows]


def _has(database: Database, table: Table, **where: object) -> bool:
    return database.row(select(*table.primary_key).filter_by(**where).limit(1)) is not None
