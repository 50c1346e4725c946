"""Shared items with an erased person's id in their namespace. That is a hint: "42" may also be a thread's number."""

from contextlib import suppress

from memory.access.caller import keeper
from memory.change import Cause
from memory.engine import Engine
from memory.errors import ErasingError
from memory.items.records import StoredItem
from memory.stores.rows import User
from mnemoray.wire.erasures import Erasure
from mnemoray.wire.items import SHARED_USER


def erase_shared_items(engine: Engine, erasure: Erasure) -> int:
    """Only if the erasure asked for it, and none that was first put after it. Returns how many went."""
    if not erasure.shared_items:
        return 0
    holder, items = _matches(engine, erasure)
    if holder and (ids := {item.id for item in items if item.created_at <= erasure.requested_at}):
        with suppress(ErasingError), engine.users.change(holder, Cause("system", "erasure")) as change:
            doomed = [item for item in change.snapshot.of(StoredItem).values() if item.id in ids]
            for item in doomed:
                change.remove(item)
            return len(doomed)
    return 0


def count_shared_items(engine: Engine, erasure: Erasure) -> int:
    return len(_matches(engine, erasure)[1])


def _matches(engine: Engine, erasure: Erasure) -> tuple[User | None, list[StoredItem]]:
    """The erasure holds only a hash of the id, so each segment is hashed."""
    holder = engine.users.find(keeper(erasure.tenant), SHARED_USER)
    with engine.users.read(holder) as snapshot:
        items = list(snapshot.of(StoredItem).values())
    segments = {segment for item in items for segment in item.namespace}
    theirs = {segment for segment in segments if engine.users.ref(erasure.tenant, segment) == erasure.subject}
    return holder, [item for item in items if theirs.intersection(item.namespace)]
