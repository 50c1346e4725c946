"""Archives idle anchors, and reconciles entities with the business system."""

from contextlib import suppress

from memory.change import Cause
from memory.engine import Engine
from memory.entities.records import Anchor
from memory.entities.sync.runs import queue_nightly, run_next
from memory.errors import ErasingError
from memory.upkeep.due import due
from memory.upkeep.schedule import Job


def archive_anchors(engine: Engine) -> None:
    for user, anchor_ids in due(engine, "archive anchor"):
        with suppress(ErasingError), engine.users.change(user, Cause("system", "retention")) as change:
            for anchor in map(change.snapshot.of(Anchor).get, anchor_ids):
                if anchor and anchor.lapsed(change.now):
                    change.update(anchor, "expired", status="archived")


JOBS = [
    Job("anchors", archive_anchors),
    Job("reconciliation", run_next),
    Job("nightly reconciliation", queue_nightly, cron="15 2 * * *"),
]
