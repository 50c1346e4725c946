"""Background jobs. Each sub-package lists its own in jobs.py, as `JOBS`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from cronsim import CronSim
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from memory.declared import declared
from memory.engine import Engine
from memory.stores.schema import schedules

LEASE = timedelta(hours=1)
"""A scheduled job whose Keeper died runs again after this long."""


@dataclass(frozen=True)
class Job:
    name: str
    run: Callable[[Engine], object]
    """Must be safe to repeat, and must never load all users at once."""
    cron: str | None = None
    """In UTC. Without one, the job is a queue that is polled every second."""


def all_jobs() -> list[Job]:
    return [job for module in declared("jobs") for job in module.JOBS]


def run_if_due(engine: Engine, job: Job) -> bool:
    """A schedule lives in SQL, so it survives a restart, and only one Keeper wins each run."""
    if job.cron is None:
        job.run(engine)
        return True
    now, this = engine.clock(), schedules.c.name == job.name
    row = engine.database.row(select(schedules.c.due_at).where(this))
    if row is None:
        with suppress(IntegrityError), engine.database.transaction() as connection:
            connection.execute(schedules.insert().values(name=job.name, due_at=next(CronSim(job.cron, now))))
    if row is None or row.due_at > now:
        return False
    with engine.database.transaction() as connection:
        claim = schedules.update().where(this, schedules.c.due_at == row.due_at).values(due_at=now + LEASE)
        if not connection.execute(claim).rowcount:
            return False
    job.run(engine)
    with engine.database.transaction() as connection:
        connection.execute(schedules.update().where(this).values(due_at=next(CronSim(job.cron, engine.clock()))))
    return True
