"""Events are bulk rows, so that they never weigh on a user's snapshot."""

from sqlalchemy import Column, Index, Integer, Table

from memory.stores.columns import Blob, Hex, Instant, Name
from memory.stores.schema import metadata

event_days = Table(
    "event_days",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("day", Integer, primary_key=True, autoincrement=False),  # The ordinal of the UTC date.
    Column("tenant", Name, nullable=False),
    Column("stored_at", Instant, nullable=False, index=True),
    Column("sealed", Blob, nullable=False),
    Index("ix_event_days_tenant_owner", "tenant", "owner"),
)
