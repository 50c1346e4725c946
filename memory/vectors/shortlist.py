"""Asks Milvus which of a large user's statements are worth comparing with a query."""

from sqlalchemy import bindparam, select

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.recall.request import Search
from memory.recall.tables import matrix
from memory.stores.rows import User
from memory.stores.schema import records
from memory.vectors.milvus import SEARCH_TIMEOUT_S, Milvus
from memory.vectors.rotation import rotated
from memory.vectors.schema import vector_feeds as feeds
from mnemoray.wire.recall import Filters

NEAREST = 500
_NEAREST_PER_HIT = 8
_MOST_NEWER = 5000
_SHOWN = select(feeds.c.shown).where(feeds.c.epoch == bindparam("owner"))
_NEWER = (
    select(records.c.id)
    .where(records.c.owner == bindparam("owner"), records.c.revision > bindparam("since"))
    .limit(_MOST_NEWER)
)


def suits_milvus(engine: Engine, size: int, query: Search) -> bool:
    """Milvus knows no domain, time or label, so its nearest could all be ones that a narrowed search leaves out."""
    is_narrowed = query.domains is not None or query.as_of or query.filters != Filters()
    return bool(engine.settings.milvus_uri and size >= engine.settings.milvus_min_memories and not is_narrowed)


def shortlist(engine: Engine, user: User, query: Search, deadline_s: float | None) -> frozenset[str] | None:
    """Milvus's nearest, and all that it may not show yet; None if it is too far behind. Hold no snapshot's lock.

    Raises UnavailableError if Milvus is down or late.
    """
    if query.encoding is None:
        return None
    # Read before the search, or it could vouch for a write that the search did not see.
    feed = engine.database.row(_SHOWN, {"owner": user.epoch})
    milvus = engine.part(Milvus)
    if not milvus.breaker.allows():
        raise UnavailableError("Milvus has been failing.")
    chunks = rotated(user, matrix(query.encoding.vectors))
    count = max(NEAREST, _NEAREST_PER_HIT * query.limit)

    def ask() -> list[str]:
        try:
            nearest = milvus.nearest(user.epoch, chunks.mean(axis=0) + chunks[-1], count)
        except UnavailableError:
            milvus.breaker.record(False)
            raise
        milvus.breaker.record(True)
        return nearest

    asking = engine.pool.submit(ask)
    newer = engine.database.rows(_NEWER, {"owner": user.epoch, "since": feed.shown if feed else 0})
    try:
        nearest = asking.result(SEARCH_TIMEOUT_S if deadline_s is None else min(deadline_s, SEARCH_TIMEOUT_S))
    except TimeoutError:
        raise UnavailableError("Milvus was late.") from None
    # A short answer means that the user has few vectors, or that Milvus has lost some. Either way all are scanned.
    if len(newer) == _MOST_NEWER or len(nearest) < count:
        return None
    return frozenset([*nearest, *(row.id for row in newer)])
