"""The hash chain over the audit entries, its checkpoints, and the archive."""

from sqlalchemy import BigInteger, Column, String, Table

from memory.stores.columns import Blob, Hex, Instant, Name
from memory.stores.schema import metadata

Sha256 = String(64)

# A link holds only hashes of ciphertext, so it stays when its user is erased.
audit_links = Table(
    "audit_links",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("epoch", Hex, nullable=False, index=True),
    Column("after_revision", BigInteger, nullable=False),
    Column("last_revision", BigInteger, nullable=False),
    Column("entries", BigInteger, nullable=False),
    Column("digest", Sha256, nullable=False),
    Column("at", Instant, nullable=False),
    Column("hash", Sha256, nullable=False),
    Column("mac", Hex, nullable=False),
    Column("hot_since", Instant, index=True),  # Null once its entries are archived.
)

audit_checkpoints = Table(
    "audit_checkpoints",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("signed", Blob, nullable=False),
)

audit_archive = Table(
    "audit_archive",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("last_revision", BigInteger, primary_key=True, autoincrement=False),
    Column("sealed", Blob, nullable=False),
)
