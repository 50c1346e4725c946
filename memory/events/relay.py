"""Empties the outbox into the queue of each sink that wants the event. An event that no sink wants is dropped.

There is no cursor: a row is deleted as it is moved, so one that commits late is simply met later. One user's rows
are in order, because their writes take turns.
"""

from collections.abc import Sequence

from sqlalchemy import select

from memory.engine import Engine
from memory.events.scanning import scan
from memory.events.schema import deliveries, sinks
from memory.events.sinks import is_wanted, settings_of
from memory.stores.database import AnyRow
from memory.stores.schema import outbox

BATCH = 500
_OLDEST = select(outbox).order_by(outbox.c.id).limit(BATCH)
_COPIED = ("owner", "revision", "type", "at", "sealed")


def relay(engine: Engine) -> None:
    while rows := engine.database.rows(_OLDEST):
        scan(engine, rows)
        _move(engine, rows)
        if len(rows) < BATCH:
            return


def _move(engine: Engine, rows: Sequence[AnyRow]) -> None:
    with engine.database.transaction() as connection:
        # Another Keeper, or an erasure, may have taken some since they were read.
        these = outbox.c.id.in_([row.id for row in rows])
        mine = set(connection.scalars(select(outbox.c.id).where(these).order_by(outbox.c.id).with_for_update()))
        connection.execute(outbox.delete().where(these))
        theirs = select(sinks).where(sinks.c.tenant.in_({row.tenant for row in rows})).with_for_update(read=True)
        for sink in connection.execute(theirs).all():
            patterns = settings_of(engine, sink).types
            queued = [
                {name: getattr(row, name) for name in _COPIED} | {"sink": sink.id}
                for row in rows
                if row.id in mine and row.tenant == sink.tenant and is_wanted(row.type, patterns)
            ]
            if queued:
                connection.execute(deliveries.insert(), queued)
