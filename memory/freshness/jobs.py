"""The schedules that keep memories fresh."""

from functools import partial

from memory.freshness.folding import apply_recalls
from memory.freshness.health import mark_stale
from memory.freshness.notices import announce_absences, announce_digests
from memory.upkeep.due import each_due
from memory.upkeep.expiry import drop_expired
from memory.upkeep.schedule import Job

JOBS = [
    Job("renewal", apply_recalls, cron="*/5 * * * *"),
    Job("health", mark_stale, cron="40 2 * * *"),
    Job("digest", announce_digests, cron="0 9 1 * *"),
    Job("absence", announce_absences, cron="0 8 * * *"),
    Job("old shortcuts", partial(each_due, task="drop shortcut", work=drop_expired)),
]
