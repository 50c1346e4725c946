"""The nightly warm-up."""

from datetime import timedelta
from itertools import islice

from sqlalchemy import func, select

from memory.access.caller import keeper
from memory.context.context import standing_context
from memory.context.preferences import warm_preferences
from memory.engine import Engine
from memory.stores.schema import users
from memory.upkeep.schedule import Job
from mnemoray.wire.recall import GetContext

ACTIVE_WITHIN = timedelta(days=7)
WARMED_SHARE = 0.1


def warm_up(engine: Engine) -> None:
    """Warms the tenth of last week's users who have written most. Only Redis is shared with the Gateways."""
    if not engine.settings.redis_url:
        return
    active = users.c.active_at >= engine.clock() - ACTIVE_WITHIN
    (count,) = engine.database.rows(select(func.count()).where(active))[0]
    ranked = select(users.c.revision).where(active).order_by(users.c.revision.desc())
    last = engine.database.row(ranked.offset(max(0, int(count * WARMED_SHARE) - 1)).limit(1))
    if last is None:
        return
    busiest = select(users.c.epoch).where(active, users.c.revision >= last.revision)
    for row in islice(engine.database.paged(busiest, users.c.epoch), 2 * int(count * WARMED_SHARE) + 1):
        if user := engine.users.at_epoch(row.epoch):
            standing_context(engine, keeper(user.tenant), user, GetContext.model_construct(user_id=""))
            warm_preferences(engine, keeper(user.tenant), user)


JOBS = [Job("warm-up", warm_up, cron="30 3 * * *")]
