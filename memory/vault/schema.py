"""A vault is a row and not a record, so that it is in no snapshot, and re-wrapping voids no cache."""

from sqlalchemy import Column, Integer, Table

from memory.stores.columns import Blob, Hex, Instant
from memory.stores.schema import metadata

vaults = Table(
    "vaults",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("salt", Blob, nullable=False),
    Column("iterations", Integer, nullable=False),
    Column("sealed", Blob, nullable=False),  # The names and the values, under the key that the three parts make.
    Column("share_salt", Blob, nullable=False),
    Column("wrapped_share", Blob, nullable=False),
    Column("wrapped_at", Instant, nullable=False),
    Column("failures", Integer, nullable=False),  # Wrong tries in a row.
    Column("locked_until", Instant),
)
