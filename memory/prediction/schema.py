"""When the Keeper next looks at a person's routines."""

from sqlalchemy import Column, Table

from memory.stores.columns import Hex, Instant
from memory.stores.schema import metadata

routine_checks = Table(
    "routine_checks",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("due_at", Instant, nullable=False, index=True),
)
