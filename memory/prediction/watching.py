"""Has the Keeper look at a person's routines after each recent event."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from memory.prediction.schema import routine_checks
from memory.stores.rows import User

RECENT = timedelta(days=4)
"""An older event is part of no routine."""


def watch(connection: Connection, user: User, happened_at: datetime, now: datetime) -> None:
    """The transaction must hold the user's row."""
    if happened_at > now - RECENT:
        watched = connection.scalar(select(routine_checks.c.owner).filter_by(owner=user.epoch))
        write = routine_checks.update().filter_by(owner=user.epoch) if watched else routine_checks.insert()
        connection.execute(write.values(owner=user.epoch, due_at=now))
