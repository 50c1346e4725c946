"""The queues of the write path."""

from functools import partial

from memory.engine import Engine
from memory.stores.rows import User
from memory.upkeep.due import each_due
from memory.upkeep.expiry import expire
from memory.upkeep.schedule import Job
from memory.writing.checks import run_check
from memory.writing.finishing import finish


def _retry_checks(engine: Engine, user: User, fact_ids: list[str]) -> None:
    for fact_id in fact_ids:
        run_check(engine, user, fact_id)


JOBS = [
    Job("finish", partial(each_due, task="finish", work=finish, limit=200)),
    Job("business checks", partial(each_due, task="check", work=_retry_checks)),
    Job("expiry", partial(each_due, task="expire", work=expire)),
]
