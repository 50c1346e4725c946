"""Suggestions, and the hourly fit."""

from memory.prediction.retraining import queue_hourly_fits
from memory.prediction.suggesting import drop_old_suggestions, raise_suggestions
from memory.upkeep.schedule import Job

JOBS = [
    Job("suggestions", raise_suggestions),
    Job("old suggestions", drop_old_suggestions),
    Job("hourly fits", queue_hourly_fits, cron="50 * * * *"),
]
