"""The durable queue: records whose task has come due."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from sqlalchemy import select

from memory.behaviour.bulk import locked
from memory.engine import Engine
from memory.errors import ErasingError, UnavailableError
from memory.stores.rows import User
from memory.stores.schema import records, users

PAGE = 500


def each_due(engine: Engine, task: str, work: Callable[[Engine, User, list[str]], object], limit: int = PAGE) -> None:
    """One user's failure spares the rest. Unless something is merely down, it is raised at the end."""
    page, failure = list(due(engine, task, limit)), None
    others_may_wait = sum(len(record_ids) for _, record_ids in page) == limit
    for user, record_ids in page:
        try:
            work(engine, user, record_ids)
        except Exception as error:
            if others_may_wait:
                _send_to_back(engine, user, task)
            if not isinstance(error, ErasingError | UnavailableError):
                failure = error
    if failure:
        raise failure


def due(engine: Engine, task: str, limit: int = PAGE) -> Iterator[tuple[User, list[str]]]:
    """The oldest, grouped by user. A record leaves the queue only when a change gives it another task."""
    query = select(records.c.owner, records.c.id).where(records.c.task == task, records.c.due_at <= engine.clock())
    query = query.where(users.c.epoch == records.c.owner, users.c.ended_at.is_(None))
    by_owner = defaultdict(list)
    for owner, record_id in engine.database.rows(query.order_by(records.c.due_at, records.c.id).limit(limit)):
        by_owner[owner].append(record_id)
    for owner, record_ids in by_owner.items():
        if user := engine.users.at_epoch(owner):
            yield user, record_ids


def _send_to_back(engine: Engine, user: User, task: str) -> None:
    """All of the user's, so that they keep their order."""
    now = engine.clock()
    waiting = records.update().filter_by(owner=user.epoch, task=task).where(records.c.due_at < now)
    with suppress(ErasingError), locked(engine, user) as connection:
        connection.execute(waiting.values(due_at=now))
