"""Archives idle anchors, and reconciles entities with the business system."""

from functools import partial

from memory.change import Cause
from memory.engine import Engine
from memory.entities.records import Anchor
from memory.entities.sync.runs import queue_nightly, run_next
from memory.stores.rows import User
from memory.upkeep.due import each_due
from memory.upkeep.schedule import Job


def _archive(engine: Engine, user: User, anchor_ids: list[str]) -> None:
    with engine.users.change(user, Cause("system", "retention")) as change:
        for anchor in map(change.snapshot.of(Anchor).get, anchor_ids):
            if anchor and anchor.lapsed(change.now):
                change.update(anchor, "expired", status="archived")


JOBS = [
    Job("anchors", partial(each_due, task="archive anchor", work=_archive)),
    Job("reconciliation", run_next),
    Job("nightly reconciliation", queue_nightly, cron="15 2 * * *"),
]
