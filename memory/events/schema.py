"""Sinks, and each one's own queue."""

from sqlalchemy import BigInteger, Column, Index, Integer, String, Table

from memory.stores.columns import Blob, Hex, Instant, Name, Serial
from memory.stores.schema import metadata

sinks = Table(
    "sinks",
    metadata,
    Column("id", Hex, primary_key=True),
    Column("tenant", Name, nullable=False, index=True),
    Column("name", Name, nullable=False),
    Column("key_id", Hex),
    Column("due_at", Instant, nullable=False),  # Moved ahead while a Keeper delivers, and after a failure.
    Column("failures", Integer, nullable=False),
    Column("last_error", String(200)),
    Column("sealed", Blob, nullable=False),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("sink", Hex, nullable=False),
    Column("owner", Hex, nullable=False, index=True),
    Column("revision", BigInteger, nullable=False),
    Column("type", Name, nullable=False),
    Column("at", Instant, nullable=False),
    Column("sealed", Blob, nullable=False),
    Index("ix_deliveries_sink_id", "sink", "id"),
    sqlite_autoincrement=True,
)
