"""The core tables. No column holds a user's id or words in the clear; `owner` is always the user's epoch."""

from sqlalchemy import JSON, BigInteger, Column, Index, Integer, MetaData, String, Table

from memory.stores.columns import Blob, Hex, Instant, Name, Serial

metadata = MetaData()

installation = Table(
    "installation",
    metadata,
    Column("name", Name, primary_key=True),
    Column("value", String(2000), nullable=False),
)

tenants = Table(
    "tenants",
    metadata,
    Column("name", Name, primary_key=True),
    Column("created_at", Instant, nullable=False),
)

api_keys = Table(
    "api_keys",
    metadata,
    Column("id", Hex, primary_key=True),
    Column("tenant", Name, nullable=False, index=True),
    Column("digest", Hex, nullable=False, unique=True),
    Column("name", JSON, nullable=False),
    Column("scopes", JSON, nullable=False),
    Column("domains", JSON),
    Column("user_ref", Hex, index=True),
    Column("created_at", Instant, nullable=False),
    Column("revoked_at", Instant),
)

policies = Table(
    "policies",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("kind", Name, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("key_id", Hex, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("sealed", Blob, nullable=False),
)

users = Table(
    "users",
    metadata,
    Column("ref", Hex, primary_key=True),  # A keyed hash of the tenant and the user's id.
    Column("tenant", Name, nullable=False),
    Column("epoch", Hex, nullable=False, unique=True),  # Random; names the user's key and owns their rows.
    Column("revision", BigInteger, nullable=False),
    Column("active_at", Instant, nullable=False, index=True),  # The last change that the user caused.
    Column("ended_at", Instant),  # Set by erasure; from then on nothing is read or written.
    Column("chained_revision", BigInteger, nullable=False, default=0),  # How far the audit chain covers them.
    Column("unchained_since", Instant, index=True),  # Set while they have audit entries beyond that.
    Index("ix_users_tenant_ref", "tenant", "ref"),
)

records = Table(
    "records",
    metadata,
    Column("id", Hex, primary_key=True),
    Column("tenant", Name, nullable=False),
    Column("owner", Hex, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("task", Name),
    Column("due_at", Instant),
    Column("sealed", Blob),  # Null once deleted, so that other replicas learn of the deletion.
    Index("ix_records_owner_revision", "owner", "revision"),
    Index("ix_records_task_due_at", "task", "due_at"),
)

receipts = Table(
    "receipts",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("digest", Hex, primary_key=True),
    Column("sealed", Blob, nullable=False),
)

audit = Table(
    "audit",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("tenant", Name, nullable=False),
    Column("owner", Hex, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("record_id", Hex, nullable=False),
    Column("action", Name, nullable=False),
    Column("at", Instant, nullable=False),
    Column("sealed", Blob, nullable=False),
    Index("ix_audit_owner_record_id", "owner", "record_id"),
    Index("ix_audit_owner_revision", "owner", "revision"),
    sqlite_autoincrement=True,
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("tenant", Name, nullable=False),
    Column("owner", Hex, nullable=False, index=True),
    Column("revision", BigInteger, nullable=False),
    Column("type", Name, nullable=False),
    Column("at", Instant, nullable=False),
    Column("sealed", Blob, nullable=False),
    sqlite_autoincrement=True,
)

schedules = Table(
    "schedules",
    metadata,
    Column("name", Name, primary_key=True),
    Column("due_at", Instant, nullable=False),
)
