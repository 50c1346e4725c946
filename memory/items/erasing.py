"""Items that matched no user's pattern, though their namespace names the person who is being erased."""

from contextlib import suppress

from memory.access.caller import keeper
from memory.change import Cause
from memory.engine import Engine
from memory.errors import ErasingError
from memory.items.records import StoredItem
from mnemoray.wire.erasures import Erasure
from mnemoray.wire.items import SHARED_USER


def erase_shared_items(engine: Engine, erasure: Erasure) -> int:
    """The erasure holds only a hash of the id, so each segment is hashed. Returns how many went."""
    holder = engine.users.find(keeper(erasure.tenant), SHARED_USER)
    with engine.users.read(holder) as snapshot:
        items = list(snapshot.of(StoredItem).values())
    segments = {segment for item in items for segment in item.namespace}
    theirs = {segment for segment in segments if engine.users.ref(erasure.tenant, segment) == erasure.subject}
    if holder and theirs:
        with suppress(ErasingError), engine.users.change(holder, Cause("system", "erasure")) as change:
            doomed = [item for item in change.snapshot.of(StoredItem).values() if theirs.intersection(item.namespace)]
            for item in doomed:
                change.remove(item)
            return len(doomed)
    return 0
