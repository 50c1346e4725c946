"""Suggestions, and the hourly fit."""

from functools import partial

from memory.prediction.retraining import queue_hourly_fits
from memory.prediction.suggesting import raise_suggestions
from memory.upkeep.due import each_due
from memory.upkeep.expiry import drop_expired
from memory.upkeep.schedule import Job

JOBS = [
    Job("suggestions", raise_suggestions),
    Job("old suggestions", partial(each_due, task="drop suggestion", work=drop_expired)),
    Job("hourly fits", queue_hourly_fits, cron="50 * * * *"),
]
