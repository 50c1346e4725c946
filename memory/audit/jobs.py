"""The work on the audit log."""

from memory.audit.archive import archive_old_entries
from memory.audit.chain import extend_chains
from memory.audit.checkpoints import checkpoint_all
from memory.upkeep.schedule import Job

JOBS = [
    Job("audit chain", extend_chains),
    Job("audit checkpoints", checkpoint_all, cron="*/10 * * * *"),
    Job("audit archive", archive_old_entries, cron="40 2 * * *"),
]
