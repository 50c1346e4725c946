"""The background work of erasure."""

from memory.erasure.purging import purge_due, replay_erasures
from memory.upkeep.schedule import Job

JOBS = [Job("erasure", purge_due), Job("erasure replay", replay_erasures, cron="*/5 * * * *")]
