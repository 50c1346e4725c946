"""The daily work on events."""

from memory.behaviour.events import drop_old_events
from memory.behaviour.habits import infer_habits
from memory.upkeep.schedule import Job

JOBS = [Job("old events", drop_old_events, cron="10 2 * * *"), Job("habits", infer_habits, cron="20 2 * * *")]
