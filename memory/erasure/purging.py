"""The Keeper's part of an erasure. Every step can be repeated, so after a kill it simply starts again."""

import time
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import Connection, Table, select, tuple_
from sqlalchemy.exc import IntegrityError

from memory.batches import batched
from memory.engine import Engine
from memory.erasure import ledger
from memory.erasure.coverage import owned_tables
from memory.erasure.files import truncate_log
from memory.erasure.receipt import signed_receipt
from memory.erasure.schema import destroyed_keys, erasures
from memory.errors import UnavailableError
from memory.events.announcing import announce
from memory.items.erasing import count_shared_items, erase_shared_items
from memory.stores.schema import users
from memory.vectors.erasing import erase_vectors
from mnemoray.wire.erasures import Erasure

BATCH = 500
RETRY = timedelta(seconds=5)
_TURN_S = 2.0
"""A large erasure lets the others have a turn after this long."""
_REST_PER_WORK = 3
"""It rests this many times as long as a full batch took, which leaves the database to other users."""


def purge_due(engine: Engine) -> None:
    due = select(erasures).order_by(erasures.c.due_at).limit(100)
    while rows := engine.database.rows(due.where(erasures.c.due_at <= engine.clock())):
        for row in rows:
            _take_turn(engine, ledger.opened(engine, row), row.epoch)


def replay_erasures(engine: Engine) -> None:
    """Erases again those whom a restore of the data brought back. They were unreadable meanwhile, having no key."""
    keys = engine.keyring.database
    destroyed = (row.epoch for row in keys.paged(select(destroyed_keys.c.epoch), destroyed_keys.c.epoch))
    for epochs in batched(destroyed, BATCH):
        recorded = engine.database.rows(select(erasures.c.epoch).where(erasures.c.epoch.in_(epochs)))
        if lost := set(epochs) - {row.epoch for row in recorded}:
            for row in keys.rows(select(destroyed_keys).where(destroyed_keys.c.epoch.in_(lost))):
                with suppress(IntegrityError), engine.database.transaction() as connection:
                    ledger.start(engine, connection, ledger.opened(engine, row), row.epoch)


def _take_turn(engine: Engine, erasure: Erasure, epoch: str) -> None:
    try:
        ledger.destroy_key(engine, erasure, epoch)
        if _delete_rows(engine, erasure, epoch):
            _complete(engine, erasure.id, epoch, _clear_and_check(engine, epoch))
        else:
            _put_off(engine, erasure.id, timedelta(), None)
    except UnavailableError as error:
        _put_off(engine, erasure.id, RETRY, str(error))
    except Exception:
        _put_off(engine, erasure.id, RETRY, "It failed unexpectedly. The server's log says where.")
        raise


def _delete_rows(engine: Engine, asked: Erasure, epoch: str) -> bool:
    """False if its turn ended first."""
    erasure_id, deadline = asked.id, time.monotonic() + _TURN_S
    items, left = erase_shared_items(engine, asked), count_shared_items(engine, asked)
    with ledger.editing(engine, erasure_id) as (connection, erasure):
        _count(erasure, "shared items", items)
        if not erasure.completed_at:
            erasure.shared_items_left = left
        _count(erasure, "api_keys", ledger.delete_api_keys(connection, erasure))
    for table in reversed(owned_tables()):
        while _holds(engine, table, epoch):
            if (started := time.monotonic()) > deadline:
                return False
            with ledger.editing(engine, erasure_id) as (connection, erasure):
                count = _delete_batch(connection, table, epoch)
                _count(erasure, table.name, count)
            if count == BATCH:
                time.sleep((time.monotonic() - started) * _REST_PER_WORK)
    return True


def _delete_batch(connection: Connection, table: Table, epoch: str) -> int:
    key = list(table.primary_key)
    rows = connection.execute(select(*key).where(table.c.owner == epoch).limit(BATCH)).all()
    # With `owner` beside a key that lacks it, a planner may walk all the owner's rows for each batch.
    rest = [column for column in key if column is not table.c.owner]
    these = [table.c.owner == epoch] if len(rest) < len(key) else []
    if len(rest) == 1:
        these.append(rest[0].in_([row._mapping[rest[0]] for row in rows]))
    elif rest:
        these.append(tuple_(*rest).in_([tuple(row._mapping[column] for column in rest) for row in rows]))
    return connection.execute(table.delete().where(*these)).rowcount


def _clear_and_check(engine: Engine, epoch: str) -> list[str]:
    """Clears what is outside SQL, then asks every store again. Returns the names of those that it asked."""
    engine.volatile.drop(epoch)
    empty = {table.name: not _holds(engine, table, epoch) for table in owned_tables()}
    empty["key store"] = engine.keyring.find(epoch) is None
    empty["sessions and warm context"] = not engine.volatile.drop(epoch)
    if engine.settings.milvus_uri:
        empty["Milvus"] = erase_vectors(engine, epoch)
    if engine.database.dialect == "sqlite" or engine.keyring.database.dialect == "sqlite":
        empty["SQLite's write-ahead logs"] = truncate_log(engine.database) and truncate_log(engine.keyring.database)
    if left := [name for name, is_empty in empty.items() if not is_empty]:
        raise UnavailableError(f"Not yet cleared: {', '.join(left)}.")
    return list(empty)


def _complete(engine: Engine, erasure_id: str, epoch: str, checked: list[str]) -> None:
    with ledger.editing(engine, erasure_id) as (connection, erasure):
        if erasure.completed_at:  # By another Keeper.
            return
        _count(erasure, "users", connection.execute(users.delete().where(users.c.epoch == epoch)).rowcount)
        erasure.phase, erasure.completed_at = "completed", engine.clock()
        erasure.checked, erasure.waiting_for = checked, None
        connection.execute(erasures.update().filter_by(id=erasure_id).values(due_at=None, finished_at=engine.clock()))
        announce(engine, connection, erasure.tenant, "erasure.completed", signed_receipt(engine, erasure).model_dump())


def _put_off(engine: Engine, erasure_id: str, pause: timedelta, reason: str | None) -> None:
    with ledger.editing(engine, erasure_id) as (connection, erasure):
        if not erasure.completed_at:
            erasure.phase, erasure.waiting_for = "in_progress", reason
            connection.execute(erasures.update().filter_by(id=erasure_id).values(due_at=engine.clock() + pause))


def _count(erasure: Erasure, table: str, rows: int) -> None:
    if rows and not erasure.completed_at:
        erasure.phase = "in_progress"
        erasure.deleted[table] = erasure.deleted.get(table, 0) + rows


def _holds(engine: Engine, table: Table, epoch: str) -> bool:
    return engine.database.row(select(table.c.owner).where(table.c.owner == epoch).limit(1)) is not None
