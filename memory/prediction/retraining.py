"""Which tenants' predictors are fitted each hour, and whose events are new to them."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import accumulate

from sqlalchemy import func, select

from memory.behaviour.events import latest_events, users_with_events
from memory.behaviour.schema import event_days
from memory.engine import Engine
from memory.learning import queue, registry
from memory.learning.access import consenting
from memory.learning.schema import model_versions

FEWEST_EVENTS = 100
EVER = datetime.max.replace(tzinfo=UTC)
_SINCE_LAST_RUN = timedelta(minutes=61)


def queue_hourly_fits(engine: Engine) -> None:
    """For each tenant with new events, or somebody to forget."""
    rows = engine.database.rows
    # An expression, or DISTINCT would have SQLite walk the index by tenant: every day of every user.
    active = select(event_days.c.tenant + "").where(event_days.c.stored_at > engine.clock() - _SINCE_LAST_RUN)
    trained = select(model_versions.c.tenant).filter_by(model="predictor", available=True)
    wanted = {tenant for (tenant,) in rows(active.distinct()) if _has_enough(engine, tenant)}
    for (tenant,) in rows(trained.distinct()):
        if tenant not in wanted and registry.tainted(engine, tenant, "predictor"):
            wanted.add(tenant)
    for tenant in sorted(wanted):
        queue.schedule(engine, tenant, "predictor")


def news(engine: Engine, tenant: str, since: datetime) -> Iterator[tuple[str, int]]:
    """Each person with events stored since then, and the ordinal of the earliest UTC day that gained one."""
    query = select(event_days.c.owner, func.min(event_days.c.day)).group_by(event_days.c.owner)
    query = query.where(event_days.c.tenant == tenant, event_days.c.stored_at >= since)
    return ((owner, day) for owner, day in engine.database.paged(query, event_days.c.owner))


def _has_enough(engine: Engine, tenant: str) -> bool:
    """Asked first, so that a small tenant does not start a training process each hour for nothing."""
    users = (user for user in users_with_events(engine, tenant) if consenting(engine, user.epoch))
    counts = (len(latest_events(engine, user, EVER, FEWEST_EVENTS)) for user in users)
    return any(total >= FEWEST_EVENTS for total in accumulate(counts))
