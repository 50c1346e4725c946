"""What is asked across visitors. Every row about a person has their `owner`, and goes when they are erased."""

from sqlalchemy import Column, Integer, Table

from memory.stores.columns import Blob, Hex, Name
from memory.stores.schema import metadata

visitors = Table(
    "visitors",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("shared", Hex, index=True),  # The epoch of the memory that it shares. That memory's own row names itself.
)

identifiers = Table(
    "identifiers",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("digest", Hex, primary_key=True, index=True),
)

cluster_members = Table(
    "cluster_members",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("cluster", Hex, primary_key=True, index=True),
    Column("cohort", Hex, nullable=False),
    Column("tenant", Name, nullable=False, index=True),
)

clusters = Table(
    "clusters",
    metadata,
    Column("cluster", Hex, primary_key=True),
    Column("cohort", Hex, nullable=False, index=True),
    Column("tenant", Name, nullable=False, index=True),
    Column("people", Integer, nullable=False),
    Column("sealed", Blob, nullable=False),  # Only what many of them have in common, under the root key.
)
