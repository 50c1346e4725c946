"""Asks Milvus which of a large user's statements are worth comparing with a query."""

from dataclasses import replace

from sqlalchemy import bindparam, select

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.recall.request import Search
from memory.recall.tables import matrix
from memory.stores.rows import User
from memory.stores.schema import records, users
from memory.vectors.feeding import enrol
from memory.vectors.milvus import SEARCH_TIMEOUT_S, Milvus
from memory.vectors.rotation import rotated
from memory.vectors.schema import vector_feeds as feeds
from mnemoray.wire.inference import Vectors
from mnemoray.wire.recall import Filters

NEAREST = 500
_NEAREST_PER_HIT = 8
_MOST_NEWER = 5000
"""What Milvus may not show yet joins the shortlist. From this many on, everything is scanned."""
_SHOWN = select(feeds.c.shown).where(feeds.c.epoch == bindparam("owner"))
_NEWER = (
    select(records.c.id)
    .where(records.c.owner == bindparam("owner"), records.c.revision > bindparam("since"))
    .limit(_MOST_NEWER)
)


def with_shortlist(engine: Engine, user: User, query: Search, deadline_s: float | None) -> tuple[Search, list[str]]:
    """The search as it was, and so exact, wherever Milvus cannot help. Hold no snapshot's lock."""
    # Milvus knows no domain, time or label, so its nearest could all be ones that a narrowed search leaves out.
    is_narrowed = query.domains is not None or query.as_of or query.filters != Filters()
    if not engine.settings.milvus_uri or query.encoding is None or is_narrowed:
        return query, []
    with engine.users.read(user) as snapshot:
        statements, facts = len(snapshot.statements), len(snapshot.facts)
    if statements + facts < engine.settings.milvus_min_memories:
        return query, []
    count = max(NEAREST, _NEAREST_PER_HIT * query.limit)
    # Read before the search, or it could vouch for a write that the search did not see.
    feed = engine.database.row(_SHOWN, {"owner": user.epoch})
    if feed is None:
        enrol(engine, users.c.epoch == user.epoch)
    asking = engine.pool.submit(_nearest, engine.part(Milvus), user, query.encoding.vectors, count)
    newer = engine.database.rows(_NEWER, {"owner": user.epoch, "since": feed.shown if feed else 0})
    try:
        nearest = asking.result(SEARCH_TIMEOUT_S if deadline_s is None else min(deadline_s, SEARCH_TIMEOUT_S))
    except (UnavailableError, TimeoutError):
        return query, ["milvus"]
    if len(newer) == _MOST_NEWER:
        return query, []
    if len(nearest) < count:  # The user has few vectors, or Milvus has lost what it was sent.
        return query, ["milvus"] if not nearest and statements > len(newer) else []
    with engine.users.read(user) as snapshot:
        usable = sum(found.status != "archived" for found in map(snapshot.statements.get, nearest) if found)
    if usable <= count // 2:
        return query, []
    return replace(query, shortlist=frozenset([*nearest, *(row.id for row in newer)])), []


def _nearest(milvus: Milvus, user: User, query: Vectors, count: int) -> list[str]:
    if not milvus.breaker.allows():
        raise UnavailableError("Milvus has been failing.")
    chunks = rotated(user, matrix(query))
    try:
        nearest = milvus.nearest(user.epoch, chunks.mean(axis=0) + chunks[-1], count)
    except UnavailableError:
        milvus.breaker.record(False)
        raise
    milvus.breaker.record(True)
    return nearest
