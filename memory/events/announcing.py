"""Events about no one user, and reading any event back. A user's events come from `Change.announce`."""

from typing import Any

import msgspec
from sqlalchemy import Connection

from memory.engine import Engine
from memory.privacy.sealing import Sealer
from memory.stores.database import AnyRow
from memory.stores.schema import outbox
from mnemoray.wire.sinks import Event

NOBODY = ""
"""The owner of such an event. The root key seals it."""


def announce(engine: Engine, connection: Connection, tenant: str, event_type: str, data: dict[str, Any]) -> None:
    sealed = engine.keyring.root.seal(msgspec.msgpack.encode(data), "event")
    row = {"tenant": tenant, "owner": NOBODY, "revision": 0, "type": event_type, "at": engine.clock()}
    connection.execute(outbox.insert(), row | {"sealed": sealed})


def sealer_of(engine: Engine, owner: str) -> Sealer | None:
    """None once the owner is erased."""
    if owner == NOBODY:
        return engine.keyring.root
    user = engine.users.at_epoch(owner)
    return user.sealer if user else None


def event_of(sealer: Sealer, tenant: str, row: AnyRow) -> Event:
    return Event(
        id=sealer.digest("event", row.sealed),
        type=row.type,
        timestamp=row.at,
        tenant=tenant,
        revision=row.revision or None,
        data=msgspec.msgpack.decode(sealer.open(row.sealed, "event")),
    )
