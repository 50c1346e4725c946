"""Revocations are rows that only grow, so that neither a restore nor sending the grant again takes one back."""

from sqlalchemy import Column, Table

from memory.stores.columns import Hex, Instant
from memory.stores.schema import metadata

revocations = Table(
    "revocations",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("digest", Hex, primary_key=True),  # Of a signing key's thumbprint, or of a grant's `jti`.
    Column("at", Instant, nullable=False),
)
