"""Counts and marks that change too often to be records, or that are asked for across users."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table

from memory.stores.columns import Blob, Hex, Instant, Name, Serial
from memory.stores.schema import metadata

recalls = Table(
    "recalls",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("owner", Hex, nullable=False),
    Column("folded", Boolean, nullable=False),  # The Keeper folds a user's batches into one row.
    Column("sealed", Blob, nullable=False),
    Index("ix_recalls_owner", "owner"),
    Index("ix_recalls_folded_owner", "folded", "owner"),
    sqlite_autoincrement=True,
)

slot_recalls = Table(
    "slot_recalls",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("slot", Name, primary_key=True),
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("recalls", BigInteger, nullable=False),
)

HEALTH_DUE = "health.due"
"""A notice whose time is that of the next look at the user's stale marks. The others say when an event was raised."""

notices = Table(
    "notices",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("type", Name, primary_key=True),
    Column("at", Instant, nullable=False),
)

recent_requests = Table(
    "recent_requests",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("sealed", Blob, nullable=False),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("digest", Hex, primary_key=True),
    Column("trial", Hex, nullable=False, index=True),
    Column("served", Boolean, nullable=False),
    Column("success", Integer, nullable=False),
)
