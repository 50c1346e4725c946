"""The nightly work on visitors."""

from memory.identity.clusters import build_all_clusters
from memory.identity.visits import erase_idle_visitors
from memory.upkeep.schedule import Job

JOBS = [
    Job("idle visitors", erase_idle_visitors, cron="30 1 * * *"),
    Job("clusters", build_all_clusters, cron="50 2 * * *"),
]
