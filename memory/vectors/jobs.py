"""The Keeper's work for Milvus."""

from datetime import datetime, timedelta

from memory.engine import Engine
from memory.stores.schema import users
from memory.upkeep.schedule import Job
from memory.vectors.feeding import LAG, enrol, feed_all, sweep

_LONGEST_COMMIT = timedelta(seconds=30)
"""A user's `active_at` is the time at which their change began."""
_FIRST_ROUND = timedelta(hours=1)


class Rounds:
    """A round looks at the size of those who have just written. Any other large user is enrolled when searched."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._last: datetime | None = None

    def run(self) -> None:
        engine, now = self._engine, self._engine.clock()
        if self._last and now < self._last + LAG / 2:
            return
        enrol(engine, users.c.active_at >= (self._last or now - _FIRST_ROUND) - _LONGEST_COMMIT)
        self._last = now
        sweep(engine)
        feed_all(engine)


def keep_milvus(engine: Engine) -> None:
    if engine.settings.milvus_uri:
        engine.part(Rounds).run()


JOBS = [Job("milvus", keep_milvus)]
