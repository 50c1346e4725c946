"""Background jobs. Each sub-package lists its own in jobs.py, as `JOBS`."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from cronsim import CronSim
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from memory.declared import declared
from memory.engine import Engine
from memory.errors import UnavailableError
from memory.stores.schema import schedules

LEASE = timedelta(minutes=2)
"""A scheduled job runs again this long after its Keeper died, or after something that it needs was down."""
RENEW_S = 30.0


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
    try:
        with _renewing(engine, job):
            job.run(engine)
    except UnavailableError:
        raise
    except Exception:  # Trying sooner would only repeat the pass over everyone else.
        _set_due(engine, job, next(CronSim(job.cron, engine.clock())))
        raise
    _set_due(engine, job, next(CronSim(job.cron, engine.clock())))
    return True


@contextmanager
def _renewing(engine: Engine, job: Job) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(RENEW_S):
            with suppress(UnavailableError):
                _set_due(engine, job, engine.clock() + LEASE)

    (thread := threading.Thread(target=renew, name=f"{job.name} lease", daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _set_due(engine: Engine, job: Job, due_at: datetime) -> None:
    with engine.database.transaction() as connection:
        connection.execute(schedules.update().filter_by(name=job.name).values(due_at=due_at))
