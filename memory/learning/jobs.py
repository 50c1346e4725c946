"""Scheduled fits, and housekeeping. The Keeper starts the queued training jobs itself, since that takes Ray."""

from datetime import timedelta

from sqlalchemy import select

from memory.engine import Engine
from memory.learning import queue, registry
from memory.learning.samples import drop_withdrawn
from memory.learning.schema import model_versions, training_jobs, training_samples
from memory.stores.schema import records
from memory.upkeep.schedule import Job

WEEK = timedelta(days=7)
SCHEDULED_JOBS_KEPT = timedelta(days=30)


def queue_weekly_fits(engine: Engine) -> None:
    """For each tenant with something new to learn."""
    since, rows = engine.clock() - WEEK, engine.database.rows
    reviewed = select(records.c.tenant).where(records.c.task == "train", records.c.due_at > since)
    sent = select(training_samples.c.tenant, training_samples.c.model).where(training_samples.c.stored_at > since)
    wanted = {(row.tenant, "tagger") for row in rows(reviewed.distinct())} | set(map(tuple, rows(sent.distinct())))
    for tenant, model in sorted(wanted):
        queue.schedule(engine, tenant, model)


def queue_fits_that_forget(engine: Engine) -> None:
    """For each model that learned from somebody who has since left. Nightly, since one fit may take hours."""
    trained = select(model_versions.c.tenant, model_versions.c.model).filter_by(available=True)
    for tenant, model in engine.database.rows(trained.distinct()):
        if registry.tainted(engine, tenant, model):
            queue.schedule(engine, tenant, model)


def tidy(engine: Engine) -> None:
    drop_withdrawn(engine)
    old = training_jobs.c.touched_at < engine.clock() - SCHEDULED_JOBS_KEPT
    with engine.database.transaction() as connection:
        connection.execute(training_jobs.delete().filter_by(scheduled=True).where(old))


JOBS = [
    Job("weekly fits", queue_weekly_fits, "0 2 * * 0"),
    Job("fits that forget", queue_fits_that_forget, "0 2 * * *"),
    Job("training upkeep", tidy, "40 1 * * *"),
]
