"""How many of one day's users come back on the next."""

from datetime import timedelta
from statistics import fmean

from sqlalchemy import func, literal, select

from memory.engine import Engine
from memory.observability.schema import return_cohort
from memory.stores.columns import Instant
from memory.stores.schema import users

COHORT_USERS = 10_000
_DAY = timedelta(days=1)


def measure_returns(engine: Engine) -> None:
    """Counts who of the last run's cohort has written since, and draws the next."""
    now = engine.clock()
    members = select(return_cohort.c.at, users.c.active_at).where(users.c.epoch == return_cohort.c.owner)
    drawn_at = engine.database.rows(select(func.max(return_cohort.c.at)))[0][0]
    if drawn_at and now - drawn_at < _DAY / 2:
        return
    returned = [active_at > at for at, active_at in engine.database.rows(members) if now - at < 1.5 * _DAY]
    engine.meter.set({("return_cohort_users",): len(returned), ("next_day_return_ratio",): fmean(returned or [0])})
    active = select(users.c.epoch, literal(now, Instant)).where(users.c.active_at > now - _DAY)
    cohort = active.where(users.c.ended_at.is_(None)).order_by(func.random()).limit(COHORT_USERS)
    with engine.database.transaction() as connection:
        connection.execute(return_cohort.delete())
        connection.execute(return_cohort.insert().from_select(["owner", "at"], cohort))
