"""The vault's hourly work."""

from memory.upkeep.schedule import Job
from memory.vault.share import rewrap_shares

JOBS = [Job("vault shares", rewrap_shares, cron="7 * * * *")]
