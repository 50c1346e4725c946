"""Tables for what spans users. Types, statuses and keys are keyed hashes."""

from sqlalchemy import BigInteger, Column, Index, String, Table

from memory.stores.columns import Blob, Hex, Instant, Name
from memory.stores.schema import metadata

entity_index = Table(
    "entity_index",
    metadata,
    Column("record_id", Hex, primary_key=True),
    Column("tenant", Name, nullable=False),
    Column("owner", Hex, nullable=False),
    Column("type", Hex, nullable=False),
    Column("status", Hex),
    Column("domain", Hex, nullable=False),
    Column("updated_at", Instant, nullable=False),
    Index("ix_entity_index_owner", "owner", "updated_at", "record_id"),
    Index("ix_entity_index_owner_status", "owner", "status", "updated_at", "record_id"),
    Index("ix_entity_index_status", "status", "updated_at", "record_id"),
    Index("ix_entity_index_tenant", "tenant", "updated_at", "record_id"),
    Index("ix_entity_index_type", "type", "updated_at", "record_id"),
)

captured_rows = Table(
    "captured_rows",
    metadata,
    Column("digest", Hex, primary_key=True),  # Of the tenant, the table and the row's key.
    Column("source", Hex, nullable=False, index=True),  # Of the tenant and the table.
    Column("owner", Hex, index=True),  # Null once the row is deleted; its position stays, to bar late events.
    Column("version", BigInteger, nullable=False),
    Column("position", Blob, nullable=False),
    Column("sealed", Blob),
)

reconciliations = Table(
    "reconciliations",
    metadata,
    Column("id", Hex, primary_key=True),
    Column("tenant", Name, nullable=False, index=True),
    Column("status", Name, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("due_at", Instant, index=True),
    *(Column(count, BigInteger, nullable=False) for count in ("checked", "mismatched", "repaired", "unanswered")),
    Column("error", String(300)),
)
