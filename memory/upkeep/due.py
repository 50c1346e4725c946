"""The durable queue: records whose task has come due."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import select

from memory.engine import Engine
from memory.stores.rows import User
from memory.stores.schema import records, users


def due(engine: Engine, task: str, limit: int = 500) -> Iterator[tuple[User, list[str]]]:
    """The oldest, grouped by user. A record leaves the queue only when a change gives it another task."""
    query = select(records.c.owner, records.c.id).where(records.c.task == task, records.c.due_at <= engine.clock())
    query = query.where(users.c.epoch == records.c.owner, users.c.ended_at.is_(None))
    by_owner = defaultdict(list)
    for owner, record_id in engine.database.rows(query.order_by(records.c.due_at, records.c.id).limit(limit)):
        by_owner[owner].append(record_id)
    for owner, record_ids in by_owner.items():
        if user := engine.users.at_epoch(owner):
            yield user, record_ids
