"""Which tables an erasure empties. A test fails for a table that has no `owner` and is not accounted for here."""

from functools import cache

from sqlalchemy import Table

from memory.declared import declared
from memory.stores.schema import metadata

UNOWNED = {
    "users": "The person's row is deleted last, as the erasure completes.",
    "api_keys": "Keys confined to the person are deleted.",
    "installation": "Holds no personal data.",
    "tenants": "Holds no personal data.",
    "policies": "A tenant's configuration.",
    "sinks": "A tenant's configuration.",
    "metric_values": "Counts for the whole installation, or a whole tenant.",
    "schedules": "Holds no personal data.",
    "erasures": "The proof of the erasure: counts, times and a keyed hash.",
    "slot_recalls": "Counts for a whole tenant.",
    "reconciliations": "Counts for a whole tenant.",
    "clusters": "Preferences that at least ten people hold, rebuilt each night.",
    "vector_feeds": "Revision numbers under a random epoch. The Milvus job removes them after its last sweep.",
    "training_jobs": "Settings and figures for a whole tenant.",
    "model_versions": "Figures, and random epochs. The next fit withdraws the weights that learned from the person.",
    "audit_links": "Hashes of ciphertext, under a random epoch.",
    "audit_checkpoints": "Signed hashes of the chain.",
}


@cache
def all_tables() -> list[Table]:
    declared("schema")
    return metadata.sorted_tables


def owned_tables() -> list[Table]:
    return [table for table in all_tables() if "owner" in table.c]
