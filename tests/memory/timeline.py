"""Moves the injected clock, and sees what the Keeper announced."""

from sqlalchemy import select

from memory.freshness.tally import Tally
from memory.stores.schema import outbox
from memory.upkeep.schedule import all_jobs


def go_to(app, time):
    app.clock.offset += time - app.clock()


def run(app, *names):
    """Whatever their schedules say."""
    app.engine.part(Tally).flush()
    jobs = {job.name: job for job in all_jobs()}
    for name in names:
        jobs[name].run(app.engine)


def later(app, days, *names):
    app.engine.part(Tally).flush()
    app.clock.advance(days=days)
    run(app, *names)


def announced(app, event_type):
    rows = app.engine.database.rows(select(outbox).filter_by(type=event_type).order_by(outbox.c.id))
    return [app.engine.users.at_epoch(row.owner).open(row.sealed, "event", dict) for row in rows]
