"""What outlasts an erasure. `epoch` is not named `owner`, because these rows must stay."""

from sqlalchemy import Column, Index, Table

from memory.stores.columns import Blob, Hex, Instant, Name
from memory.stores.keyring import key_metadata
from memory.stores.schema import metadata

erasures = Table(
    "erasures",
    metadata,
    Column("id", Hex, primary_key=True),
    Column("tenant", Name, nullable=False),
    Column("subject", Hex, nullable=False, index=True),
    Column("epoch", Hex, nullable=False, unique=True),
    Column("phase", Name, nullable=False),
    Column("requested_at", Instant, nullable=False),
    Column("due_at", Instant, index=True),  # Null once completed.
    Column("finished_at", Instant, index=True),
    Column("sealed", Blob, nullable=False),  # Under the root key, so that an edited row is never signed.
    Index("ix_erasures_tenant_requested_at", "tenant", "requested_at"),
)

# In the key store, so that it is still there when the data is put back to an earlier state.
destroyed_keys = Table(
    "destroyed_keys",
    key_metadata,
    Column("epoch", Hex, primary_key=True),
    Column("subject", Hex, nullable=False, index=True),
    Column("requested_at", Instant, nullable=False),
    Column("sealed", Blob, nullable=False),
)
