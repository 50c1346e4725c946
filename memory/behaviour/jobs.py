"""The daily work on events."""

from memory.behaviour.events import drop_old_events
from memory.upkeep.schedule import Job

JOBS = [Job("old events", drop_old_events, cron="10 2 * * *")]
