"""What is read from the stores at each scrape, and so is the same from every replica."""

import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlalchemy import Select, select

from memory.engine import Engine
from memory.entities.schema import reconciliations
from memory.erasure.schema import erasures
from memory.errors import UnavailableError
from memory.events.schema import deliveries
from memory.limits.shedding import memory_ratio
from memory.observability.feedback import ratings_since
from memory.observability.meter import Series
from memory.stores.database import Database
from memory.stores.schema import outbox, records, users
from memory.stores.volatile import Redis

_RECONCILED_WITHIN = timedelta(days=7)


def _oldest_task(task: str) -> Select:
    waiting = select(records.c.due_at).where(records.c.task == task, records.c.owner == users.c.epoch)
    return waiting.where(users.c.ended_at.is_(None)).order_by(records.c.due_at)


_UNCHAINED = users.c.unchained_since
_OLDEST: dict[str, Select] = {
    **{task: _oldest_task(task) for task in ("finish", "check", "expire")},
    "audit_chain": select(_UNCHAINED).where(_UNCHAINED.is_not(None), users.c.ended_at.is_(None)).order_by(_UNCHAINED),
    "outbox": select(outbox.c.at).order_by(outbox.c.id),
    "delivery": select(deliveries.c.at).order_by(deliveries.c.id),
    "erasure": select(erasures.c.requested_at).where(erasures.c.due_at.is_not(None)).order_by(erasures.c.due_at),
}


def live_gauges(engine: Engine) -> Iterator[tuple[Series, float]]:
    now = engine.clock()
    for queue, lag_s in queue_lags(engine.database, now).items():
        yield ("queue_lag_seconds", queue), lag_s
    for tenant, ratio in mismatch_ratios(engine.database, now).items():
        yield ("entity_mismatch_ratio", tenant), ratio
    for tenant, count, mean in engine.database.rows(ratings_since(now - timedelta(days=1))):
        yield ("first_reply_ratings", tenant), count
        yield ("first_reply_relevance", tenant), float(mean)
    if not engine.settings.database_url:
        disk = shutil.disk_usage(engine.settings.data_dir)
        yield ("disk_free_ratio",), disk.free / disk.total
    if isinstance(engine.volatile, Redis):
        try:
            yield ("redis_memory_ratio",), memory_ratio(engine.volatile)
            yield ("redis_up",), 1
        except UnavailableError:
            yield ("redis_up",), 0


def queue_lags(database: Database, now: datetime) -> dict[str, float]:
    oldest = {queue: database.row(query.limit(1)) for queue, query in _OLDEST.items()}
    return {queue: max(0.0, (now - row[0]).total_seconds()) if row else 0.0 for queue, row in oldest.items()}


def mismatch_ratios(database: Database, now: datetime) -> dict[str, float]:
    """Of each tenant's last reconciliation that ran to its end."""
    runs = reconciliations.c
    recent = select(runs.tenant, runs.mismatched, runs.checked).where(runs.created_at > now - _RECONCILED_WITHIN)
    finished = database.rows(recent.filter_by(status="succeeded").order_by(runs.created_at))
    return {tenant: mismatched / max(1, checked) for tenant, mismatched, checked in finished}
