"""Samples are bulk rows. Jobs and versions are a tenant's, and hold numbers but nobody's words."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table

from memory.stores.columns import Blob, Hex, Instant, Name
from memory.stores.schema import metadata

training_samples = Table(
    "training_samples",
    metadata,
    Column("id", Hex, primary_key=True),  # A keyed hash of the text.
    Column("tenant", Name, nullable=False),
    Column("owner", Hex, nullable=False, index=True),  # Empty for a sample that names nobody.
    Column("model", Name, nullable=False),
    Column("revision", BigInteger, nullable=False),  # The owner's, when it was stored.
    Column("stored_at", Instant, nullable=False),
    Column("sealed", Blob, nullable=False),
    Index("ix_training_samples_tenant_model_id", "tenant", "model", "id"),
)

training_jobs = Table(
    "training_jobs",
    metadata,
    Column("id", Hex, primary_key=True),
    Column("tenant", Name, nullable=False),
    Column("model", Name, nullable=False),
    Column("status", Name, nullable=False, index=True),
    Column("request", Hex, unique=True),  # A keyed hash of the tenant and the Idempotency-Key.
    Column("scheduled", Boolean, nullable=False),
    Column("attempts", Integer, nullable=False),  # Only the latest attempt may write.
    Column("touched_at", Instant, nullable=False),
    Column("sealed", Blob, nullable=False),
    Index("ix_training_jobs_tenant_id", "tenant", "id"),
)

model_versions = Table(
    "model_versions",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("model", Name, primary_key=True),
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("job_id", Hex, nullable=False),
    Column("serving", Boolean, nullable=False),
    Column("promoted", Boolean, nullable=False),  # Whether it ever served, and so is one to roll back to.
    Column("available", Boolean, nullable=False),
    Column("sealed", Blob, nullable=False),
    Column("sealed_owners", Blob),  # The epochs of those it learned from, for as long as its weights are kept.
    Index("ix_model_versions_serving", "tenant", "model", "serving"),
)
